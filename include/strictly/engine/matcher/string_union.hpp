#pragma once

// Finds the tokens that any of several strings allows, in one walk of the vocabulary. It follows one string,
// and turns to the others only where that refuses a byte or is too dear. Nothing here is cached, so it serves
// only where a shortcut for each string would take too long to build.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <strictly/engine/lexeme/shortcut.hpp>
#include <strictly/engine/lexeme/string_reader.hpp>
#include <strictly/engine/matcher/recipe.hpp>
#include <strictly/engine/matcher/string_product.hpp>

namespace strictly::detail {

class string_union {
 public:
  string_union(std::vector<open_string> members, trie_place place, const shortcut_source& source,
               mask_recipe& recipe)
      : members_(std::move(members)), meter_(source.meter()), recipe_(recipe), tokens_(*place.trie) {
    // A string that refuses nothing spares all the others.
    const auto hardy =
        std::ranges::find_if(members_, [](const open_string& one) { return one.reader.dfa().never_dies(); });
    if (hardy != members_.end()) std::swap(*hardy, members_.front());
    std::uint32_t room = 0;
    for (const open_string& one : members_)
      room = std::max(room, one.reader.language().max_length() - one.start.length);
    const auto any_text = make_string_language(nullptr, 0, room).language;
    string_cursor outline = members_.front().start;
    outline.state = outline.length = 0;
    explore_below(*place.node, {*any_text, {}}, outline, members_.front().start);
    meter_.spend(2 * tokens_.size());
    found_ = tokens_.store(no_rise, source.vocabulary(), source.cache());
  }

  // Its exits are the whole tokens that may close a string.
  [[nodiscard]] const shortcut& found() const { return found_; }
  [[nodiscard]] bool is_narrowed() const { return is_narrowed_; }

 private:
  // `from` is where the first string stands, unless it has refused. None takes what `any` refuses.
  void explore_below(const trie_node& node, const string_reader& any, const string_cursor& outline,
                     const std::optional<string_cursor>& from) {
    const open_string& first = members_.front();
    for (const trie_node& child : tokens_.trie().children(node)) {
      meter_.spend(2 * first.reader.byte_steps());
      all_.push(child.byte);
      string_cursor next_outline = outline;
      const step_result result = any.advance(next_outline, child.byte);
      if (result == step_result::closed) tokens_.leave(child, all_.size(), {});
      std::optional<string_cursor> at = from;
      if (at && first.reader.advance(*at, child.byte) != step_result::taken) at.reset();
      if (result == step_result::taken && (at || all_.ending())) {
        if (child.tokens != none && (!recipe_.has_budget() || fits(at))) tokens_.stay(child);
        explore_below(child, any, next_outline, at);
      }
      all_.pop();
    }
  }

  bool fits(const std::optional<string_cursor>& at) {
    cost ending = at ? members_.front().reader.shortest_ending(*at) + members_.front().after : endless;
    if (ending >= recipe_.budget()) ending = all_.ending().value_or(endless);
    const bool is_affordable = recipe_.affords(ending);
    is_narrowed_ = is_narrowed_ || !is_affordable;
    return is_affordable;
  }

  std::vector<open_string> members_;
  work_meter& meter_;
  string_product all_{members_, meter_};
  mask_recipe& recipe_;
  shortcut_tokens tokens_;
  shortcut found_;
  bool is_narrowed_ = false;
};

}  // namespace strictly::detail
