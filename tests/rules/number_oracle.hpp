#pragma once

// An oracle that shares no code with the mask and the parser, and the checks that hold them to it.

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "number_support.hpp"

namespace number_tests {

inline constexpr std::string_view number_bytes = "0123456789.-+eE";

// A rule in whole thousandths, so that integer arithmetic decides it.
struct small_rule {
  std::int64_t least = 0;
  std::int64_t greatest = 0;
  std::int64_t step = 0;
  bool open_below = false;
  bool open_above = false;
  bool integer = false;
  std::vector<std::int64_t> excluded{};

  [[nodiscard]] bool admits(std::int64_t value) const {
    return (open_below ? value > least : value >= least) &&
           (open_above ? value < greatest : value <= greatest) && (step == 0 || value % step == 0) &&
           (!integer || value % 1000 == 0) &&
           std::ranges::none_of(excluded, [&](std::int64_t one) { return value % one == 0; });
  }
  [[nodiscard]] std::string interval() const {
    return (open_below ? "(" : "[") + std::to_string(least) + "e-3," + std::to_string(greatest) + "e-3" +
           (open_above ? ")" : "]");
  }
  // Leaves out the excluded steps.
  [[nodiscard]] number_rule as_rule(number_storage storage) const {
    number_rule rule = rule_of(interval(), storage, std::to_string(step) + "e-3");
    rule.integer = integer;
    return rule;
  }
};

inline std::string plain_spelling(std::int64_t thousandths, bool trimmed) {
  std::string text = (thousandths < 0 ? "-" : "") + std::to_string(std::abs(thousandths) / 1000) + "." +
                     std::to_string(1000 + std::abs(thousandths) % 1000).substr(1);
  if (trimmed) text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

inline std::string normalised_spelling(std::int64_t thousandths) {
  const std::string digits = std::to_string(std::abs(thousandths));
  return (thousandths < 0 ? "-" : "") + digits.substr(0, 1) + "." + digits.substr(1) + "0e" +
         std::to_string(static_cast<int>(digits.size()) - 4);
}

// Whether the mask has this spelling of a valid number: what precedes an exponent must be valid too.
inline bool needs_no_rescue(const number_rule& rule, std::string_view text) {
  return range_of(rule).calls_for_exponent() ||
         check_number(rule, text.substr(0, text.find('e'))) == number_fault::none;
}

// Checks the claim at one cursor against its successors. Where that holds everywhere, no prefix is dead and
// `shortest_ending` is exact, by induction on the claim.
inline bool is_consistent(const number_language& language, const number_cursor& cursor,
                          std::string& allowed) {
  std::uint32_t best = language.can_end(cursor) ? 0 : unbounded;
  allowed.clear();
  for (const char byte : number_bytes) {
    number_cursor next = cursor;
    if (!language.advance(next, byte)) {
      if (next != cursor) return false;
      continue;
    }
    allowed += byte;
    const std::uint32_t rest = language.shortest_ending(next);
    if (rest > 1000) return false;
    best = std::min(best, rest + 1);
  }
  return best != unbounded && best == language.shortest_ending(cursor);
}

// Walks at random, often along the least or the greatest digit, where the bounds are.
inline void check_walk(const number_rule& rule, const number_language& language, std::mt19937_64& random) {
  number_cursor cursor;
  std::string text;
  std::string allowed;
  for (const std::uint64_t habit = random() % 4;;) {
    if (!is_consistent(language, cursor, allowed)) FAIL("wrong shortest ending after " << text);
    if (language.can_end(cursor) && check_number(rule, text) != number_fault::none) FAIL("accepted " << text);
    if (allowed.empty()) return;
    std::size_t choice = random() % allowed.size();
    const std::size_t last_digit = allowed.find_last_of("0123456789");
    if (habit < 2 && last_digit != std::string::npos && random() % 12 != 0)
      choice = habit == 0 ? 0 : last_digit;
    if (habit == 2 && random() % 3 == 0) choice = allowed.size() - 1;
    text += allowed[choice];
    if (!language.advance(cursor, text.back())) FAIL("refused " << text);
  }
}

// Its bounds and its step are multiples of `unit`.
inline small_rule random_small_rule(std::mt19937_64& random, std::int64_t unit, std::uint64_t widest_step) {
  const auto below = [&](std::uint64_t limit) { return static_cast<std::int64_t>(random() % limit); };
  small_rule small{.least = (below(3) == 0 ? below(4000) - 2000 : below(160) - 120) * unit};
  small.greatest = small.least + below(120) * unit;
  small.step = below(2) == 0 ? 0 : (1 + below(widest_step)) * unit;
  small.open_below = below(2) == 0;
  small.open_above = below(2) == 0;
  small.integer = unit >= 100 && below(2) == 0;
  return small;
}

// Tries each multiple of `unit` in and near the range, in three spellings. `rule` says what `small` does.
inline void check_every_value(const small_rule& small, const number_rule& rule, std::int64_t unit,
                              std::mt19937_64& random) {
  CAPTURE(small.interval(), small.step, small.integer);
  const number_language language{rule};
  bool found = false;
  for (std::int64_t value = small.least - 12 * unit; value <= small.greatest + 12 * unit; value += unit) {
    const bool valid = small.admits(value);
    found = found || valid;
    for (const std::string& text :
         {plain_spelling(value, true), plain_spelling(value, false), normalised_spelling(value)}) {
      const bool spelled = small.integer ? !text.contains('.') : needs_no_rescue(rule, text);
      if ((check_number(rule, text) == number_fault::none) != valid) FAIL("the parser misjudged " << text);
      if (mask_accepts(language, text) != (valid && spelled)) FAIL("the mask misjudged " << text);
    }
  }
  if (found || small.step != 0) REQUIRE(is_satisfiable(rule) == found);
  if (found) check_walk(rule, language, random);
}

inline constexpr const char* extreme_magnitudes[] = {"0",
                                                     "1",
                                                     "0.1",
                                                     "0.75",
                                                     "999",
                                                     "1e-7",
                                                     "1e-30",
                                                     "1.5e-45",
                                                     "5e-324",
                                                     "1e-400",
                                                     "16777217",
                                                     "0.123456789",
                                                     "99999999999999.98",
                                                     "9007199254740993",
                                                     "9223372036854776000",
                                                     "1e24",
                                                     "9.99e23",
                                                     "1.51e10",
                                                     "1.59e10",
                                                     "3.4028235e38",
                                                     "1.7976931348623157e308",
                                                     "1e400",
                                                     "1.00000000000000000000000000001",
                                                     "9999999999999999999999999999999999999999"};

inline number_bound extreme_bound(std::mt19937_64& random) {
  const decimal value = exactly(extreme_magnitudes[random() % std::size(extreme_magnitudes)]);
  const auto kind = static_cast<bound_kind>(random() % 3);
  return kind == bound_kind::absent ? number_bound{} : number_bound{kind, random() % 3 == 0 ? -value : value};
}

}  // namespace number_tests
