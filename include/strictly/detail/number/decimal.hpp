#pragma once

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace strictly::detail {

// An exact decimal number: 0.DIGITS times ten to the `exponent`. Zero has no digits.
struct decimal {
  static constexpr int max_digits = 40;
  static constexpr int max_exponent = 900;  // either way, for a number that a schema states

  char digits[max_digits]{};  // '0' to '9', with no zero at either end
  int size = 0;
  int exponent = 0;
  bool negative = false;

  [[nodiscard]] constexpr bool is_zero() const { return size == 0; }
  [[nodiscard]] constexpr bool is_integer() const { return size <= exponent; }
  [[nodiscard]] constexpr int digit(int index) const { return index < size ? digits[index] - '0' : 0; }
  [[nodiscard]] constexpr std::string_view digit_text() const { return {digits, digits + size}; }

  // Restores the one form of each value, on which == relies.
  constexpr void trim() {
    while (size != 0 && digits[size - 1] == '0') digits[--size] = 0;
    if (size == 0) *this = {};
  }

  friend constexpr decimal operator-(decimal value) {
    value.negative = !value.negative && !value.is_zero();
    return value;
  }
  friend constexpr bool operator==(const decimal&, const decimal&) = default;
};

// A number of any length, cut to the digits that a decimal holds. It still compares exactly with a decimal.
struct cut_decimal {
  decimal head;
  bool inexact = false;  // a digit other than zero was cut off
};

// Negative, zero or positive, as `a` is less than, equal to or greater than `b`.
[[nodiscard]] constexpr int compare(const decimal& a, const decimal& b) {
  const int sign = a.negative ? -1 : 1;
  if (a.negative != b.negative) return sign;
  if (a.size == 0 || b.size == 0) return a.size - b.size;
  if (a.exponent != b.exponent) return a.exponent > b.exponent ? sign : -sign;
  for (int i = 0; i != a.size && i != b.size; ++i) {
    if (a.digits[i] != b.digits[i]) return sign * (a.digits[i] - b.digits[i]);
  }
  return sign * (a.size - b.size);
}

[[nodiscard]] constexpr int compare(const cut_decimal& a, const decimal& b) {
  const int order = compare(a.head, b);
  if (order != 0 || !a.inexact) return order;
  return b.negative ? -1 : 1;
}

// `value` times ten to the `exponent`.
template <std::integral Integer>
[[nodiscard]] constexpr decimal to_decimal(Integer value, int exponent = 0) {
  decimal result;
  auto rest = static_cast<std::uint64_t>(+value);
  if constexpr (std::signed_integral<Integer>) result.negative = value < 0;
  if (result.negative) rest = 0 - rest;
  result.size = static_cast<int>(std::to_chars(result.digits, result.digits + 20, rest).ptr - result.digits);
  result.exponent = result.size + exponent;
  result.trim();
  return result;
}

// The text of a JSON number, taken apart.
struct scanned_number {
  cut_decimal value;
  std::string_view digits;         // from the first to the last that is not zero; the point may be among them
  std::int64_t last_exponent = 0;  // the power of ten of the last of them
};

// Takes linear time. An exponent beyond a billion counts as a billion, which no rule can tell from it.
[[nodiscard]] constexpr std::optional<scanned_number> scan_number(std::string_view text) {
  const char* at = text.data();
  const char* const end = at + text.size();
  const auto skip = [&](char wanted) { return at != end && *at == wanted && (++at, true); };
  const auto skip_digits = [&] {
    const char* const from = at;
    while (at != end && *at >= '0' && *at <= '9') ++at;
    return at != from;
  };
  const bool negative = skip('-');
  const char* first = at;
  if (!skip('0') && !skip_digits()) return std::nullopt;
  const char* const point = at;
  if (skip('.') && !skip_digits()) return std::nullopt;
  const char* last = at;
  std::int64_t written = 0;
  if (skip('e') || skip('E')) {
    const bool downward = !skip('+') && skip('-');
    const char* digit = at;
    if (!skip_digits()) return std::nullopt;
    for (; digit != at && written < 1'000'000'000'000'000; ++digit) written = written * 10 + (*digit - '0');
    if (downward) written = -written;
  }
  if (at != end) return std::nullopt;

  scanned_number number;
  while (first != last && *first <= '0') ++first;  // the point sorts before the digits
  if (first == last) return number;
  while (last[-1] <= '0') --last;
  number.digits = {first, static_cast<std::size_t>(last - first)};
  number.last_exponent = written + (point - last) + (last > point ? 1 : 0);

  constexpr std::int64_t far = 1'000'000'000;
  const std::int64_t exponent = written + (point - first) + (first > point ? 1 : 0);
  decimal& head = number.value.head;
  head.negative = negative;
  head.exponent = static_cast<int>(std::clamp(exponent, -far, far));
  for (; first != last && head.size != decimal::max_digits; ++first) {
    if (first != point) head.digits[head.size++] = *first;
  }
  number.value.inexact = first != last;
  head.trim();
  return number;
}

// Empty if `text` is no JSON number, or is past `decimal::max_digits` or `decimal::max_exponent`.
[[nodiscard]] constexpr std::optional<decimal> parse_decimal(std::string_view text) {
  const auto number = scan_number(text);
  if (!number || number->value.inexact) return std::nullopt;
  const decimal& value = number->value.head;
  if (value.exponent > decimal::max_exponent || value.exponent < -decimal::max_exponent) return std::nullopt;
  return value;
}

// Writes `value` as a JSON number, with an exponent only where JavaScript would use one. `out` takes
// `append(const char*, size)`.
template <class Text>
constexpr void append_decimal(Text& out, const decimal& value) {
  const bool scientific = value.exponent > 21 || value.exponent < -5;
  const int point = scientific ? 1 : value.exponent;
  char text[decimal::max_digits + 10]{};
  std::uint32_t size = 0;
  if (value.negative) text[size++] = '-';
  for (int i = point > 0 ? 0 : point - 1; i < point || i < value.size; ++i) {
    if (i == point) text[size++] = '.';
    text[size++] = i >= 0 && i < value.size ? value.digits[i] : '0';
  }
  if (scientific) text[size++] = 'e';
  out.append(text, size);
  if (scientific) append_decimal(out, to_decimal(value.exponent - 1));
}

}  // namespace strictly::detail
