#pragma once

// Reduces a rule to the least and the greatest number that can be written for it on each side of zero.
// Exclusive bounds, the step, excluded steps, the digit cap and the storage's range and rounding all end
// here.

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <utility>

#include <strictly/detail/number/decimal.hpp>
#include <strictly/detail/number/decimal_float.hpp>
#include <strictly/detail/number/excluded_steps.hpp>
#include <strictly/detail/number/number_rule.hpp>
#include <strictly/detail/number/number_step.hpp>

namespace strictly::detail {

// Enough for any 64-bit integer or double, however it was printed.
inline constexpr int usual_digit_cap = 24;
inline constexpr int max_written_exponent = 999;

// A power of ten that no text of the mask reaches, and so divides them all.
inline constexpr decimal finest_step = to_decimal(1, -2 * max_written_exponent);

[[nodiscard]] constexpr number_step or_finest(const number_step& step) {
  return step.factor != 0 ? step : number_step{finest_step};
}

// Both ends are above zero, and valid under the rule.
struct magnitude_range {
  decimal least;
  decimal greatest;  // zero if the range is empty

  [[nodiscard]] constexpr bool empty() const { return greatest.is_zero(); }
  friend constexpr bool operator==(const magnitude_range&, const magnitude_range&) = default;
};

struct number_range {
  magnitude_range sides[2];  // positive, negative
  number_step step;          // never absent if steps are excluded
  excluded_steps excluded;
  std::uint64_t modulus = 1;  // a multiple of the factors of all those steps
  int digit_cap = 0;          // counted from the first digit that is not zero
  bool integer = false;
  bool has_zero = false;

  [[nodiscard]] constexpr bool empty() const { return !has_zero && sides[0].empty() && sides[1].empty(); }

  // Whether its numbers, zero aside, are all below 0.001 in size, or all too large for the cap on digits.
  [[nodiscard]] constexpr bool calls_for_exponent() const {
    bool are_tiny = !integer;
    bool are_huge = !integer;
    for (const magnitude_range& side : sides) {
      are_tiny = are_tiny && (side.empty() || side.greatest.exponent < -2);
      are_huge = are_huge && (side.empty() || side.least.exponent > digit_cap);
    }
    return are_tiny || are_huge;
  }

  friend constexpr bool operator==(const number_range&, const number_range&) = default;
};

// The first `size` digits of `value` as a whole number, plus `offset`, times ten to the `unit`. The sum is
// not negative.
[[nodiscard]] constexpr cut_decimal add_to_digits(const decimal& value, int size, std::int64_t offset,
                                                  int unit) {
  char reversed[decimal::max_digits + 1]{};
  int count = 0;
  for (std::int64_t carry = offset; count < size || carry > 0; ++count) {
    if (count < size) carry += value.digit(size - 1 - count);
    const std::int64_t digit = (carry % 10 + 10) % 10;
    reversed[count] = static_cast<char>('0' + digit);
    carry = (carry - digit) / 10;
  }
  while (count != 0 && reversed[count - 1] == '0') --count;
  cut_decimal sum;
  sum.head.exponent = count + unit;
  while (count != 0 && sum.head.size != decimal::max_digits)
    sum.head.digits[sum.head.size++] = reversed[--count];
  sum.inexact = count != 0 && reversed[0] != '0';
  sum.head.trim();
  return sum;
}

// The multiple of `step` with at most `digits` digits that is nearest to a positive bound and within it.
// Zero if there is none.
[[nodiscard]] constexpr decimal round_inward(const number_bound& bound, bound_side side, int digits,
                                             const number_step& step) {
  const decimal& value = bound.value;
  const bool upward = side == bound_side::minimum;
  const bool exclusive = bound.kind == bound_kind::exclusive;
  int unit = value.exponent - digits;
  if (!upward && exclusive && value.size == 1 && value.digit(0) == 1) --unit;  // 100 becomes 99.9
  if (step.factor != 0 && unit < step.exponent) unit = step.exponent;
  const int size = value.exponent - unit;
  const bool on_grid = value.size <= size;
  if (on_grid && !exclusive && step.factor <= 1) return value;

  std::int64_t offset = upward ? (exclusive || !on_grid ? 1 : 0) : (exclusive && on_grid ? -1 : 0);
  if (step.factor > 1) {
    std::uint64_t remainder = 0;
    for (int i = 0; i < size; ++i) remainder = append_digit(remainder, value.digit(i), step.factor);
    const auto factor = static_cast<std::int64_t>(step.factor_at(unit));
    const std::int64_t excess = (static_cast<std::int64_t>(remainder) + offset + factor) % factor;
    offset += upward ? (factor - excess) % factor : -excess;
  }
  const cut_decimal result = add_to_digits(value, size, offset, unit);
  if (!upward && step.factor > 1 && unit > step.exponent && result.head.exponent < unit + digits) {
    // The borrow removed a digit, and the decade below has a finer grid.
    return round_inward({bound_kind::exclusive, to_decimal(1, result.head.exponent)}, side, digits, step);
  }
  if (!result.inexact && result.head.size <= digits) return result.head;
  // The carry added a digit, and the next power of ten has a coarser grid.
  return round_inward({bound_kind::inclusive, to_decimal(1, value.exponent)}, side, digits, step);
}

// Moves both ends, which are multiples of the range's step, inward to numbers that it does not exclude.
[[nodiscard]] constexpr magnitude_range skip_excluded(magnitude_range ends, const number_range& range,
                                                      int digits) {
  if (ends.empty() || range.excluded.excludes_all(range.step, range.step.exponent)) return {};
  const auto past = [&](const decimal& value, bound_side side) {
    return round_inward({bound_kind::exclusive, value}, side, digits, range.step);
  };
  const auto is_excluded = [&](const decimal& value) {
    return range.excluded.excludes({{value}, value.digit_text(), value.exponent - value.size});
  };
  // High decades may hold nothing valid: with 24 digits, every number from 1e23 on is an integer.
  int decade = ends.greatest.exponent;
  while (range.excluded.excludes_all(range.step, decade - digits)) --decade;
  if (decade != ends.greatest.exponent) ends.greatest = past(to_decimal(1, decade), bound_side::maximum);

  // The step itself is not excluded, so the first loop stops there at the latest, and the second at
  // `greatest`.
  while (is_excluded(ends.greatest)) ends.greatest = past(ends.greatest, bound_side::maximum);
  if (compare(ends.least, ends.greatest) > 0) return {};
  while (is_excluded(ends.least)) ends.least = past(ends.least, bound_side::minimum);
  return ends;
}

// The bound on text that rounds to the float `bits` or lower (a maximum), or to a higher one (a minimum).
[[nodiscard]] constexpr number_bound rounding_edge(const float_format& format, std::uint64_t bits,
                                                   bound_side side) {
  const cut_decimal midpoint = format.expand(bits, 1);
  const bool rounds_down = midpoint.inexact || bits % 2 == 0;
  const bool included = rounds_down == (side == bound_side::maximum);
  return {included ? bound_kind::inclusive : bound_kind::exclusive, midpoint.head};
}

// Nearly every floating-point rule needs one of these edges, whose expansions are long.
[[nodiscard]] constexpr number_bound overflow_edge(const float_format& format) {
  constexpr number_bound single{bound_kind::exclusive, {{"340282356779733661637539395458142568448"}, 39, 39}};
  constexpr number_bound twice{bound_kind::inclusive, {{"179769313486231580793728971405303415079"}, 39, 309}};
  return format.greatest == binary32.greatest ? single : twice;
}

[[nodiscard]] constexpr number_bound underflow_edge(const float_format& format) {
  constexpr number_bound single{bound_kind::inclusive,
                                {{"700649232162408535461864791644958065641"}, 39, -45}};
  constexpr number_bound twice{bound_kind::inclusive,
                               {{"247032822920623272088284396434110686183"}, 39, -323}};
  return format.greatest == binary32.greatest ? single : twice;
}

// Narrows a bound on magnitudes to the text whose stored value is within it too.
[[nodiscard]] constexpr number_bound bound_as_stored(const number_bound& bound, bound_side side,
                                                     const float_format& format) {
  const bool inclusive = bound.kind == bound_kind::inclusive;
  if (bound.kind == bound_kind::absent || (inclusive && format.round_trips(bound.value))) return bound;
  if (bound.value.is_zero()) return underflow_edge(format);
  const std::uint64_t bits = format.last_below(bound.value, inclusive == (side == bound_side::maximum));
  return tighter(bound, rounding_edge(format, bits, side), side);
}

// `ceiling` holds where the storage sets no limit.
[[nodiscard]] constexpr magnitude_range magnitudes_of(const number_rule& rule, bool negative, int digits,
                                                      const number_step& step, const number_bound& ceiling) {
  number_bound low = negative ? number_bound{rule.maximum.kind, -rule.maximum.value} : rule.minimum;
  number_bound high = negative ? number_bound{rule.minimum.kind, -rule.minimum.value} : rule.maximum;
  if (is_within({}, low, bound_side::minimum)) low = {};
  if (is_integer_storage(rule.storage)) {
    high = tighter(high, {bound_kind::inclusive, to_decimal(greatest_magnitude(rule.storage, negative))},
                   bound_side::maximum);
  }
  high = tighter(high, ceiling, bound_side::maximum);
  if (high.value.negative || high.value.is_zero()) return {};
  if (rule.storage >= number_storage::float32) {
    const float_format& format = *float_format_of(rule.storage);
    low = bound_as_stored(low, bound_side::minimum, format);
    high = compare(high.value, overflow_edge(format).value) >= 0
               ? overflow_edge(format)
               : bound_as_stored(high, bound_side::maximum, format);
  }
  const decimal least = !low.value.is_zero() ? round_inward(low, bound_side::minimum, digits, step)
                        : step.factor != 0   ? step.value()
                                             : finest_step;
  const decimal greatest = round_inward(high, bound_side::maximum, digits, step);
  return compare(least, greatest) <= 0 ? magnitude_range{least, greatest} : magnitude_range{};
}

// With `widest`, numbers may be as long and as large as the rule needs, even past what a double holds.
[[nodiscard]] constexpr number_range range_of(const number_rule& rule, bool widest) {
  number_range range;
  range.integer = rule.is_integer();
  range.has_zero = rule.excluded.empty() && is_within({}, rule.minimum, bound_side::minimum) &&
                   is_within({}, rule.maximum, bound_side::maximum);
  range.step = rule.step();
  range.modulus = rule.excluded.modulus_with(range.step);

  int longest = usual_digit_cap;
  for (const decimal* stated : {&rule.minimum.value, &rule.maximum.value, &rule.multiple_of}) {
    longest = std::max(longest, range.integer ? stated->exponent : stated->size);
  }
  const int digits = widest || longest > decimal::max_digits ? decimal::max_digits : longest;
  range.digit_cap = widest && range.integer && longest >= digits ? longest + 1 : digits;
  const number_bound ceiling =
      range.integer ? number_bound{bound_kind::exclusive, to_decimal(1, range.digit_cap)}
      : widest      ? number_bound{bound_kind::exclusive, to_decimal(1, max_written_exponent)}
                    : overflow_edge(binary64);
  range.sides[0] = magnitudes_of(rule, false, digits, range.step, ceiling);
  range.sides[1] = magnitudes_of(rule, true, digits, range.step, ceiling);
  if (rule.excluded.empty()) return range;

  range.excluded = rule.excluded;
  range.step = or_finest(range.step);
  for (magnitude_range& side : range.sides) side = skip_excluded(side, range, digits);
  return range;
}

[[nodiscard]] constexpr number_range range_of(const number_rule& rule) {
  const number_range usual = range_of(rule, false);
  return usual.empty() ? range_of(rule, true) : usual;
}

// Whether some number of at most `decimal::max_digits` significant digits fits the rule and its storage.
[[nodiscard]] constexpr bool is_satisfiable(const number_rule& rule) {
  return !rule.has_constraints() || !range_of(rule).empty();
}

// Whether a rule that is not satisfiable may only be so because its excluded steps call for more digits, as
// for a number above 1e50 that is no integer.
[[nodiscard]] constexpr bool may_need_more_digits(number_rule rule) {
  if (rule.excluded.empty()) return false;
  const excluded_steps excluded = std::exchange(rule.excluded, {});
  const number_range range = range_of(rule, true);
  const number_step step = or_finest(range.step);
  return !excluded.excludes_all(step, step.exponent) &&
         std::any_of(range.sides, range.sides + 2, [&](const magnitude_range& side) {
           return side.least != side.greatest && side.greatest.exponent - decimal::max_digits > step.exponent;
         });
}

}  // namespace strictly::detail
