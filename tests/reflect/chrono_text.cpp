#include <random>
#include <stdexcept>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>

#include <strictly/detail/regex/string_language.hpp>

#include "inspect.hpp"
#include "support/string_walk.hpp"

namespace strictly::test::chrono_text {

using namespace std::chrono;

template <class T>
std::string text_of(T value) {
  return travels_as<T>::to_wire(value);
}

template <class T>
T value_of(const std::string& text) {
  return travels_as<T>::from_wire(text);
}

template <class T>
auto language_of() {
  return detail::make_string_language(detail::shape_of<T>.strings[0]).language;
}

TEST_CASE("dates and times are written and read as RFC 3339 has them") {
  const sys_days leap_day = 2028y / 2 / 29;
  CHECK(member_schema<sys_days>() == R"({"type":"string","format":"date"})");
  CHECK(member_schema<sys_time<microseconds>>() == R"({"type":"string","format":"date-time"})");
  CHECK(text_of(leap_day) == "2028-02-29");
  CHECK(text_of(year{7} / 1 / 2) == "0007-01-02");
  CHECK(text_of<sys_seconds>(leap_day - 1s) == "2028-02-28T23:59:59Z");
  CHECK(text_of(sys_time<milliseconds>{-10ms}) == "1969-12-31T23:59:59.99Z");
  CHECK(text_of(hh_mm_ss{9h + 5min + 20ms}) == "09:05:00.02Z");
  CHECK(value_of<sys_seconds>("2028-02-29t01:30:00.999+02:00") == leap_day - 30min);
  CHECK(value_of<sys_seconds>("2028-02-28T23:59:60z") == leap_day - 1s);
  CHECK(value_of<sys_time<nanoseconds>>("2028-02-29T00:00:00.1234567899Z") == leap_day + 123'456'789ns);
  CHECK(value_of<hh_mm_ss<minutes>>("23:30:00-01:00").to_duration() == 30min);
}

TEST_CASE("durations are written and read as ISO 8601 has them") {
  CHECK(text_of(0s) == "PT0S");
  CHECK(text_of(days{0}) == "P0D");
  CHECK(text_of(3630s) == "PT1H0M30S");
  CHECK(text_of(25h) == "P1DT1H");
  CHECK(text_of(weeks{3}) == "P3W");
  CHECK(text_of(months{14}) == "P1Y2M");
  CHECK(text_of(60'050ms) == "PT1M0.05S");
  CHECK(value_of<minutes>("P1DT2H3M") == 1563min);
  CHECK(value_of<seconds>("P2W") == weeks{2});
  CHECK(value_of<microseconds>("PT1.5S") == 1500ms);
  CHECK(travels_as<duration<double>>::to_wire(duration<double>{0.3}) == 300ms);
  // A month has no fixed length, and 90 seconds are no number of minutes.
  CHECK_FALSE(language_of<seconds>()->dfa()->matches("P1M"));
  CHECK_FALSE(language_of<minutes>()->dfa()->matches("PT90S"));
}

TEST_CASE("a duration is read beyond its schema where the type holds it exactly") {
  for (const char* text : {"PT1H30S", "PT1.5S", "P1Y2D", "-PT21H"}) {
    CAPTURE(text);
    CHECK(language_of<seconds>()->matches(text));
    CHECK_FALSE(language_of<seconds>()->dfa()->matches(text));
  }
  for (const char* text : {"P", "-PT", "P1DT", "PT1.S", "PT1.5H", "PT1S1H", "+P1D"})
    CHECK_FALSE(language_of<seconds>()->matches(text));
  CHECK(value_of<seconds>("PT1H30S") == 3630s);
  CHECK(value_of<seconds>("PT2.000000000000S") == 2s);
  CHECK(value_of<hours>("PT59M60S") == 1h);
  CHECK(value_of<weeks>("P1Y6D") == weeks{53});
  CHECK(value_of<years>("P24M") == years{2});
  CHECK(value_of<milliseconds>("P2Y70DT30.5S") == days{800} + 30'500ms);
  CHECK(value_of<microseconds>("-PT0.000001S") == -1us);
  CHECK(value_of<nanoseconds>("-PT9223372036.854775808S") == nanoseconds::min());
  CHECK_THROWS_AS(value_of<nanoseconds>("PT9223372036.854775808S"), std::out_of_range);
  CHECK_THROWS_AS(value_of<seconds>("PT18446744073709551616S"), std::out_of_range);
  CHECK_THROWS_AS(value_of<duration<unsigned>>("-PT1S"), std::out_of_range);
  CHECK_THROWS_AS(value_of<seconds>("PT1.5S"), std::out_of_range);
  CHECK_THROWS_AS(value_of<nanoseconds>("PT0.0000000001S"), std::out_of_range);
  CHECK_THROWS_AS(value_of<minutes>("PT90S"), std::out_of_range);
  CHECK_THROWS_AS(value_of<seconds>("P1M"), std::out_of_range);
  CHECK_THROWS_AS(value_of<months>("P1Y2D"), std::out_of_range);
}

TEST_CASE("a value that its format cannot say is refused") {
  CHECK_THROWS_AS(text_of(2027y / 2 / 29), std::out_of_range);
  CHECK_THROWS_AS(text_of(year{10'000} / 1 / 1), std::out_of_range);
  CHECK_THROWS_AS(text_of(sys_seconds::max()), std::out_of_range);
  CHECK_THROWS_AS(text_of(sys_time<nanoseconds>::min()), std::out_of_range);
  CHECK_THROWS_AS(text_of(sys_time<hours>::max()), std::out_of_range);
  CHECK_THROWS_AS(text_of(hh_mm_ss{24h}), std::out_of_range);
  CHECK_THROWS_AS(text_of(-1s), std::out_of_range);
  CHECK_THROWS_AS(text_of(seconds::max()), std::out_of_range);
}

template <class T>
void check_round_trip(const std::string& text) {
  CAPTURE(text);
  const auto language = language_of<T>();
  REQUIRE(language->matches(text));
  const std::string again = text_of(value_of<T>(text));
  CAPTURE(again);
  REQUIRE(language->matches(again));
  REQUIRE(text_of(value_of<T>(again)) == again);
}

TEST_CASE("an offset may carry a time point past the last year") {
  check_round_trip<sys_seconds>("9999-12-31T23:59:59-23:59");
  check_round_trip<sys_seconds>("0000-01-01T00:00:00+23:59");
  check_round_trip<sys_time<hours>>("0000-01-01T00:00:00+22:59");
  check_round_trip<sys_time<nanoseconds>>("2261-12-31T23:59:59.999999999-23:59");
  check_round_trip<sys_time<nanoseconds>>("1678-01-01T00:00:00+23:59");
  CHECK_FALSE(language_of<sys_time<nanoseconds>>()->matches("2262-06-01T00:00:00Z"));
}

using short_seconds = duration<std::int16_t>;
using unsigned_milliseconds = duration<std::uint32_t, std::milli>;

TEMPLATE_TEST_CASE("whatever a rule admits fits the type and can be written back", "[reflect]",
                   year_month_day, sys_seconds, sys_time<nanoseconds>, hh_mm_ss<milliseconds>, nanoseconds,
                   seconds, hours, days, weeks, months, years, short_seconds, unsigned_milliseconds) {
  std::mt19937 random{1};
  const auto language = language_of<TestType>();
  for (int i = 0; i != 100; ++i) check_round_trip<TestType>(random_text(*language, random, 60));
}

}  // namespace strictly::test::chrono_text
