#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include <strictly/detail/reflect/duration_text.hpp>

// Reads more of ISO 8601 than a mask writes, since other programs, such as Pydantic, write more.

namespace strictly::detail {

// What `read_duration` understands: any units in order, with a sign and a fraction of a second.
inline constexpr std::string_view any_duration_pattern =
    R"(^-?P(?!$)(\d+Y)?(\d+M)?(\d+W)?(\d+D)?(T(?!$)(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?$)";

// Adds up the parts of a duration exactly, and throws `std::out_of_range` where that cannot be done.
class duration_sum {
 public:
  explicit duration_sum(const duration_form& form) : form_(form) {}

  void add_count(std::string_view digits, std::size_t unit) {
    std::uint64_t count = 0;
    for (const char digit : digits) count = times_plus(count, 10, static_cast<std::uint64_t>(digit - '0'));
    std::uint64_t seconds = duration_units[unit].seconds;
    if (unit < week_unit && count != 0 && !form_.counts_months()) {
      if (unit != 0) refuse("has months, which have no fixed length");
      seconds = 365 * duration_units[day_unit].seconds;  // as Pydantic means it
    }
    if (seconds % form_.numerator == 0) {
      ticks_ = times_plus(count, seconds / form_.numerator * form_.denominator, ticks_);
    } else {
      odd_seconds_ = times_plus(count, seconds, odd_seconds_);
    }
  }

  void add_fraction(std::string_view digits) {
    std::uint64_t weight = form_.denominator;
    for (const char digit : digits) {
      weight /= 10;
      if (weight == 0 && digit != '0') refuse(too_fine);
      ticks_ = times_plus(static_cast<std::uint64_t>(digit - '0'), weight, ticks_);
    }
  }

  // Modulo 2^64.
  [[nodiscard]] std::uint64_t ticks(bool negative) const {
    if (odd_seconds_ % form_.numerator != 0) refuse(too_fine);
    const std::uint64_t ticks = times_plus(odd_seconds_ / form_.numerator, 1, ticks_);
    if (ticks > (!negative ? form_.max_ticks : form_.is_signed ? form_.max_ticks + 1 : 0)) refuse(too_far);
    return negative ? 0 - ticks : ticks;
  }

 private:
  static constexpr const char* too_fine = "is not a whole number of its C++ type's ticks";
  static constexpr const char* too_far = "is outside the range of its C++ type";

  [[noreturn]] static void refuse(const char* why) {
    throw std::out_of_range{std::string{"this duration "}.append(why)};
  }

  static std::uint64_t times_plus(std::uint64_t count, std::uint64_t factor, std::uint64_t sum) {
    if (factor != 0 && count > (UINT64_MAX - sum) / factor) refuse(too_far);
    return count * factor + sum;
  }

  duration_form form_;
  std::uint64_t ticks_ = 0;
  std::uint64_t odd_seconds_ = 0;  // from units that are not whole ticks
};

// `text` matches `any_duration_pattern`. A text that matches the form's own pattern never throws.
inline std::uint64_t read_duration(std::string_view text, const duration_form& form) {
  duration_sum sum{form};
  std::size_t unit = 0;
  for (std::size_t at = text.find('P') + 1; at != text.size(); ++at) {
    if (text[at] == 'T') {
      unit = first_time_unit;
      continue;
    }
    const std::string_view number = text.substr(at, text.find_first_not_of(".0123456789", at) - at);
    at += number.size();
    while (duration_units[unit].letter != text[at]) ++unit;
    const std::size_t point = number.find('.');
    sum.add_count(number.substr(0, point), unit);
    if (point != std::string_view::npos) sum.add_fraction(number.substr(point + 1));
  }
  return sum.ticks(text.starts_with('-'));
}

}  // namespace strictly::detail
