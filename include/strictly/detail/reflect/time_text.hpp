#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include <strictly/detail/core/static_text.hpp>

// Dates and times in the spelling of RFC 3339. The readers need text that is valid in its format.

namespace strictly::detail {

inline constexpr std::int64_t nanoseconds_per_second = 1'000'000'000;
inline constexpr std::int64_t seconds_per_day = 86'400;

// A time since 1970 or since midnight, in UTC.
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
  append_unsigned(out.append("."), nanoseconds, width);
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

// Appends `before`, and then the value with leading zeros up to `width` digits.
inline void append_field(std::string& out, std::string_view before, std::int64_t value,
                         std::uint32_t width = 2) {
  append_unsigned(out.append(before), static_cast<std::uint64_t>(value), width);
}

inline std::string date_text(std::chrono::year_month_day date) {
  const int year = static_cast<int>(date.year());
  if (!date.ok() || year < 0 || year > 9999)
    throw_unwritable("a date that is not real or not in 0000 to 9999");
  std::string text;
  append_field(text, "", year, 4);
  append_field(text, "-", static_cast<unsigned>(date.month()));
  append_field(text, "-", static_cast<unsigned>(date.day()));
  return text;
}

inline std::string time_text(instant time, const char* zone = "Z") {
  if (time.seconds < 0 || time.seconds >= seconds_per_day) throw_unwritable("a time outside one day");
  std::string text;
  append_field(text, "", time.seconds / 3600);
  append_field(text, ":", time.seconds / 60 % 60);
  append_field(text, ":", time.seconds % 60);
  append_fraction(text, static_cast<std::uint64_t>(time.nanoseconds));
  return text.append(zone);
}

inline std::string date_time_text(instant time, year_range years) {
  constexpr std::int64_t widest_offset = seconds_per_day - 60;
  const std::int64_t first = seconds_before(std::chrono::year{years.first} / 1 / 1);
  const std::int64_t end = seconds_before(std::chrono::year{years.last + 1} / 1 / 1);
  if (time.seconds < first - widest_offset || time.seconds >= end + widest_offset) {
    throw_unwritable("a time point that far from the present");
  }
  // A text with an offset from UTC can name a time just outside the years. Writing that needs an offset too.
  const int side = time.seconds < first ? 1 : time.seconds >= end ? -1 : 0;
  const std::int64_t local = time.seconds + side * widest_offset;
  const std::int64_t of_day = (local - first) % seconds_per_day;
  const std::chrono::days day{static_cast<int>((local - of_day) / seconds_per_day)};
  const char* const zone = side == 0 ? "Z" : side > 0 ? "+23:59" : "-23:59";
  return date_text(std::chrono::sys_days{day}) + 'T' + time_text({of_day, time.nanoseconds}, zone);
}

}  // namespace strictly::detail
