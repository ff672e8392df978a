#pragma once

#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/shape/shape.hpp>

namespace strictly::detail {

// The tables of a shape while it grows, at compile time or at run time. Names, descriptions and string
// languages are only pointed to, so whoever fills it keeps those alive.
struct shape_storage {
  table<shape_node> nodes;
  table<shape_edge> edges;
  table<number_rule> numbers;
  table<string_rule> strings;
  node_id root = 0;
  std::string_view source{};
  table<shape_quota> quotas{};

  // Valid until a table next grows.
  [[nodiscard]] constexpr shape view() const {
    return {nodes.view(), edges.view(), numbers.view(), strings.view(), root, source, quotas.view()};
  }

  // Adds blank edges, to be filled in once their targets exist.
  constexpr index_range add_edges(std::uint32_t count) {
    const index_range range{edges.size(), count};
    edges.reserve(range.end());
    edges.truncate(range.end());
    return range;
  }

  constexpr node_id add_node(node_kind kind, slice<shape_edge> its_edges) {
    const index_range range{edges.size(), static_cast<std::uint32_t>(its_edges.size())};
    edges.append(its_edges.data(), range.size);
    return nodes.add({.kind = kind, .edges = range});
  }

  // Adds a copy of every node of `other`, and returns the copy of its root.
  constexpr node_id add_copy(const shape& other) {
    const auto shift = [](std::uint32_t& index, std::uint32_t by) { index += index == none ? 0 : by; };
    const node_id first = nodes.size();
    for (shape_node node : other.nodes) {
      node.edges.first += edges.size();
      node.quotas.first += quotas.size();
      shift(node.target, first);
      shift(node.rule, node.kind == node_kind::number ? numbers.size() : strings.size());
      nodes.add(node);
    }
    for (shape_edge edge : other.edges) {
      shift(edge.target, first);
      shift(edge.key, first);
      edges.add(edge);
    }
    for (const number_rule& rule : other.numbers) numbers.add(rule);
    for (const string_rule& rule : other.strings) strings.add(rule);
    for (const shape_quota& quota : other.quotas) quotas.add(quota);
    return first + other.root;
  }
};

}  // namespace strictly::detail
