#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>

#include <strictly/detail/number/decimal.hpp>

namespace strictly::detail {

// With more digits, ten times a remainder plus a digit would not fit in 64 bits.
inline constexpr int max_step_digits = 18;

// Whether `value` can be a rule's `multiple_of`.
[[nodiscard]] constexpr bool is_valid_step(const decimal& value) {
  return !value.is_zero() && !value.negative && value.size <= max_step_digits;
}

// A `multipleOf`: `factor` times ten to the `exponent`. Ten does not divide the factor.
struct number_step {
  std::uint64_t factor = 0;  // zero when absent
  int exponent = 0;

  constexpr number_step() = default;
  constexpr explicit number_step(const decimal& value) : exponent(value.exponent - value.size) {
    for (int i = 0; i != value.size; ++i) factor = factor * 10 + static_cast<std::uint64_t>(value.digit(i));
  }

  // K times ten to the `unit` is a multiple of the step exactly when this divides K. `unit >= exponent`.
  [[nodiscard]] constexpr std::uint64_t factor_at(std::int64_t unit) const {
    std::uint64_t rest = factor;
    for (std::int64_t tens = unit - exponent; tens != 0 && rest % 2 == 0; --tens) rest /= 2;
    for (std::int64_t tens = unit - exponent; tens != 0 && rest % 5 == 0; --tens) rest /= 5;
    return rest;
  }

  // Whether K times ten to the `unit` is a multiple, where K does not end in zero and leaves `remainder`
  // when divided by `factor`.
  [[nodiscard]] constexpr bool divides(std::uint64_t remainder, std::int64_t unit) const {
    return unit >= exponent && (remainder == 0 || remainder % factor_at(unit) == 0);
  }

  // The remainder once `digit` is written after the digits that left `remainder`.
  [[nodiscard]] constexpr std::uint64_t append(std::uint64_t remainder, int digit) const {
    return factor == 1 ? 0 : (remainder * 10 + static_cast<std::uint64_t>(digit)) % factor;
  }

  friend constexpr bool operator==(const number_step&, const number_step&) = default;
};

// The least common multiple of two steps, where zero stands for none. Empty if it is no valid step.
[[nodiscard]] constexpr std::optional<decimal> common_step(const decimal& a, const decimal& b) {
  if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
  const number_step first{a};
  const number_step second{b};
  const int unit = std::max(first.exponent, second.exponent);
  const std::uint64_t x = first.factor_at(unit);
  const std::uint64_t y = second.factor_at(unit);
  const std::uint64_t divisor = std::gcd(x, y);
  if (x / divisor > UINT64_MAX / y) return std::nullopt;
  const decimal result = to_decimal(x / divisor * y, unit);
  return is_valid_step(result) ? std::optional{result} : std::nullopt;
}

}  // namespace strictly::detail
