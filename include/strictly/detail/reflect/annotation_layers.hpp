#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#include <strictly/annotate.hpp>
#include <strictly/detail/number/decimal_float.hpp>
#include <strictly/detail/number/number_rule.hpp>
#include <strictly/detail/reflect/type_problem.hpp>
#include <strictly/detail/regex/string_rule.hpp>
#include <strictly/detail/shape/shape.hpp>

// How several annotations of one value combine into one rule.

namespace strictly::detail {

// The annotations that apply to one value, the most general first: that of its type, then a base class's for
// the member, then the derived class's. Constraints add up, and a later description replaces an earlier one.
using annotation_layers = table<const annotation*>;

// The options that `layers` give for elements, with `.items`.
constexpr annotation_layers items_in(const annotation_layers& layers) {
  annotation_layers items;
  for (const annotation* given : layers) {
    if (given->has_items) items.add(given + 1);
  }
  return items;
}

constexpr annotation_layers on_top_of(const annotation& general, const annotation_layers& layers) {
  annotation_layers all;
  all.add(&general);
  all.append(layers.data(), layers.size());
  return all;
}

// The description of the value's node. That of a member is left out, because it stands on the member's edge.
constexpr std::string_view description_in(const annotation_layers& layers) {
  std::string_view description;
  for (const annotation* given : layers) {
    if (given->role != annotation_role::member && !given->description.empty())
      description = given->description;
  }
  return description;
}

constexpr bool has_constraints(const annotation_layers& layers) {
  for (const annotation* given : layers) {
    if (given->constrains) return true;
  }
  return false;
}

constexpr void narrow_counts(std::uint32_t& least, std::uint32_t& most, const annotation& given) {
  if (given.min_count > least) least = given.min_count;
  if (given.max_count < most) most = given.max_count;
}

// Each `narrow` adds what one annotation says to a rule that others may have begun, and returns a
// `type_fault`.
constexpr std::string_view narrow(shape_node& array, const annotation& given) {
  narrow_counts(array.min_count, array.max_count, given);
  return type_fault::ok;
}

// Two patterns or two formats cannot be joined, so a second one must repeat the first.
constexpr bool state_once(std::string_view& stated, std::string_view given) {
  if (stated.empty()) stated = given;
  return given.empty() || stated == given;
}

constexpr std::string_view narrow(string_rule& rule, const annotation& given) {
  narrow_counts(rule.min_length, rule.max_length, given);
  if (!given.also_parsed.empty()) rule.also_parsed = given.also_parsed;
  const bool agrees = state_once(rule.pattern, given.pattern) && state_once(rule.format, given.format);
  return agrees ? type_fault::ok : type_fault::stated_twice;
}

// This reads the exponent's bits, because GCC refuses to compare a NaN with `<` in a constant expression.
constexpr bool is_finite(const number_option& option) {
  return (std::bit_cast<std::uint64_t>(option.real_value) >> 52 & 0x7FF) != 0x7FF;
}

constexpr number_bound to_bound(const number_option& option, bound_kind kind) {
  switch (option.written) {
    case number_option::form::signed_integer: return {kind, to_decimal(option.signed_value)};
    case number_option::form::unsigned_integer: return {kind, to_decimal(option.unsigned_value)};
    case number_option::form::single: return {kind, to_decimal(static_cast<float>(option.real_value))};
    case number_option::form::real: return {kind, to_decimal(option.real_value)};
    default: return {};
  }
}

constexpr std::string_view narrow(number_rule& rule, const annotation& given) {
  if (!is_finite(given.minimum) || !is_finite(given.exclusive_minimum) || !is_finite(given.maximum) ||
      !is_finite(given.exclusive_maximum) || !is_finite(given.multiple_of)) {
    return type_fault::not_finite;
  }
  const number_bound step = to_bound(given.multiple_of, bound_kind::inclusive);
  if (step.kind != bound_kind::absent && !is_valid_step(step.value)) return type_fault::bad_step;
  const std::optional<number_rule> both = intersect(
      rule,
      {.minimum = tighter(to_bound(given.minimum, bound_kind::inclusive),
                          to_bound(given.exclusive_minimum, bound_kind::exclusive), bound_side::minimum),
       .maximum = tighter(to_bound(given.maximum, bound_kind::inclusive),
                          to_bound(given.exclusive_maximum, bound_kind::exclusive), bound_side::maximum),
       .multiple_of = step.value});
  if (!both) return type_fault::bad_step;
  rule = *both;
  return type_fault::ok;
}

template <class Rule>
constexpr std::string_view narrow_by_all(Rule& rule, const annotation_layers& layers) {
  for (const annotation* given : layers) {
    if (const std::string_view fault = narrow(rule, *given); !fault.empty()) return fault;
  }
  return type_fault::ok;
}

}  // namespace strictly::detail
