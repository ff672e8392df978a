#pragma once

// Finds the tokens that a turn allows. Inside a value it hands over to `json_walker`.

#include <array>
#include <cstdint>
#include <optional>

#include <strictly/engine/matcher/json_walker.hpp>
#include <strictly/engine/matcher/text_lexeme.hpp>
#include <strictly/engine/matcher/turn_recognizer.hpp>

namespace strictly::detail {

class turn_walker final : walk_sequel {
 public:
  turn_walker(const turn_recognizer& turn, const shortcut_source& source, mask_recipe& recipe,
              const turn_position& start)
      : turn_(turn), source_(source), recipe_(recipe), start_(start) {}

  void walk_vocabulary() {
    const turn_position& at = start_;
    const trie_place root = root_of(source_.vocabulary().trie);
    if (at.is_in_json()) return walk_json(root, at, false);
    walk(root, at);
    for (const marker_token& token : turn_.layout().marker_tokens) {
      turn_position next = at;
      if (turn_.read_special(next, token.spelling) && affords(next)) recipe_.add({&token.id, 1});
    }
  }

 private:
  bool affords(const turn_position& at) {
    if (!recipe_.has_budget()) return true;
    const cost ending = turn_.cost_of(at);
    const bool gives_way = start_.part == turn_part::reasoning && at.part == turn_part::reasoning &&
                           ending >= turn_.cost_of(start_);
    if (recipe_.affords(ending + (gives_way ? turn_.room_after_reasoning() : 0))) return true;
    // Where a turn could do without a call, the model may have wanted one.
    const bool has_choice = start_.part == turn_part::prose || start_.expects(turn_next::stop) ||
                            start_.expects(turn_next::answer);
    if (has_choice && start_.calls < turn_.layout().max_calls)
      recipe_.on_text().worsen({harm::perhaps_shortened});
    return false;
  }

  // Neither whitespace nor reasoning is part of the answer.
  template <class Lexeme>
  const token_trie* cross_unharmed(const Lexeme& lexeme, trie_place place, const turn_position& at) {
    const auto terms = [&] {
      const bool gives_way = start_.part == turn_part::reasoning && at.part == turn_part::reasoning;
      return lexeme_terms{turn_.cost_of(at), gives_way ? turn_.room_after_reasoning() : 0};
    };
    return cross(lexeme, place, source_, recipe_, terms, [](bool /*may_go_on*/) {});
  }

  void walk_json(trie_place place, const turn_position& at, bool with_own_tokens) {
    const recognizer json = turn_.json(at.part);
    const bool is_call = at.part == turn_part::call;
    const turn_position outer = after_value_;
    if (is_call) after_value_ = turn_.after_call(at);
    std::optional<walk_budget> budget;
    if (recipe_.has_budget()) {
      budget.emplace(ending_costs{json, turn_.prices(at.part).shortest}, turn_.way_in(at.part, start_),
                     is_call ? turn_.cost_of(after_value_) : 0);
    }
    json_walker walker{json, source_, recipe_, budget ? &*budget : nullptr, is_call ? this : nullptr};
    if (with_own_tokens) {
      walker.visit(place, at.json);
    } else {
      walker.start(place, at.json);
    }
    after_value_ = outer;
  }

  void walk_after_value(trie_place place) override { walk(place, turn_position{after_value_}); }

  // Adds the tokens below `place`, from a position outside any value.
  void walk(trie_place place, const turn_position& at) {
    if (place.node->child_count == 0) return;
    const bool in_gap = at.part == turn_part::gap;
    const token_trie* exits = nullptr;
    if (in_gap ? at.expects(turn_next::prose) : !at.must_close) {
      exits = cross_text(place, at);
    } else if (in_gap && at.matched == 0 &&
               !(at.expects(turn_next::answer) && turn_.json(turn_part::answer).grammar().is_bare)) {
      exits = cross_unharmed(gap_lexeme{at.spaces_left, true, false, next_bytes(at)}, place, at);
    } else {
      return walk_children(place, at);
    }
    if (exits != nullptr) walk_children(root_of(*exits), at);
  }

  // Steps through every byte, taking no shortcut until the part changes.
  void walk_children(trie_place place, const turn_position& at) {
    const std::uint32_t items = turn_.arena().size();
    for (const trie_node& child : place.children()) {
      turn_position next = at;
      if (turn_.read(next, {&child.byte, 1}) != 0) visit(place.at(child), next, at);
      turn_.arena().truncate(items);
    }
  }

  void visit(trie_place place, const turn_position& at, const turn_position& before) {
    if (at.is_in_json()) return walk_json(place, at, true);
    if (place.node->tokens != none && affords(at)) recipe_.add(place.tokens());
    if (at.part == before.part) {
      walk_children(place, at);
    } else {
      walk(place, at);
    }
  }

  // The next byte of each marker that a gap expects. At most three are expected at once.
  [[nodiscard]] std::array<char, 4> next_bytes(const turn_position& at) const {
    std::array<char, 4> bytes{};
    bytes.fill(at.matched == 0 && at.expects(turn_next::call) ? '{' : no_marker);
    std::size_t count = 0;
    turn_recognizer::for_each_marker(
        at, [&](turn_next which) { bytes[count++] = turn_.layout().marker(which).text[at.matched]; });
    return bytes;
  }

  const token_trie* cross_text(trie_place place, const turn_position& at) {
    const bool in_gap = at.part == turn_part::gap;
    text_lexeme text{turn_.end_of(at.part), {.matched = at.matched}};
    if (in_gap) text.from = {next_bytes(at), turn_.matched_as_prose(at), true, at.matched == 0};
    if (at.part == turn_part::reasoning) return cross_unharmed(text, place, at);
    // Prose can stop anywhere, so no budget narrows it.
    return add_inside(source_.find(text, place), recipe_);
  }

  const turn_recognizer& turn_;
  const shortcut_source& source_;
  mask_recipe& recipe_;
  const turn_position& start_;
  turn_position after_value_;
};

}  // namespace strictly::detail
