#pragma once

#include <cstdint>
#include <utility>

#include <strictly/detail/number/number_rule.hpp>
#include <strictly/detail/reflect/shape_draft.hpp>

// What values a drafted node admits, as far as the build's checks need to know.

namespace strictly::detail {

// The whole number at or below a bound, or `fallback` if there is no bound below a billion.
constexpr std::int64_t floor_of(const number_bound& bound, std::int64_t fallback) {
  if (bound.kind == bound_kind::absent || bound.value.exponent > 9) return fallback;
  std::int64_t whole = 0;
  for (int i = 0; i < bound.value.exponent; ++i) whole = 10 * whole + bound.value.digit(i);
  return bound.value.negative ? -whole - (bound.value.is_integer() ? 0 : 1) : whole;
}

// An upper bound on the number of values that a rule admits.
constexpr std::uint64_t count_integers(const number_rule& rule) {
  if (!rule.integer) return unbounded;
  const auto reach = [&](bool negative) {
    const std::uint64_t magnitude = greatest_magnitude(rule.storage, negative);
    return static_cast<std::int64_t>(magnitude < unbounded ? magnitude : unbounded);
  };
  const auto is_left_out = [](const number_bound& bound) { return bound.kind == bound_kind::exclusive; };
  const std::int64_t least = floor_of(rule.minimum, -reach(true)) +
                             (is_left_out(rule.minimum) || !rule.minimum.value.is_integer() ? 1 : 0);
  const std::int64_t most = floor_of(rule.maximum, reach(false)) -
                            (is_left_out(rule.maximum) && rule.maximum.value.is_integer() ? 1 : 0);
  return most < least ? 0 : static_cast<std::uint64_t>(most - least) + 1;
}

constexpr bool admits_null(const shape_draft& draft, node_id id) {
  const shape_node& node = draft.nodes[id];
  for (std::uint32_t i = node.edges.first; node.kind == node_kind::choice && i != node.edges.end(); ++i) {
    if (admits_null(draft, draft.edges[i].target)) return true;
  }
  return node.kind == node_kind::null || node.kind == node_kind::any;
}

// An upper bound on the number of values that a node admits.
constexpr std::uint64_t count_values(const shape_draft& draft, node_id id) {
  const shape_node& node = draft.nodes[resolve(draft, id)];
  std::uint64_t count = 0;
  switch (node.kind) {
    case node_kind::null: return 1;
    case node_kind::boolean: return 2;
    case node_kind::constants:
    case node_kind::string_enum: return node.edges.size;
    case node_kind::number: return count_integers(draft.numbers[node.rule]);
    case node_kind::choice:
      for (std::uint32_t i = node.edges.first; i != node.edges.end(); ++i) {
        count += count_values(draft, draft.edges[i].target);
      }
      return count;
    default: return unbounded;
  }
}

// `ends` marks the nodes that are known to have a finite value. Returns `none` if this node then has one too.
// Otherwise, for an object, it returns the edge of a member that has none.
constexpr std::uint32_t find_obstacle(const shape_draft& draft, const shape_node& node,
                                      const table<bool>& ends) {
  if (node.kind == node_kind::reference || (node.kind == node_kind::array && node.min_count != 0)) {
    return ends[node.target] ? none : 0;
  }
  if (node.kind != node_kind::object && node.kind != node_kind::choice) return none;
  for (std::uint32_t i = node.edges.first; i != node.edges.end(); ++i) {
    if (node.kind == node_kind::choice && ends[draft.edges[i].target]) return none;
    if (node.kind == node_kind::object && !ends[draft.edges[i].target]) return i;
  }
  return node.kind == node_kind::choice ? 0 : none;
}

// Finds types such as a struct that must hold at least one more of itself.
constexpr void refuse_endless_types(shape_draft& draft) {
  table<bool> ends(draft.nodes.size());
  for (bool changed = true; std::exchange(changed, false);) {
    for (node_id id = draft.nodes.size(); id-- != 0;) {
      if (!ends[id] && find_obstacle(draft, draft.nodes[id], ends) == none) ends[id] = changed = true;
    }
  }
  // The innermost type is the best one to name, and it was added last.
  for (node_id id = draft.nodes.size(); id-- != 0;) {
    const shape_node& node = draft.nodes[id];
    if (!ends[id] && !node.name.empty() && node.kind == node_kind::object) {
      return draft.fail(type_fault::endless, {node.name, draft.edges[find_obstacle(draft, node, ends)].name});
    }
  }
}

}  // namespace strictly::detail
