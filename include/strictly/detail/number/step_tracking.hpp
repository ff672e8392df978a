#pragma once

// What a range's step and its excluded steps ask of the digits of a cursor, whatever the range's ends. Here a
// number is "in step" if it is a multiple of the one and of none of the others. The range must have a step,
// and the cursor a digit that is not zero.

#include <algorithm>
#include <bit>
#include <cstdint>

#include <strictly/detail/core/inlining.hpp>
#include <strictly/detail/number/number_cursor.hpp>
#include <strictly/detail/number/number_range.hpp>
#include <strictly/detail/number/number_step.hpp>

namespace strictly::detail {

// Empty if `first` is above `last`.
struct decade_range {
  int first;
  int last;
};

// The remainder of the cursor's digits, with their trailing zeros and `zeros` more.
[[nodiscard]] constexpr std::uint64_t padded_remainder(const number_range& range, const number_cursor& cursor,
                                                       int zeros) {
  std::uint64_t remainder = cursor.remainder;
  for (zeros += cursor.trailing_zeros; zeros != 0; --zeros)
    remainder = append_digit(remainder, 0, range.modulus);
  return remainder;
}

// Brings the cursor's remainder and trailing zeros up to date with one more digit.
constexpr void track_digit(const number_range& range, number_cursor& cursor, int digit) {
  if (digit == 0) {
    ++cursor.trailing_zeros;
    return;
  }
  cursor.remainder = append_digit(padded_remainder(range, cursor, 0), digit, range.modulus);
  cursor.trailing_zeros = 0;
}

// Whether the digits, with no more of them, are in step in `decade`.
[[nodiscard]] constexpr bool is_in_step(const number_range& range, const number_cursor& cursor, int decade) {
  const int unit = decade - cursor.digits + cursor.trailing_zeros;
  return range.step.divides(cursor.remainder, unit) &&
         (range.excluded.empty() || !range.excluded.excludes(cursor.remainder, unit));
}

// The decades in which `is_in_step` holds. They have no gaps, since ten times a multiple is a multiple.
[[nodiscard]] constexpr decade_range decades_in_step(const number_range& range, const number_cursor& cursor) {
  const int length = cursor.digits - cursor.trailing_zeros;
  int excluded_from = number_step::no_unit;
  for (const number_step& step : range.excluded) {
    excluded_from = std::min(excluded_from, step.first_unit(cursor.remainder));
  }
  return {range.step.first_unit(cursor.remainder) + length, excluded_from - 1 + length};
}

// The least number that `free_digits` more digits can spell so that `stride` divides all the digits.
[[nodiscard]] constexpr std::uint64_t least_ending(const number_range& range, const number_cursor& cursor,
                                                   int free_digits, std::uint64_t stride) {
  return (stride - padded_remainder(range, cursor, free_digits) % stride) % stride;
}

// Whether `free_digits` more digits, the last of them worth ten to the `unit`, can be in step.
[[nodiscard]] STRICTLY_NOINLINE constexpr bool can_avoid_excluded(const number_range& range,
                                                                  const number_cursor& cursor,
                                                                  int free_digits, int unit) {
  if (range.excluded.excludes_all(range.step, unit)) return false;
  std::uint64_t choices = 1;
  for (int i = 0; i != free_digits; ++i) {
    choices *= 10;
    // Among so many, some multiple of the step gains none of the primes that an excluded step needs.
    if (choices >= 10 * range.modulus) return true;
  }
  const std::uint64_t stride = range.step.factor_at(unit);
  for (std::uint64_t ending = least_ending(range, cursor, free_digits, stride); ending < choices;
       ending += stride) {
    number_cursor ended = cursor;
    for (std::uint64_t place = choices / 10; place != 0; place /= 10) {
      track_digit(range, ended, static_cast<int>(ending / place % 10));
    }
    if (!range.excluded.excludes(ended.remainder, unit + ended.trailing_zeros)) return true;
  }
  return false;
}

// Whether the digits can grow to at most `total` and be in step in `decade`.
[[nodiscard]] constexpr bool can_get_in_step(const number_range& range, const number_cursor& cursor,
                                             int decade, int total) {
  const int free_digits = std::min(total, decade - range.step.exponent) - cursor.digits;
  if (free_digits <= 0) return is_in_step(range, cursor, decade);
  const int unit = decade - cursor.digits - free_digits;
  if (!range.excluded.empty()) return can_avoid_excluded(range, cursor, free_digits, unit);
  if (cursor.remainder == 0) return true;
  std::uint64_t choices = 1;
  for (int i = 0; i != free_digits; ++i) {
    choices *= 10;
    if (choices >= range.step.factor) return true;
  }
  return least_ending(range, cursor, free_digits, range.step.factor_at(unit)) < choices;
}

// The few of `decades` that are worth a try: digits that are valid in any of them are valid in one of these.
// They are two or more, as an end of the range may cut the outermost. The range need not have a step.
[[nodiscard]] constexpr decade_range easiest_decades(const number_range& range, decade_range decades) {
  // Ten times a multiple is a multiple, so a step favours high decades, and an excluded step low ones.
  if (range.excluded.empty()) return {std::max(decades.first, decades.last - 1), decades.last};
  // Tens help the step only until all digits are above its last, and its twos and fives are used up.
  const int last_helpful = range.step.exponent + range.digit_cap + std::bit_width(range.step.factor);
  return {decades.first, std::min(decades.last, std::max(decades.first + 1, last_helpful))};
}

}  // namespace strictly::detail
