// Rules that exclude the multiples of some steps: the mask and the parser against integer arithmetic.

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <random>
#include <string>
#include <string_view>

#include "number_oracle.hpp"
#include "number_support.hpp"

namespace number_tests {

inline std::optional<number_rule> try_excluding(const number_rule& rule, std::string_view step) {
  return intersect(rule, {.excluded = {{number_step{exactly(step)}}, 1}});
}

inline number_rule excluding(number_rule rule, std::initializer_list<std::string_view> steps) {
  for (const std::string_view step : steps) rule = try_excluding(rule, step).value();
  return rule;
}

inline std::string complaint_about(const number_rule& rule, std::string_view text) {
  return describe(check_number(rule, text), rule);
}

TEST_CASE("The parser names the excluded steps", "[numbers]") {
  const number_rule fraction = excluding({}, {"1"});
  for (const char* text : {"0", "-0.0", "2.0", "1.5e1", "1e999999999999"}) {
    CHECK(complaint_about(fraction, text) == "must not be an integer");
  }
  for (const char* text : {"5e-1", "1e-999999999999", "1000000000000000000000000000000000000000000000.1"}) {
    CHECK(check_number(fraction, text) == number_fault::none);
  }
  CHECK(complaint_about(excluding({}, {"3"}), "-6") == "must not be a multiple of 3");
  CHECK(complaint_about(excluding({}, {"1", "0.3"}), "0.9") == "must not be an integer or a multiple of 0.3");
}

TEST_CASE("Redundant excluded steps are dropped, and too many are refused", "[numbers]") {
  CHECK(excluding({}, {"6", "3", "9", "3"}) == excluding({}, {"3"}));
  CHECK(excluding(as_integer({}), {"1.5", "3"}) == excluding(as_integer({}), {"1.5"}));

  const number_rule full = excluding({}, {"4", "6", "10", "14", "22", "26"});
  CHECK_FALSE(try_excluding(full, "17"));
  CHECK(try_excluding(full, "2") == excluding({}, {"2"}));
  CHECK_FALSE(try_excluding(excluding({}, {"999999999999999989"}), "2"));
}

TEST_CASE("The ends of a range move past excluded numbers", "[numbers]") {
  const auto ends = [](const number_rule& rule) {
    const magnitude_range side = range_of(rule).sides[0];
    return text_of(side.least) + " " + text_of(side.greatest);
  };
  // From 9440 to 9460 is the longest run that six primes can exclude.
  const std::initializer_list<std::string_view> primes = {"2", "3", "5", "7", "11", "13"};
  CHECK(ends(excluding(as_integer(rule_of("[9440,9462]")), primes)) == "9461 9461");
  CHECK_FALSE(is_satisfiable(excluding(as_integer(rule_of("[9440,9460]")), primes)));
  CHECK(ends(excluding(rule_of("[1,)"), {"1"})) == "1.00000000000000000000001 9.99999999999999999999999e22");
  CHECK_FALSE(is_satisfiable(excluding(rule_of("[0,0]"), {"7"})));
  CHECK_FALSE(is_satisfiable(excluding(as_integer({}), {"0.5"})));
}

TEST_CASE("The mask stops an exponent before it makes a multiple", "[numbers]") {
  const number_language fraction{excluding({}, {"1"})};
  for (const char* text : {"0.5", "-2.50", "1.25e1", "1.5e-300"}) CHECK(mask_accepts(fraction, text));
  for (const char* text : {"0", "2", "2.0", "1.25e2"}) CHECK_FALSE(mask_accepts(fraction, text));
  CHECK(fraction.shortest_ending({}) == 3);
  CHECK_FALSE(cursor_after(fraction, std::string(24, '1')));
  CHECK_FALSE(cursor_after(fraction, "1." + std::string(23, '0')));
  CHECK_FALSE(cursor_after(number_language{excluding(rule_of("[-1e-30,5]"), {"1"})}, "-"));
}

// The walks show that no allowed prefix is dead. This shows that no live one is refused where few digits are
// left to choose, by trying numbers that are about as long as the cap.
inline void check_long_numbers(const number_rule& rule, const number_language& language,
                               std::mt19937_64& random) {
  const number_range& range = language.range();
  for (int round = 0; round != 60; ++round) {
    const magnitude_range& side = range.sides[random() % 2];
    if (side.empty()) continue;
    decimal value = random() % 2 == 0 ? side.least : side.greatest;
    value.size = std::min(range.digit_cap, decimal::max_digits);
    const int kept = random() % 3 == 0 ? 1 : value.size - static_cast<int>(random() % 3);
    for (int i = 0; i != value.size; ++i) {
      if (i >= kept || value.digits[i] == 0)
        value.digits[i] = static_cast<char>('0' + (i >= kept ? random() % 10 : 0));
    }
    value.trim();
    value.exponent += static_cast<int>(random() % 5) - 2;
    value.negative = &side != range.sides;
    const std::string text = text_of(value);
    const bool is_spelled =
        range.integer ? !text.contains('e') && !text.contains('.')
                      : value.exponent > -900 && value.exponent < 309 && needs_no_rescue(rule, text);
    if (is_spelled && mask_accepts(language, text) != (check_number(rule, text) == number_fault::none)) {
      FAIL("mask and parser disagree on " << text);
    }
  }
}

TEST_CASE("With excluded steps, mask, parser and oracle agree on every value near a small range",
          "[numbers]") {
  std::mt19937_64 random{4};
  const auto below = [&](std::uint64_t limit) { return static_cast<std::int64_t>(random() % limit); };
  for (int round = 0; round != 300; ++round) {
    constexpr std::int64_t units[] = {1, 10, 100, 1000, 10'000};
    const std::int64_t unit = units[below(5)];
    small_rule small = random_small_rule(random, unit, 6);
    for (std::int64_t left = 1 + below(6); left != 0; --left) {
      small.excluded.push_back((1 + below(below(2) == 0 ? 8 : 50)) *
                               (below(6) == 0 ? units[below(5)] : unit));
    }
    number_rule rule = small.as_rule(number_storage::any);
    for (const std::int64_t step : small.excluded) rule = excluding(rule, {std::to_string(step) + "e-3"});
    CAPTURE(small.excluded);
    check_every_value(small, rule, unit, random);
  }
}

TEST_CASE("Under extreme excluded steps every allowed prefix ends in a valid number", "[numbers]") {
  constexpr const char* steps[] = {"1",     "2",     "3",      "5",         "7",
                                   "10",    "0.5",   "0.25",   "0.3",       "1024",
                                   "1e-8",  "1e22",  "625e20", "2e30",      "3e-30",
                                   "4e-35", "1e-40", "1e300",  "999999937", "999999999999999989"};
  std::mt19937_64 random{5};
  const auto step = [&] { return steps[random() % std::size(steps)]; };
  int walked = 0;
  for (int round = 0; round != 600; ++round) {
    std::optional rule = number_rule{.integer = random() % 5 == 0,
                                     .minimum = extreme_bound(random),
                                     .maximum = extreme_bound(random),
                                     .multiple_of = random() % 2 == 0 ? decimal{} : exactly(step())};
    for (auto left = 1 + random() % 4; rule && left != 0; --left) rule = try_excluding(*rule, step());
    if (!rule) continue;
    CAPTURE(round, rule->integer, rule->minimum.kind, text_of(rule->minimum.value), rule->maximum.kind,
            text_of(rule->maximum.value), text_of(rule->multiple_of),
            describe(number_fault::excluded_multiple, *rule));
    if (!is_satisfiable(*rule)) continue;
    ++walked;
    const number_language language{*rule};
    check_walk(*rule, language, random);
    check_long_numbers(*rule, language, random);
  }
  CHECK(walked > 150);
}

}  // namespace number_tests
