#pragma once

// The `doubt` of a token, by the place at which it ends.

#include <algorithm>
#include <cstdint>

#include <strictly/engine/json_grammar/containers.hpp>
#include <strictly/engine/json_grammar/doubt.hpp>
#include <strictly/engine/json_grammar/grammar_data.hpp>
#include <strictly/engine/json_grammar/position.hpp>

namespace strictly::detail {

// For a token that ends in this string after at most so many more characters.
inline doubt doubt_in_string(const grammar_data& grammar, const item& string, std::uint32_t characters) {
  const std::uint64_t length = std::uint64_t{string.string.length} + characters + 1;
  return has_room_for_detour(grammar.language_of(string.rule), length) ? grammar.doubt_in(string.rule)
                                                                       : doubt::always;
}

// For the tokens that end between a comma and the end of the next key or element.
inline doubt doubt_after_comma(const grammar_data& grammar, const item_arena& arena, const position& at) {
  doubt most = doubt::never;
  bool takes_any_key = false;  // then no key is a dead end, though the way out may be dear
  for (std::uint32_t i = at.items.first; i != at.items.end(); ++i) {
    const open_container open{grammar.tables, arena, arena[i].container, at.depth_left};
    if (open.has_undeclared()) {
      for (std::uint32_t m = open.rule().members.size; m != open.member_count(); ++m) {
        const std::uint32_t key = open.member(m).key;
        most = std::max(most, grammar.doubt_in(key));
        takes_any_key =
            takes_any_key || (grammar.doubt_in(key) == doubt::near_budget &&
                              grammar.language_of(key).max_length() == unbounded && open.offers(m));
      }
    } else if (open.is_array() && (open.rule().is_distinct || open.rule().is_keyed)) {
      for (const std::uint32_t rule : grammar.tables.rules_in(open.slot()))
        most = std::max(most, grammar.doubt_in(rule));
    }
  }
  return takes_any_key ? std::min(most, doubt::under_budget) : most;
}

}  // namespace strictly::detail
