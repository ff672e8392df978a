#pragma once

#include <cstdint>
#include <string_view>

#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/number/number_rule.hpp>
#include <strictly/detail/regex/string_rule.hpp>

namespace strictly::detail {

using node_id = std::uint32_t;

enum class node_kind : std::uint8_t {
  any,          // every JSON value
  null,         //
  boolean,      //
  number,       // `rule` indexes `shape::numbers`
  string,       // `rule` indexes `shape::strings`, or is `none` for any string
  string_enum,  // one of the edges' names
  constants,    // one of the edges' names, each the JSON text of a number, `true`, `false` or `null`
  array,        // the edges' targets in order, then any number of `target` (no more if that is `none`)
  object,       // the edges: declared members in order, then those with a `key`
  choice,       // any of the edges' targets; with no edges, nothing
  reference,    // `target`
};

struct shape_edge {
  std::string_view name{};  // decoded, not escaped
  std::string_view description{};
  node_id target = none;
  // For an object's undeclared members: the `string` node that their keys match. It admits no declared name.
  node_id key = none;
  bool required = true;
};

struct shape_node {
  node_kind kind = node_kind::any;
  bool unique = false;  // no two elements of this array are equal
  index_range edges{};
  node_id target = none;
  std::uint32_t rule = none;
  std::uint32_t min_count = 0;  // of an array's elements or an object's members
  std::uint32_t max_count = unbounded;
  std::string_view name{};  // of a described type or a definition
  std::string_view description{};
};

// A set of JSON values, as flat tables. Types and JSON Schemas both become one, and every output is made
// from one. Nodes may be shared and may form cycles. Each number and string rule admits some value.
struct shape {
  slice<shape_node> nodes;
  slice<shape_edge> edges;
  slice<number_rule> numbers;
  slice<string_rule> strings;
  node_id root = 0;
  std::string_view source{};  // the JSON Schema text, for a shape made at run time

  [[nodiscard]] constexpr slice<shape_edge> edges_of(const shape_node& node) const {
    return edges.subspan(node.edges.first, node.edges.size);
  }
};

}  // namespace strictly::detail
