#pragma once

// The recogniser does not compare values, so it also takes some that repeat an earlier element or key, and
// some beginnings that have only such endings. A *doubt* says when a token must be checked for that.

#include <cstdint>

#include <strictly/detail/regex/string_language.hpp>
#include <strictly/engine/json_grammar/tables.hpp>

namespace strictly::detail {

enum class doubt : std::uint8_t {
  never,
  near_budget,   // it ends in a string that a few more bytes can always make new
  under_budget,  // the same, but that may take many
  always,
};

// With more tokens than this to spare, a budget is not near.
inline constexpr cost near_budget_margin = 32;

// For a language that refuses no character: how many bytes make any string a new one. Four characters have
// more choices than a matcher can hold values, and then the pattern may need six bytes for each of its own.
inline std::uint32_t longest_detour(const string_language& language) {
  return 4 + (language.dfa() ? 6 * language.dfa()->farthest_ending() : 0);
}

// Whether a string of so many characters is still short enough for `doubt_in` to hold.
inline bool has_room_for_detour(const string_language& language, std::uint64_t length) {
  return language.max_length() == unbounded || length + longest_detour(language) <= language.max_length();
}

// For a token that ends in a string of this language, early enough.
inline doubt doubt_in(const string_language& language) {
  const automaton* const dfa = language.dfa().get();
  if ((dfa == nullptr || dfa->never_dies()) && has_room_for_detour(language, 0))
    return longest_detour(language) < near_budget_margin ? doubt::near_budget : doubt::under_budget;
  if (language.max_length() != unbounded) return doubt::always;
  // If every state has a step, every beginning has endlessly many endings. Steps are in order of their
  // states.
  std::uint32_t with_step = 0;
  for (const automaton::step& step : dfa->steps()) with_step += step.from == with_step ? 1 : 0;
  return with_step == dfa->size() ? doubt::under_budget : doubt::always;
}

}  // namespace strictly::detail
