#pragma once

// Finds the tokens that any of several strings allows, in one walk of the vocabulary. It follows one string,
// and turns to the next only where that refuses a byte. Nothing here is cached, so it serves only where a
// shortcut for each string would take too long to build.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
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
    explore_below(*place.node, {*any_text, {}}, outline, 0, members_.front().start);
    meter_.spend(2 * tokens_.size());
    found_ = tokens_.store(no_rise, source.vocabulary(), source.cache());
  }

  // Its exits are the whole tokens that may close a string.
  [[nodiscard]] const shortcut& found() const { return found_; }
  [[nodiscard]] bool is_narrowed() const { return is_narrowed_; }

 private:
  step_result replay(std::size_t index, string_cursor& at) const {
    at = members_[index].start;
    meter_.spend(cache_miss_steps(members_.size()) + 2 * path_.size() * members_[index].reader.byte_steps());
    step_result result = step_result::taken;
    for (std::size_t i = 0; i != path_.size() && result == step_result::taken; ++i)
      result = members_[index].reader.advance(at, path_[i]);
    return result;
  }

  // The members before `leader` have refused the path to `node`. None takes what `any` refuses.
  void explore_below(const trie_node& node, const string_reader& any, const string_cursor& outline,
                     std::size_t leader, const string_cursor& from) {
    for (const trie_node& child : tokens_.trie().children(node)) {
      meter_.spend(2 * members_[leader].reader.byte_steps());
      path_.push_back(child.byte);
      string_cursor next_outline = outline;
      step_result result = any.advance(next_outline, child.byte);
      if (result == step_result::closed) tokens_.leave(child, static_cast<std::uint32_t>(path_.size()), {});
      std::size_t next = leader;
      string_cursor at = from;
      if (result == step_result::taken) {
        result = members_[next].reader.advance(at, child.byte);
        while (result == step_result::refused && ++next != members_.size()) result = replay(next, at);
      }
      if (result == step_result::taken) {
        if (child.tokens != none && (!recipe_.has_budget() || fits(next, at))) tokens_.stay(child);
        explore_below(child, any, next_outline, next, at);
      }
      path_.pop_back();
    }
  }

  bool fits(std::size_t leader, const string_cursor& at) {
    cost ending = members_[leader].reader.shortest_ending(at) + members_[leader].after;
    if (ending >= recipe_.budget()) ending = product_.ending_after(path_);
    const bool is_affordable = recipe_.affords(ending);
    is_narrowed_ = is_narrowed_ || !is_affordable;
    return is_affordable;
  }

  std::vector<open_string> members_;
  work_meter& meter_;
  string_product product_{members_, meter_};
  mask_recipe& recipe_;
  shortcut_tokens tokens_;
  std::string path_;
  shortcut found_;
  bool is_narrowed_ = false;
};

}  // namespace strictly::detail
