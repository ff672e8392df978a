// The mask, the parser and an oracle that shares no code with them, on seeded random rules.

#include <catch2/catch_test_macros.hpp>
#include <cstdint>
#include <iterator>
#include <random>
#include <string>

#include "number_oracle.hpp"
#include "number_support.hpp"

namespace number_tests {

TEST_CASE("Mask, parser and oracle agree on every value near a small range", "[numbers]") {
  std::mt19937_64 random{2};
  for (int round = 0; round != 300; ++round) {
    constexpr std::int64_t units[] = {1, 10, 100, 1000, 10'000};
    const std::int64_t unit = units[random() % std::size(units)];
    const small_rule small = random_small_rule(random, unit, 40);
    const number_storage storage = random() % 2 == 0 ? number_storage::any : number_storage::float64;
    check_every_value(small, small.as_rule(storage), unit, random);
  }
}

TEST_CASE("Under extreme rules every allowed prefix ends in a valid number", "[numbers]") {
  constexpr const char* steps[] = {"1",    "7",           "0.01",   "0.25",  "1024",
                                   "1e-8", "0.123456789", "625e20", "3e-30", "999999999999999989"};
  std::mt19937_64 random{3};
  int walked = 0;
  for (int round = 0; round != 700; ++round) {
    constexpr number_storage storages[] = {number_storage::any,     number_storage::any,
                                           number_storage::float32, number_storage::float64,
                                           number_storage::int64,   number_storage::uint16};
    const number_rule rule{
        .integer = random() % 5 == 0,
        .storage = storages[random() % std::size(storages)],
        .minimum = extreme_bound(random),
        .maximum = extreme_bound(random),
        .multiple_of = random() % 2 == 0 ? decimal{} : exactly(steps[random() % std::size(steps)])};
    CAPTURE(round, rule.integer, rule.storage, rule.minimum.kind, text_of(rule.minimum.value),
            rule.maximum.kind, text_of(rule.maximum.value), text_of(rule.multiple_of));
    const number_language language{rule};
    for (const char* magnitude : extreme_magnitudes) {
      const decimal value = random() % 2 == 0 ? exactly(magnitude) : -exactly(magnitude);
      const std::string text = text_of(value);
      const bool valid = check_number(rule, text) == number_fault::none;
      const bool spelled = value.size <= usual_digit_cap &&
                           value.exponent <= (rule.is_integer() ? 21 : 309) && needs_no_rescue(rule, text);
      if (spelled && mask_accepts(language, text) != valid) FAIL("mask and parser disagree on " << text);
      if (valid) REQUIRE(is_satisfiable(rule));
    }
    if (!is_satisfiable(rule)) continue;
    ++walked;
    check_walk(rule, language, random);
  }
  CHECK(walked > 300);
}

}  // namespace number_tests
