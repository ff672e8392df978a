#pragma once

// Prepares a type, its run-time choices or a grammar for the reader.

#include <memory>
#include <string_view>
#include <type_traits>

#include <strictly/detail/reflect/shape_of.hpp>
#include <strictly/engine/parse/lookahead.hpp>
#include <strictly/engine/parse/prepared_shape.hpp>
#include <strictly/typed/choices.hpp>

namespace strictly::detail {

// An optional is a choice too, but its first token always tells.
constexpr bool has_variant(const shape& value) {
  for (const shape_node& node : value.nodes) {
    if (node.kind != node_kind::choice) continue;
    if (node.edges.size != 2 || value.nodes[value.edges_of(node)[1].target].kind != node_kind::null)
      return true;
  }
  return false;
}

template <bool HasStringRule, bool HasVariant>
constexpr on_demand parts_for() {
  on_demand parts;
  if constexpr (HasStringRule) {
    parts.make_language = &make_string_language;
    parts.matches = [](const string_language& language, std::string_view text) {
      return language.matches(text);
    };
  }
  if constexpr (HasVariant) {
    parts.make_second_reading = [](const prepared_shape& rules) -> std::unique_ptr<second_reading> {
      return std::make_unique<lookahead<std::enable_if_t<HasVariant, repeat_finder>>>(rules);
    };
  }
  return parts;
}

template <class T, class Identity>
inline constexpr on_demand parts_of =
    parts_for<!shape_of<T, Identity>.strings.empty(), has_variant(shape_of<T, Identity>)>();

template <class T, class Identity>
expectation expectation_of() {
  static const prepared_shape rules{shape_of<T, Identity>, parts_of<T, Identity>};
  return {&rules, is_wrapped<T>};
}

template <class T, class Identity>
expectation expectation_of(const choices<T, Identity>& lists) {
  struct kept {
    explicit kept(const choices<T, Identity>& given)
        : lists(given), rules(given.shape(), parts_of<T, Identity>) {}

    choices<T, Identity> lists;
    prepared_shape rules;
  };
  const auto owner = std::make_shared<const kept>(lists);
  return {&owner->rules, is_wrapped<T>, false, owner};
}

// Defined in typed/json.hpp.
template <class Grammar>
expectation expectation_of_grammar(const Grammar& schema);

}  // namespace strictly::detail
