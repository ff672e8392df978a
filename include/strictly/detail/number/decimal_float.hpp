#pragma once

// Exact conversions between decimals and binary floating point. Those of <charconv> are not constexpr.

#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include <strictly/detail/number/decimal.hpp>

namespace strictly::detail {

// `significand` times two to the `exponent`.
[[nodiscard]] constexpr cut_decimal expand_binary(std::uint64_t significand, int exponent) {
  constexpr std::uint64_t base = 1'000'000'000;
  std::uint32_t limbs[88]{};  // the longest expansion, between two subnormal doubles, has 768 digits
  int count = 0;
  std::uint64_t carry = significand;
  // Halving is multiplying by five and moving the point.
  for (int left = exponent < 0 ? -exponent : exponent;;) {
    for (; carry != 0; carry /= base) limbs[count++] = static_cast<std::uint32_t>(carry % base);
    if (left == 0) break;
    std::uint64_t factor = 1;
    for (; left != 0 && factor < base; --left) factor *= exponent < 0 ? 5U : 2U;
    for (int i = 0; i != count; ++i, carry /= base) {
      carry += limbs[i] * factor;
      limbs[i] = static_cast<std::uint32_t>(carry % base);
    }
  }
  cut_decimal result;
  decimal& head = result.head;
  head.exponent = 9 * count + (exponent < 0 ? exponent : 0);
  while (count != 0 && !result.inexact) {
    std::uint32_t limb = limbs[--count];
    for (std::uint32_t unit = base / 10; unit != 0 && head.size != decimal::max_digits; unit /= 10) {
      if (head.size == 0 && limb < unit) {
        --head.exponent;
      } else {
        head.digits[head.size++] = static_cast<char>('0' + limb / unit);
        limb %= unit;
      }
    }
    result.inexact = limb != 0;
  }
  head.trim();
  return result;
}

// An IEEE 754 format. Its values from zero up are named by their bits, which count them in order.
struct float_format {
  int fraction_bits;
  int least_exponent;  // the smallest value above zero is two to this power
  std::uint64_t greatest;
  int safe_digits;
  int safe_exponent;

  // Whether `value` is sure to be the shortest decimal of the float nearest to it.
  [[nodiscard]] constexpr bool round_trips(const decimal& value) const {
    return value.size <= safe_digits && value.exponent <= safe_exponent && value.exponent > -safe_exponent;
  }

  // The value of `bits`, and `halves` halves of the gap to the next one.
  [[nodiscard]] constexpr cut_decimal expand(std::uint64_t bits, unsigned halves) const {
    const std::uint64_t biased = bits >> fraction_bits;
    const std::uint64_t shift = biased == 0 ? 0 : biased - 1;
    return expand_binary(2 * (bits - (shift << fraction_bits)) + halves,
                         least_exponent + static_cast<int>(shift) - 1);
  }

  // The shortest decimal that reads back as `bits`, and the nearest of those.
  [[nodiscard]] constexpr decimal shortest(std::uint64_t bits) const {
    if (bits == 0) return {};
    const cut_decimal low = expand(bits - 1, 1);
    const cut_decimal exact = expand(bits, 0);
    const cut_decimal high = expand(bits, 1);
    const int tie = bits % 2 == 0 ? 1 : 0;  // a midpoint rounds to the even side
    std::uint64_t leading = 0;
    for (int size = 1;; ++size) {
      leading = leading * 10 + static_cast<std::uint64_t>(exact.head.digit(size - 1));
      const int unit = exact.head.exponent - size;
      const decimal down = to_decimal(leading, unit);
      const decimal up = to_decimal(leading + 1, unit);
      const bool down_fits = compare(low, down) < tie;
      const bool up_fits = compare(high, up) > -tie;
      if (down_fits && up_fits) {
        const int side = compare(exact, to_decimal(leading * 10 + 5, unit - 1));
        return side < 0 || (side == 0 && leading % 2 == 0) ? down : up;
      }
      if (down_fits || up_fits) return down_fits ? down : up;
    }
  }

  // The greatest float whose shortest decimal is below `limit`, or equal to it if `or_equal`. `limit` is
  // above zero.
  [[nodiscard]] constexpr std::uint64_t last_below(const decimal& limit, bool or_equal) const {
    std::uint64_t bits = estimate_from_below(limit);
    if (bits != 0) --bits;
    while (bits != greatest && compare(shortest(bits + 1), limit) < (or_equal ? 1 : 0)) ++bits;
    return bits;
  }

 private:
  // Short by a few floats at most.
  [[nodiscard]] constexpr std::uint64_t estimate_from_below(const decimal& value) const {
    std::uint64_t significand = 0;
    for (int i = 0; i != 19; ++i) significand = significand * 10 + static_cast<std::uint64_t>(value.digit(i));
    int fives = value.exponent - 19;
    int twos = fives;
    for (;;) {
      const int spare = std::countl_zero(significand);
      significand <<= spare;
      twos -= spare;
      if (fives == 0) break;
      significand = fives > 0 ? significand / 8 * 5 + significand % 8 * 5 / 8
                              : significand / 5 * 4 + significand % 5 * 4 / 5;
      twos += fives > 0 ? 3 : -2;
      fives += fives > 0 ? -1 : 1;
    }
    const int shift = twos + 63 - fraction_bits - least_exponent;
    if (shift < 0) return least_exponent - twos < 64 ? significand >> (least_exponent - twos) : 0;
    if (static_cast<std::uint64_t>(shift) >= greatest >> fraction_bits) return greatest;
    return (static_cast<std::uint64_t>(shift) << fraction_bits) + (significand >> (63 - fraction_bits));
  }
};

inline constexpr float_format binary32{23, -149, 0x7F7F'FFFF, 6, 37};
inline constexpr float_format binary64{52, -1074, 0x7FEF'FFFF'FFFF'FFFF, 15, 307};

template <class T>
concept binary_float = std::same_as<T, float> || std::same_as<T, double>;

// The shortest decimal that reads back as `value`, which is finite.
template <binary_float Float>
[[nodiscard]] constexpr decimal to_decimal(Float value) {
  constexpr bool is_double = std::same_as<Float, double>;
  const Float magnitude = value < 0 ? -value : value;
  // Most bounds are small whole numbers, which need none of the compiler's limited evaluation steps.
  if (magnitude < 1'000'000 && static_cast<Float>(static_cast<int>(value)) == value) {
    return to_decimal(static_cast<int>(value));
  }
  const auto bits = std::bit_cast<std::conditional_t<is_double, std::uint64_t, std::uint32_t>>(magnitude);
  const decimal result = (is_double ? binary64 : binary32).shortest(bits);
  return value < 0 ? -result : result;
}

}  // namespace strictly::detail
