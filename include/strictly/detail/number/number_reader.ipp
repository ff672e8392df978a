#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>

#include <strictly/detail/number/decimal.hpp>
#include <strictly/detail/number/decimal_float.hpp>
#include <strictly/detail/number/excluded_steps.hpp>
#include <strictly/detail/number/number_reader.hpp>
#include <strictly/detail/number/number_step.hpp>

namespace strictly::detail {

[[nodiscard]] constexpr number_fault check_bounds(const number_rule& rule, const cut_decimal& value) {
  if (!is_within(value, rule.minimum, bound_side::minimum)) return number_fault::below_minimum;
  if (!is_within(value, rule.maximum, bound_side::maximum)) return number_fault::above_maximum;
  return number_fault::none;
}

// What JSON Schema asks of the text, whatever the storage.
[[nodiscard]] constexpr number_fault check_text(const number_rule& rule, const scanned_number& number) {
  if (rule.is_integer() && number.last_exponent < 0) return number_fault::not_integer;
  if (const auto fault = check_bounds(rule, number.value); fault != number_fault::none) return fault;
  if (!rule.multiple_of.is_zero() && !number_step{rule.multiple_of}.divides(number)) {
    return number_fault::not_multiple;
  }
  return rule.excluded.excludes(number) ? number_fault::excluded_multiple : number_fault::none;
}

// Most numbers are plain, and `from_chars` is all that they need.
template <class T>
bool read_plain(std::string_view text, T& out) {
  const char* const end = text.data() + text.size();
  const auto [stop, status] = std::from_chars(text.data(), end, out);
  return status == std::errc{} && stop == end;
}

STRICTLY_DECL number_fault read_integer(const number_rule& rule, std::string_view text,
                                        number_storage storage, std::uint64_t& bits) {
  const bool is_negative = text.starts_with('-');
  const std::uint64_t greatest = greatest_magnitude(storage, is_negative);
  std::uint64_t magnitude = 0;
  if (rule.has_constraints() || !read_plain(text.substr(is_negative ? 1 : 0), magnitude) ||
      magnitude > greatest) {
    const auto number = scan_number(text);
    if (!number) return number_fault::malformed;
    if (number->last_exponent < 0) return number_fault::not_integer;
    if (const auto fault = check_text(rule, *number); fault != number_fault::none) return fault;
    const decimal& value = number->value.head;
    magnitude = 0;
    for (int i = 0; i < value.exponent; ++i) {
      const auto digit = static_cast<std::uint64_t>(value.digit(i));
      if (digit > greatest || magnitude > (greatest - digit) / 10) return number_fault::out_of_range;
      magnitude = magnitude * 10 + digit;
    }
  }
  bits = is_negative ? 0 - magnitude : magnitude;
  return number_fault::none;
}

// A stored value counts as its shortest decimal, which is what `serialize` writes: 0.1f is at most 0.1.
template <binary_float Float>
[[nodiscard]] bool is_stored_within_bounds(const number_rule& rule, const cut_decimal& text, Float stored) {
  const float_format& format = *float_format_of(storage_of<Float>);
  const auto is_safe = [&](const number_bound& bound) {
    return bound.kind != bound_kind::exclusive && format.round_trips(bound.value);
  };
  if (is_safe(rule.minimum) && is_safe(rule.maximum)) return true;  // rounding keeps order
  if (!text.inexact && format.round_trips(text.head)) return true;
  char shortest[32];
  const char* end =
      std::to_chars(shortest, shortest + sizeof shortest, stored, std::chars_format::scientific).ptr;
  const auto number = scan_number({shortest, static_cast<std::size_t>(end - shortest)});
  return number && check_bounds(rule, number->value) == number_fault::none;
}

template <binary_float Float>
[[nodiscard]] number_fault read_any_float(const number_rule& rule, std::string_view text, Float& out) {
  const auto number = scan_number(text);
  if (!number) return number_fault::malformed;
  if (const auto fault = check_text(rule, *number); fault != number_fault::none) return fault;
  Float value = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), value).ec != std::errc{}) {
    if (number->value.head.exponent > 0) return number_fault::out_of_range;
    value =
        number->value.head.negative ? -Float{0} : Float{0};  // too small for the type: the nearest is zero
  }
  if (rule.storage != number_storage::any && !is_stored_within_bounds(rule, number->value, value)) {
    return number_fault::rounds_out_of_bounds;
  }
  out = value;
  return number_fault::none;
}

template <binary_float Float>
number_fault read_float(const number_rule& rule, std::string_view text, Float& out) {
  Float value = 0;
  if (rule.has_constraints() || rule.integer || !read_plain(text, value))
    return read_any_float(rule, text, out);
  out = value;
  return number_fault::none;
}

STRICTLY_DECL number_fault read_number(const number_rule& rule, std::string_view text, float& out) {
  return read_float(rule, text, out);
}

STRICTLY_DECL number_fault read_number(const number_rule& rule, std::string_view text, double& out) {
  return read_float(rule, text, out);
}

STRICTLY_DECL number_fault check_number(const number_rule& rule, std::string_view text) {
  if (std::uint64_t bits = 0; is_integer_storage(rule.storage))
    return read_integer(rule, text, rule.storage, bits);
  if (float value = 0; rule.storage == number_storage::float32) return read_any_float(rule, text, value);
  if (double value = 0; rule.storage == number_storage::float64) return read_any_float(rule, text, value);
  const auto number = scan_number(text);
  return number ? check_text(rule, *number) : number_fault::malformed;
}

// Names all the steps, so that a correction does not just move on to the next.
inline std::string describe_excluded(const excluded_steps& excluded) {
  std::string text;
  for (const number_step& step : excluded) {
    text += text.empty() ? "must not be " : " or ";
    if (step.value() == to_decimal(1)) {
      text += "an integer";
    } else {
      text += "a multiple of ";
      append_decimal(text, step.value());
    }
  }
  return text;
}

STRICTLY_DECL std::string describe(number_fault fault, const number_rule& rule) {
  constexpr const char* type_names[] = {"double",   "int8_t",   "int16_t",  "int32_t", "int64_t", "uint8_t",
                                        "uint16_t", "uint32_t", "uint64_t", "float",   "double"};
  const char* const type_name = type_names[static_cast<int>(rule.storage)];
  const auto with = [](std::string text, const decimal& value) {
    append_decimal(text, value);
    return text;
  };
  switch (fault) {
    case number_fault::none: break;
    case number_fault::malformed: return "is not a JSON number";
    case number_fault::not_integer: return "must be an integer";
    case number_fault::below_minimum:
      return with(rule.minimum.kind == bound_kind::inclusive ? "must be at least " : "must be greater than ",
                  rule.minimum.value);
    case number_fault::above_maximum:
      return with(rule.maximum.kind == bound_kind::inclusive ? "must be at most " : "must be less than ",
                  rule.maximum.value);
    case number_fault::not_multiple: return with("must be a multiple of ", rule.multiple_of);
    case number_fault::excluded_multiple: return describe_excluded(rule.excluded);
    case number_fault::out_of_range: return std::string{"is out of the range of "}.append(type_name);
    case number_fault::rounds_out_of_bounds:
      return std::string{"is outside its bounds once rounded to "}.append(type_name);
  }
  return {};
}

}  // namespace strictly::detail
