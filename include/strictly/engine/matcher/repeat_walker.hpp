#pragma once

// While the open value may repeat an earlier one, finds the tokens that lead to a dead end or end it as a
// repeat. The walk follows only what earlier values began with, so it is short. Once a token has made the
// value new, any later doubt in it begins at a comma, where `json_walker` notes it.

#include <algorithm>
#include <cstdint>
#include <vector>

#include <strictly/engine/matcher/json_walker.hpp>
#include <strictly/engine/repeats/new_value_search.hpp>

namespace strictly::detail {

// The room that the walk reuses, and what it finds.
struct repeat_findings {
  std::vector<std::uint32_t> doubted;
  std::vector<std::uint32_t> refused;
  mask_recipe below;
};

// `is_allowed(position)` says whether a token may end there, with the reader's history as it then is.
template <class IsAllowed>
class repeat_walker final : walk_sequel {
 public:
  repeat_walker(distinct_reader& reader, const shortcut_source& source, doubt least_checked,
                IsAllowed is_allowed, repeat_findings& found)
      : reader_(reader),
        json_(reader.json()),
        source_(source),
        least_checked_(least_checked),
        is_allowed_(is_allowed),
        found_(found) {}

  void walk_vocabulary(const position& at) {
    walk(root_of(source_.vocabulary().trie), at, has_only_safe_strings(at) ? irregular_tag : all_tags);
  }

 private:
  static constexpr std::uint8_t all_tags = 0xFF;

  // Whether a token needs no check unless it closes the open string.
  [[nodiscard]] bool has_only_safe_strings(const position& at) const {
    return !at.is_between_lexemes() && !distinct_reader::any_item(at.items, [&](std::uint32_t i) {
      const item& scalar = json_.arena()[i];
      if (scalar.kind == item_kind::string)
        return doubt_in_string(json_.grammar(), scalar, source_.vocabulary().longest_token) >= least_checked_;
      // A declared key is no repeat, but within an element that may be one it proves nothing.
      return at.phase != json_phase::in_key || reader_.history().needs_value() ||
             least_checked_ != doubt::always;
    });
  }

  void walk(trie_place place, position at, std::uint8_t tags) {
    if (place.node->child_count == 0) return;
    const token_trie* exits = nullptr;
    if (at.is_between_lexemes()) {
      const shortcut& gap = source_.find(gap_at(json_, at, source_, place), place);
      at.needs_space = false;
      if (gap.inside != nullptr && !is_allowed_(at))
        gap.inside->for_each([&](std::uint32_t token) { found_.doubted.push_back(token); });
      exits = gap.exits;
    } else if (at.phase != json_phase::in_number) {
      return walk_children(place, at, tags);
    } else {
      follow(place, at, false, all_tags,
             [](auto& reader, position& next) { return reader.end_number(next); });
      const std::uint32_t digits = source_.vocabulary().longest_number;
      if (doubt_at(reader_, at, digits) >= least_checked_) return walk_children(place, at, all_tags);
      exits = source_.find(digit_run{digits}, place).exits;
    }
    if (exits != nullptr) walk_children(root_of(*exits), at, all_tags);
  }

  void walk_children(trie_place place, const position& at, std::uint8_t tags) {
    json_.arena().meter.spend(place.node->child_count);
    const byte_kinds expected = at.is_between_lexemes()             ? json_.expected(at)
                                : at.phase == json_phase::in_number ? byte_kind::within_number
                                                                    : byte_kinds{0};
    for (const trie_node& child : place.children()) {
      if ((child.tags & tags) == 0 ||
          (expected != 0 ? !is_kind(child.byte, expected) : reader_.history().is_new_with(child.byte)))
        continue;
      follow(place.at(child), at, true, tags,
             [&](auto& reader, position& next) { return reader.read(next, {&child.byte, 1}) != 0; });
    }
  }

  // `step` takes a reader or a recogniser from `at` to `place`.
  template <class Step>
  void follow(trie_place place, const position& at, bool with_own_tokens, std::uint8_t tags, Step step) {
    json_.arena().meter.spend(6);
    const distinct_reader::bookmark start = reader_.here();
    const std::uint32_t repeats = reader_.repeats();
    position next = at;
    const bool is_taken = step(reader_, next);
    if (reader_.repeats() != repeats) {
      reader_.go_back(start);
      step(json_, next = at);
      add_allowed(place, next, with_own_tokens, is_taken ? found_.doubted : found_.refused);
    } else if (is_taken && reader_.history().may_repeat()) {
      if (with_own_tokens && place.node->tokens != none && doubt_at(reader_, next) >= least_checked_ &&
          !is_allowed_(next))
        found_.doubted.append_range(place.tokens());
      walk(place, next, tags);
    }
    reader_.go_back(start);
  }

  // Adds the tokens that the recogniser allows from a repeat on.
  void add_allowed(trie_place place, position at, bool with_own_tokens, std::vector<std::uint32_t>& tokens) {
    if (with_own_tokens) tokens.append_range(place.tokens());
    mask_recipe& below = found_.below;
    below.clear(mask_recipe::no_budget);
    below.set_doubt(at.token_doubt = doubt::always);
    json_walker{json_, source_, below, nullptr, this}.start(place, at);
    for (const doubted_part& part : below.doubted())
      part.tokens.for_each([&](std::uint32_t token) { tokens.push_back(token); });
  }

  // Few tokens reach past the end of the value, so all of them are taken.
  void walk_after_value(trie_place place) override {
    for (const trie_node& child : place.children()) {
      if (child.tokens != none) found_.below.add(place.at(child).tokens());
      walk_after_value(place.at(child));
    }
  }

  distinct_reader& reader_;
  const recognizer& json_;
  const shortcut_source& source_;
  doubt least_checked_;
  IsAllowed is_allowed_;
  repeat_findings& found_;
};

}  // namespace strictly::detail
