#include <bit>
#include <catch2/catch_test_macros.hpp>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <string>

#include "number_support.hpp"

namespace number_tests {

static_assert(to_decimal(0.1) == parse_decimal("0.1"));
static_assert(to_decimal(0.1F) == parse_decimal("0.1"));
static_assert(to_decimal(-2.5e-7) == parse_decimal("-25E-8"));
static_assert(to_decimal(-0.0) == decimal{});
static_assert(to_decimal(1e23) == parse_decimal("1e23"));
static_assert(to_decimal(std::numeric_limits<double>::max()) == parse_decimal("1.7976931348623157e308"));
static_assert(to_decimal(std::numeric_limits<double>::denorm_min()) == parse_decimal("5e-324"));
static_assert(to_decimal(std::numeric_limits<std::int64_t>::min()) == parse_decimal("-9223372036854775808"));
static_assert(to_decimal(std::numeric_limits<std::uint64_t>::max()) == parse_decimal("18446744073709551615"));

template <class Float>
void check_shortest(Float value) {
  if (!std::isfinite(value)) return;
  char text[32];
  const std::string expected(text, std::to_chars(text, text + 32, value, std::chars_format::scientific).ptr);
  const decimal shortest = to_decimal(value);
  CAPTURE(expected);
  REQUIRE(text_of(shortest) == text_of(exactly(expected)));
  if (value <= 0) return;
  const float_format& format = sizeof(Float) == 4 ? binary32 : binary64;
  const auto bits =
      std::bit_cast<std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>>(value);
  REQUIRE(format.last_below(shortest, true) == bits);
  REQUIRE(format.last_below(shortest, false) == bits - 1);
}

TEST_CASE("Every spelling of a number gives one decimal", "[numbers]") {
  for (const char* text : {"120", "120.0", "1.2e2", "1.20E+2", "0.0012e5", "12000e-2", "12e0001"}) {
    CHECK(parse_decimal(text) == to_decimal(120));
  }
  for (const char* text : {"0", "-0", "-0.0", "0e99999999999999999999999"})
    CHECK(parse_decimal(text) == decimal{});
}

TEST_CASE("Only JSON numbers that fit are decimals", "[numbers]") {
  for (const char* text : {"", "-", "+1", "01", "-01", "1.", ".5", "1e", "1e+", "1e+-1", "1.e1", "1 ", "0x1",
                           "NaN", "1e901", "1e-902", "1.0000000000000000000000000000000000000001"}) {
    CAPTURE(text);
    CHECK_FALSE(parse_decimal(text));
  }
  CHECK(parse_decimal("1.000000000000000000000000000000000000001"));
}

TEST_CASE("Decimals print as JavaScript prints numbers", "[numbers]") {
  for (const char* text : {"0", "7", "-2.5", "1200", "0.75", "0.000001", "1e-7", "-1.25e-300",
                           "100000000000000000000", "1e21", "1.7976931348623157e308"}) {
    CHECK(text_of(exactly(text)) == text);
  }
}

TEST_CASE("Decimals compare by value", "[numbers]") {
  const char* const rising[] = {"-1e30", "-10",  "-2.51", "-2.5", "-1e-9", "0",
                                "1e-9",  "0.75", "0.751", "8",    "10"};
  for (const auto& a : rising) {
    for (const auto& b : rising) CHECK((compare(exactly(a), exactly(b)) <=> 0) == (&a <=> &b));
  }
}

TEST_CASE("The shortest decimal is the one that to_chars writes", "[numbers]") {
  std::mt19937_64 random{1};
  for (int i = 0; i != 1500; ++i) {
    check_shortest(std::bit_cast<double>(random()));
    check_shortest(std::bit_cast<float>(static_cast<std::uint32_t>(random())));
    check_shortest(static_cast<double>(random() % 100'000) / 1000);
  }
  // The gap below a power of two is half the gap above it.
  for (int power = -1074; power <= 1023; ++power) check_shortest(std::ldexp(1.0, power));
  for (int power = -149; power <= 127; ++power) check_shortest(std::ldexp(1.0F, power));
}

TEST_CASE("The stated edges of overflow and underflow are the computed ones", "[numbers]") {
  const auto rounded = [](const number_bound& edge, bound_side side) {
    return round_inward(edge, side, 39, {});
  };
  for (const float_format& format : {binary32, binary64}) {
    CHECK(rounded(overflow_edge(format), bound_side::maximum) ==
          rounded(rounding_edge(format, format.greatest, bound_side::maximum), bound_side::maximum));
    CHECK(rounded(underflow_edge(format), bound_side::minimum) ==
          rounded(rounding_edge(format, 0, bound_side::minimum), bound_side::minimum));
  }
}

}  // namespace number_tests
