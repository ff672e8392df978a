#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>

#include "number_support.hpp"

namespace number_tests {

using enum number_storage;

static_assert(storage_of<signed char> == int8 && storage_of<std::uint16_t> == uint16 &&
              storage_of<long long> == int64 && storage_of<float> == float32 &&
              storage_of<double> == float64);
static_assert(is_satisfiable({.storage = float64, .minimum = {bound_kind::exclusive, to_decimal(1e-300)}}));
static_assert(!is_satisfiable({.storage = uint8, .minimum = {bound_kind::inclusive, to_decimal(256)}}));

// The mask and the parser both take all of `valid` and none of `invalid`.
inline void check_rule(const number_rule& rule, std::initializer_list<const char*> valid,
                       std::initializer_list<const char*> invalid) {
  const number_language language{rule};
  for (const auto& texts : {valid, invalid}) {
    for (const char* text : texts) {
      const bool expected = texts.begin() == valid.begin();
      CAPTURE(text);
      CHECK(mask_accepts(language, text) == expected);
      CHECK((check_number(rule, text) == number_fault::none) == expected);
    }
  }
}

template <class T>
number_fault read(std::string_view text, T& out, std::string_view interval = "(,)") {
  return read_number(rule_of(interval, storage_of<T>), text, out);
}

TEST_CASE("Negative and fractional ranges are exact", "[numbers]") {
  check_rule(rule_of("[-2.5,0.75)", float64),
             {"-2.5", "-0.25", "0.7499", "-0.0", "0.10", "-1e-05", "0.00001"},
             {"0.75", "-2.51", "7.5e-1", "1", "-3"});
  check_rule(rule_of("[-12,-3]", int32), {"-3", "-10", "-12"}, {"-2", "-13", "-03", "0", "-1", "-30", "3"});
  check_rule(rule_of("(,)"), {"0", "-0", "12e3", "0.5E+10", "0e0", "1.7976931348623157e308", "5e-324"},
             {"", "-", "1.", ".5", "00", "1e", "+1", "1e+"});
}

TEST_CASE("No character is allowed that only an exponent could rescue", "[numbers]") {
  const auto allows = [](const number_rule& rule, std::string_view prefix) {
    return cursor_after(number_language{rule}, prefix).has_value();
  };
  for (const char* interval : {"[0,)", "[0,100]"}) {
    CHECK(allows(rule_of(interval, float64, "0.01"), "1.79"));
    CHECK_FALSE(allows(rule_of(interval, float64, "0.01"), "1.799"));
  }
  for (const char* prefix : {"8", "3", "1.5", "0.0003e4"}) CHECK_FALSE(allows(rule_of("[0,1]"), prefix));
  CHECK_FALSE(allows(rule_of("[10,100]"), "5e"));
  CHECK_FALSE(allows(rule_of("[0,0.001]"), "1"));
  check_rule(rule_of("[0,1]"), {"0.0003", "1e-5"}, {"1e1"});
  check_rule(rule_of("[0,10]"), {"6.674e-11"}, {});
  // These ranges call for one.
  check_rule(rule_of("[0,0.0009]"), {"3e-4", "0.0003"}, {"3e-3"});
  check_rule(rule_of("[1e30,)"), {"6.02e31"}, {"6.02e23"});
}

TEST_CASE("multipleOf is judged on the decimal text", "[numbers]") {
  check_rule(rule_of("(,)", float64, "0.01"), {"0.07", "19.99", "-1.10", "0", "1.23e1", "5e300"},
             {"0.075", "1.234", "1e-3"});
  check_rule(rule_of("[10,40]", any, "7.5"), {"15", "22.5", "30e0", "37.50"}, {"7.5", "45", "22", "22.51"});
  check_rule(as_integer(rule_of("(,)", any, "1.5")), {"3", "-300"}, {"1.5", "4"});
  check_rule(rule_of("(,)", uint64, "1000000007"), {"18446744073127207608"}, {"18446744073127207609"});
  // The greatest multiple lies a decade below the bound, where one more digit fits.
  check_rule(rule_of("[0,1]", any, "3e-24"), {"0.999999999999999999999999"}, {"1"});
}

TEST_CASE("Integers keep to their width", "[numbers]") {
  check_rule(rule_of("(,)", uint8), {"0", "255"}, {"256", "-1", "1000", "2.5"});
  check_rule(rule_of("(,)", int8), {"-128", "127"}, {"-129", "128"});
  check_rule(rule_of("(,)", int64), {"-9223372036854775808", "9223372036854775807"},
             {"-9223372036854775809", "9223372036854775808"});
  check_rule(rule_of("(,)", uint64), {"18446744073709551615"}, {"18446744073709551616", "-1"});
  check_rule(as_integer(rule_of("[0,3.6893488147419103e+19]")), {"36893488147419103000"},
             {"36893488147419103001"});

  std::int64_t wide = 0;
  for (const char* text : {"9007199254740993", "9007199254740993.0", "9.007199254740993e15"}) {
    wide = 0;
    CHECK(read(text, wide) == number_fault::none);
    CHECK(wide == 9007199254740993);
  }
  CHECK(read("-9223372036854775808.0", wide) == number_fault::none);
  CHECK(wide == std::numeric_limits<std::int64_t>::min());
  std::uint8_t small = 7;
  CHECK(read("256", small) == number_fault::out_of_range);
  CHECK(read("-1", small) == number_fault::out_of_range);
  CHECK(read("1e-1", small) == number_fault::not_integer);
  CHECK(small == 7);
  CHECK(read("1e2", small) == number_fault::none);
  CHECK(small == 100);
  CHECK(read("-0", small) == number_fault::none);
  CHECK(small == 0);
}

TEST_CASE("Bounds hold for the stored float or double", "[numbers]") {
  check_rule(rule_of("(,1)", float32), {"0.99999994", "0.99999997"}, {"0.99999999", "0.999999971", "1"});
  check_rule(rule_of("(,1)", float64), {"0.99999999", "0.99999999999999994"}, {"0.99999999999999995"});
  check_rule(rule_of("(,1)"), {"0.99999999999999999999"}, {"1"});
  check_rule(rule_of("[0,0.1]", float32), {"0.1", "0.1e-60"}, {"0.100000001"});
  check_rule(rule_of("(0,)", float32), {"1e-45", "3.4028235e38"}, {"7e-46", "3.4028236e38", "1e39", "0"});
  check_rule(rule_of("(,0)", float64), {"-3e-324", "-1.7976931348623158e308"},
             {"-2e-324", "-0.0", "-1.7976931348623159e308"});

  float value = 7;
  CHECK(read("1e39", value) == number_fault::out_of_range);
  CHECK(read("0.99999999", value, "(,1)") == number_fault::rounds_out_of_bounds);
  CHECK(value == 7);
  CHECK(read("-1e-60", value) == number_fault::none);
  CHECK((value == 0 && std::signbit(value)));
  CHECK(read("2.5", value) == number_fault::none);
  CHECK(value == 2.5F);
}

TEST_CASE("Long digit runs and huge exponents are read exactly", "[numbers]") {
  const std::string zeros(1'000'000, '0');
  int whole = 0;
  CHECK(read("3" + zeros + "e-1000000", whole) == number_fault::none);
  CHECK(whole == 3);
  CHECK(read("1e99999999999999999999999", whole) == number_fault::out_of_range);
  CHECK(read("1." + zeros + "1", whole) == number_fault::not_integer);
  double value = 0;
  CHECK(read("0." + zeros + "25e1000001", value) == number_fault::none);
  CHECK(value == 2.5);
  CHECK(read("1e99999999999999999999999", value) == number_fault::out_of_range);
  CHECK(read("1." + zeros + "1", value, "(,1]") == number_fault::above_maximum);
  CHECK(check_number(rule_of("(,)", any, "3"), "1" + zeros + "2") == number_fault::none);
  CHECK(check_number(rule_of("(,)", any, "3"), "1e99999999999999999999") == number_fault::not_multiple);
  CHECK(check_number(rule_of("(,)", any, "1024"), "1e99999999999999999999") == number_fault::none);
}

TEST_CASE("No run of digits is endless", "[numbers]") {
  const number_language language{rule_of("(,)", float64)};
  for (const auto& [start, room] : {std::pair{"0.5", 23}, {"1", 23}, {"0.", 20}, {"1e", 3}}) {
    number_cursor cursor = cursor_after(language, start).value();
    int taken = 0;
    while (taken != 100 && language.advance(cursor, '0')) ++taken;
    CHECK(taken == room);
    CHECK(language.can_end(cursor));
  }
}

TEST_CASE("The caps yield to what the bounds need", "[numbers]") {
  check_rule(rule_of("(1,1.00000000000000000000000000001)"), {"1.000000000000000000000000000005"}, {"1"});
  check_rule(rule_of("[1e400,)"), {"2e400"}, {"9e399"});
  const number_language huge{as_integer(rule_of("(1e300,)", any, "7"))};
  CHECK(huge.shortest_ending({}) == 301);
}

TEST_CASE("A rule that no number fits is known", "[numbers]") {
  for (const number_rule& rule :
       {rule_of("[2,1]"), rule_of("[1,1)"), rule_of("(0,0]"), rule_of("(1,2)", int32),
        rule_of("[1,6]", any, "7"), rule_of("(,0)", uint32), rule_of("[1e39,)", float32),
        rule_of("(1,1.0000001)", float32), rule_of("(0,1e-400)", float64), rule_of("[1e30,1e30]", any, "7"),
        rule_of("[1,)", int8, "128")}) {
    CHECK_FALSE(is_satisfiable(rule));
    CHECK(number_language{rule}.shortest_ending({}) == unbounded);
  }
  for (const number_rule& rule : {rule_of("[0,0]"), rule_of("(1,2)"), rule_of("[-1,1]", any, "7"),
                                  rule_of("(1,1.0000002)", float32), rule_of("(,0)", int8, "128")}) {
    CHECK(is_satisfiable(rule));
  }
}

TEST_CASE("Rules intersect", "[numbers]") {
  CHECK(intersect(rule_of("[0,10]", any, "0.4"), as_integer(rule_of("(0,20)", int32, "0.06"))) ==
        as_integer(rule_of("(0,10]", int32, "1.2")));
  CHECK(intersect(rule_of("(1,)"), rule_of("[1,5)", any, "25")) == rule_of("(1,5)", any, "25"));
  CHECK(common_step(exactly("1e300"), exactly("0.375")) == exactly("3e300"));
  CHECK_FALSE(common_step(exactly("10000000019"), exactly("10000000033")));
}

TEST_CASE("Numbers with one future share one cursor", "[numbers]") {
  const number_language any_double{rule_of("(,)", float64)};
  CHECK(cursor_after(any_double, "12.5").value() == cursor_after(any_double, "-97.0").value());
  CHECK(cursor_after(any_double, "2.5e").value() == cursor_after(any_double, "7E").value());
  const number_language percent{rule_of("[0,100]", int32)};
  CHECK(cursor_after(percent, "25").value() == cursor_after(percent, "99").value());
  CHECK(percent == number_language{as_integer(rule_of("(-0.5,101)", uint8))});
  CHECK(percent.hash() != number_language{rule_of("[0,101]", int32)}.hash());
}

TEST_CASE("A fault is described with its bound", "[numbers]") {
  const number_rule rule = rule_of("(0,2.5]", float32, "0.5");
  CHECK(describe(check_number(rule, "0"), rule) == "must be greater than 0");
  CHECK(describe(check_number(rule, "3"), rule) == "must be at most 2.5");
  CHECK(describe(check_number(rule, "0.7"), rule) == "must be a multiple of 0.5");
  CHECK(describe(number_fault::out_of_range, rule) == "is out of the range of float");
}

}  // namespace number_tests
