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

// Where the mask puts a required key by default. An optional one may stand anywhere.
enum class key_place : std::uint8_t {
  in_order,           // after the earlier keys of this kind, and before any undeclared key
  before_undeclared,  //
  anywhere,
};

struct shape_edge {
  std::string_view name{};  // decoded, not escaped
  std::string_view description{};
  node_id target = none;
  // For an object's undeclared members: the `string` node that their keys match. It admits no declared name.
  node_id key = none;
  bool required = true;
  key_place place = key_place::in_order;
  std::uint32_t counts_for = 0;  // in a choice that `sorts`: a bit for each quota that these values count for
};

// How many of a container's elements or undeclared members must be of some kind, as `contains` says.
struct shape_quota {
  std::uint32_t min = 0;
  std::uint32_t max = unbounded;
};

inline constexpr std::uint32_t max_quotas = 32;  // of one container

struct shape_node {
  node_kind kind = node_kind::any;
  bool unique = false;  // no two elements of this array are equal
  // On a map's array, and on the object of its entries: no two entries have equal first members.
  bool is_keyed = false;
  bool is_unordered = false;  // the C++ container that this array fills keeps an order of its own
  // This choice is an element or an undeclared member. Its edges are *classes*: they share no value, and each
  // counts for its own quotas.
  bool sorts = false;
  index_range edges{};
  node_id target = none;
  std::uint32_t rule = none;
  std::uint32_t min_count = 0;  // of an array's elements or an object's members
  std::uint32_t max_count = unbounded;
  std::string_view name{};  // of a described type or a definition
  std::string_view description{};
  index_range quotas{};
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
  slice<shape_quota> quotas{};

  [[nodiscard]] constexpr slice<shape_edge> edges_of(const shape_node& node) const {
    return edges.subspan(node.edges.first, node.edges.size);
  }
};

}  // namespace strictly::detail
