#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>

#include <strictly/detail/number/decimal.hpp>

namespace strictly::detail {

// With more digits, ten times a remainder plus a digit would not fit in 64 bits.
inline constexpr int max_step_digits = 18;
inline constexpr std::uint64_t max_modulus = 999'999'999'999'999'999;

// The remainder once `digit` is written after the digits that left `remainder`.
[[nodiscard]] constexpr std::uint64_t append_digit(std::uint64_t remainder, int digit,
                                                   std::uint64_t modulus) {
  return modulus == 1 ? 0 : (remainder * 10 + static_cast<std::uint64_t>(digit)) % modulus;
}

// Whether `value` can be a rule's `multiple_of`.
[[nodiscard]] constexpr bool is_valid_step(const decimal& value) {
  return !value.is_zero() && !value.negative && value.size <= max_step_digits;
}

// A `multipleOf`: `factor` times ten to the `exponent`. Ten does not divide the factor.
struct number_step {
  static constexpr int no_unit = 1 << 20;  // above any unit that a number has

  std::uint64_t factor = 0;  // zero when absent
  int exponent = 0;

  constexpr number_step() = default;
  constexpr explicit number_step(const decimal& value) : exponent(value.exponent - value.size) {
    for (int i = 0; i != value.size; ++i) factor = factor * 10 + static_cast<std::uint64_t>(value.digit(i));
  }

  [[nodiscard]] constexpr decimal value() const { return to_decimal(factor, exponent); }

  // K times ten to the `unit` is a multiple of the step exactly when this divides K. `unit >= exponent`.
  [[nodiscard]] constexpr std::uint64_t factor_at(std::int64_t unit) const {
    std::uint64_t rest = factor;
    for (std::int64_t tens = unit - exponent; tens != 0 && rest % 2 == 0; --tens) rest /= 2;
    for (std::int64_t tens = unit - exponent; tens != 0 && rest % 5 == 0; --tens) rest /= 5;
    return rest;
  }

  // Whether K times ten to the `unit` is a multiple, where K does not end in zero and leaves `remainder`
  // when divided by `factor`, or by a multiple of it.
  [[nodiscard]] constexpr bool divides(std::uint64_t remainder, std::int64_t unit) const {
    return unit >= exponent && (remainder == 0 || remainder % factor_at(unit) == 0);
  }

  [[nodiscard]] constexpr bool divides(const number_step& other) const {
    return divides(other.factor, other.exponent);
  }

  [[nodiscard]] constexpr bool divides(const scanned_number& number) const {
    std::uint64_t remainder = 0;
    for (const char digit : number.digits) {
      if (digit != '.') remainder = append_digit(remainder, digit - '0', factor);
    }
    return number.digits.empty() || divides(remainder, number.last_exponent);
  }

  // The least unit for which `divides(remainder, unit)` holds, or `no_unit`.
  [[nodiscard]] constexpr int first_unit(std::uint64_t remainder) const {
    int unit = exponent;
    for (std::uint64_t missing = factor / std::gcd(factor, remainder); missing != 1; ++unit) {
      // A ten supplies only a two or a five, and the factor does not have both.
      if (missing % 2 != 0 && missing % 5 != 0) return no_unit;
      missing = missing % 2 == 0 ? missing / 2 : missing / 5;
    }
    return unit;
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
