#pragma once

// Checks and converts a number in any valid JSON spelling.

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include <strictly/detail/core/build_mode.hpp>
#include <strictly/detail/number/number_rule.hpp>

namespace strictly::detail {

enum class number_fault : std::uint8_t {
  none,
  malformed,
  not_integer,
  below_minimum,
  above_maximum,
  not_multiple,
  excluded_multiple,
  out_of_range,          // of the C++ type
  rounds_out_of_bounds,  // the text is within the bounds, and the float or double that it gives is not
};

// `bits` receives the two's complement.
[[nodiscard]] number_fault read_integer(const number_rule& rule, std::string_view text,
                                        number_storage storage, std::uint64_t& bits);

// These store the number that `text` spells, which a JSON parser has delimited. On a fault `out` is
// unchanged. Bounds hold for a stored float or double too, unless the rule names no storage.
[[nodiscard]] number_fault read_number(const number_rule& rule, std::string_view text, float& out);
[[nodiscard]] number_fault read_number(const number_rule& rule, std::string_view text, double& out);

template <std::integral T>
[[nodiscard]] number_fault read_number(const number_rule& rule, std::string_view text, T& out) {
  std::uint64_t bits = 0;
  const number_fault fault = read_integer(rule, text, storage_of<T>, bits);
  if (fault == number_fault::none) out = static_cast<T>(bits);
  return fault;
}

// Whether `text` is a JSON number that fits the rule and its storage.
[[nodiscard]] number_fault check_number(const number_rule& rule, std::string_view text);

// The cause as the end of a sentence about the number, such as "must be at most 100".
[[nodiscard]] std::string describe(number_fault fault, const number_rule& rule);

}  // namespace strictly::detail

#ifndef STRICTLY_SEPARATE_COMPILATION
#include <strictly/detail/number/number_reader.ipp>
#endif
