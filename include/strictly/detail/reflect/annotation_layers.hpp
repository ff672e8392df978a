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

namespace strictly::detail {

constexpr void narrow_counts(std::uint32_t& least, std::uint32_t& most, const annotation& given) {
  if (given.min_count > least) least = given.min_count;
  if (given.max_count < most) most = given.max_count;
}

// Each `narrow` adds what one annotation says to a rule that others may have begun.
constexpr type_fault narrow(shape_node& array, const annotation& given) {
  narrow_counts(array.min_count, array.max_count, given);
  return type_fault::ok;
}

constexpr bool state_once(std::string_view& stated, std::string_view given) {
  if (stated.empty()) stated = given;
  return given.empty() || stated == given;
}

constexpr type_fault narrow(string_rule& rule, const annotation& given) {
  narrow_counts(rule.min_length, rule.max_length, given);
  const bool agrees = state_once(rule.pattern, given.pattern) && state_once(rule.format, given.format);
  return agrees ? type_fault::ok : type_fault::stated_twice;
}

// By its exponent, because GCC orders no NaN in a constant expression.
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

constexpr type_fault narrow(number_rule& rule, const annotation& given) {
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

// The annotations that apply to one value, nearest first: its member's, a base's, its wire type's.
using layer_range = index_range;

class annotation_layers {
 public:
  [[nodiscard]] constexpr std::uint32_t size() const { return layers_.size(); }
  constexpr void add(const annotation& given) { layers_.add(&given); }
  [[nodiscard]] constexpr layer_range since(std::uint32_t first) const {
    return {first, layers_.size() - first};
  }

  // The options for the elements of what `layers` apply to.
  constexpr layer_range items_in(layer_range layers) {
    const std::uint32_t first = layers_.size();
    for (std::uint32_t i = layers.first; i != layers.end(); ++i) {
      if (layers_[i]->has_items) layers_.add(layers_[i] + 1);
    }
    return since(first);
  }

  constexpr layer_range with_layer(layer_range layers, const annotation& last) {
    const std::uint32_t first = layers_.size();
    for (std::uint32_t i = layers.first; i != layers.end(); ++i) layers_.add(layers_[i]);
    layers_.add(&last);
    return since(first);
  }

  // A member's own description stands on its edge.
  [[nodiscard]] constexpr std::string_view description_in(layer_range layers) const {
    for (std::uint32_t i = layers.first; i != layers.end(); ++i) {
      if (layers_[i]->role != annotation_role::member && !layers_[i]->description.empty()) {
        return layers_[i]->description;
      }
    }
    return {};
  }

  [[nodiscard]] constexpr bool constrain(layer_range layers) const {
    for (std::uint32_t i = layers.first; i != layers.end(); ++i) {
      if (layers_[i]->constrains) return true;
    }
    return false;
  }

  template <class Rule>
  constexpr type_fault narrow_by(Rule& rule, layer_range layers) const {
    for (std::uint32_t i = layers.first; i != layers.end(); ++i) {
      const type_fault fault = layers_[i]->constrains ? narrow(rule, *layers_[i]) : type_fault::ok;
      if (fault != type_fault::ok) return fault;
    }
    return type_fault::ok;
  }

 private:
  table<const annotation*> layers_;
};

}  // namespace strictly::detail
