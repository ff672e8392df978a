#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include <strictly/detail/core/static_text.hpp>

// Dates and times in the spelling of RFC 3339. The readers take only text that its format has passed.

namespace strictly::detail {

inline constexpr std::int64_t nanoseconds_per_second = 1'000'000'000;
inline constexpr std::int64_t seconds_per_day = 86'400;

// Since 1970 or since midnight, in UTC.
struct instant {
  std::int64_t seconds = 0;
  std::int64_t nanoseconds = 0;
};

struct year_range {
  int first = 0;
  int last = 9999;
};

[[noreturn]] inline void throw_unwritable(const char* what) {
  throw std::out_of_range{std::string{"strictly: "}.append(what).append(" cannot be written in its format")};
}

// Reads the digits at `at` and moves past them.
constexpr std::uint64_t read_digits(std::string_view text, std::size_t& at) {
  std::uint64_t value = 0;
  for (; at < text.size() && text[at] >= '0' && text[at] <= '9'; ++at) {
    value = 10 * value + static_cast<std::uint64_t>(text[at] - '0');
  }
  return value;
}

// Reads a fraction, if one is at `at`, as nanoseconds. Further digits are dropped.
constexpr std::int64_t read_fraction(std::string_view text, std::size_t& at) {
  if (at >= text.size() || text[at] != '.') return 0;
  std::int64_t value = 0;
  std::int64_t weight = nanoseconds_per_second;
  for (++at; at < text.size() && text[at] >= '0' && text[at] <= '9'; ++at) {
    weight /= 10;
    value += weight * (text[at] - '0');
  }
  return value;
}

inline void append_fraction(std::string& out, std::uint64_t nanoseconds) {
  if (nanoseconds == 0) return;
  std::uint32_t width = 9;
  for (; nanoseconds % 10 == 0; nanoseconds /= 10) --width;
  append_literal(out, ".");
  append_unsigned(out, nanoseconds, width);
}

constexpr int read_field(std::string_view text, std::size_t at) {
  return static_cast<int>(read_digits(text, at));
}

constexpr std::chrono::year_month_day read_date(std::string_view text) {
  return std::chrono::year{read_field(text, 0)} / read_field(text, 5) / read_field(text, 8);
}

// The offset may take the result out of the day. The system clock has no leap second, so 60 reads as 59.
constexpr instant read_zoned_time(std::string_view text) {
  const int second = read_field(text, 6);
  std::size_t at = 8;
  instant time{3600 * read_field(text, 0) + 60 * read_field(text, 3) + (second == 60 ? 59 : second),
               read_fraction(text, at)};
  const int offset = 3600 * read_field(text, at + 1) + 60 * read_field(text, at + 4);
  time.seconds += text[at] == '-' ? offset : -offset;
  return time;
}

constexpr instant read_time(std::string_view text) {
  const instant time = read_zoned_time(text);
  return {(time.seconds + seconds_per_day) % seconds_per_day, time.nanoseconds};
}

constexpr std::int64_t seconds_before(std::chrono::year_month_day date) {
  return seconds_per_day * std::chrono::sys_days{date}.time_since_epoch().count();
}

constexpr instant read_date_time(std::string_view text) {
  const instant time = read_zoned_time(text.substr(11));
  return {seconds_before(read_date(text)) + time.seconds, time.nanoseconds};
}

inline std::string date_text(std::chrono::year_month_day date) {
  const int year = static_cast<int>(date.year());
  if (!date.ok() || year < 0 || year > 9999)
    throw_unwritable("a date that is not real or not in 0000 to 9999");
  std::string text;
  append_unsigned(text, static_cast<std::uint64_t>(year), 4);
  append_literal(text, "-");
  append_unsigned(text, static_cast<unsigned>(date.month()), 2);
  append_literal(text, "-");
  append_unsigned(text, static_cast<unsigned>(date.day()), 2);
  return text;
}

inline std::string time_text(instant time, const char* zone = "Z") {
  if (time.seconds < 0 || time.seconds >= seconds_per_day) throw_unwritable("a time outside one day");
  const auto seconds = static_cast<std::uint64_t>(time.seconds);
  std::string text;
  append_unsigned(text, seconds / 3600, 2);
  append_literal(text, ":");
  append_unsigned(text, seconds / 60 % 60, 2);
  append_literal(text, ":");
  append_unsigned(text, seconds % 60, 2);
  append_fraction(text, static_cast<std::uint64_t>(time.nanoseconds));
  text.append(zone);
  return text;
}

inline std::string date_time_text(instant time, year_range years) {
  constexpr std::int64_t widest_offset = seconds_per_day - 60;
  const std::int64_t first = seconds_before(std::chrono::year{years.first} / 1 / 1);
  const std::int64_t end = seconds_before(std::chrono::year{years.last + 1} / 1 / 1);
  if (time.seconds < first - widest_offset || time.seconds >= end + widest_offset) {
    throw_unwritable("a time point that far from the present");
  }
  // An offset can carry a text that was read just out of the years, so one carries it back.
  const int side = time.seconds < first ? 1 : time.seconds >= end ? -1 : 0;
  const std::int64_t local = time.seconds + side * widest_offset;
  const std::int64_t of_day = (local - first) % seconds_per_day;
  const std::chrono::days day{static_cast<int>((local - of_day) / seconds_per_day)};
  std::string text = date_text(std::chrono::sys_days{day});
  append_literal(text, "T");
  text.append(time_text({of_day, time.nanoseconds}, side == 0 ? "Z" : side > 0 ? "+23:59" : "-23:59"));
  return text;
}

}  // namespace strictly::detail
