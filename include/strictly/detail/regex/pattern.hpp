#pragma once

#include <algorithm>
#include <cstdint>

#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/regex/code_point_set.hpp>
#include <strictly/detail/regex/string_problem.hpp>

namespace strictly::detail {

enum class pattern_kind : std::uint8_t {
  set,  // one character
  sequence,
  alternation,
  repeat,
  text_start,
  text_end,
  word_boundary,
  no_word_boundary,
  lookahead,
  lookbehind
};

constexpr bool is_lookaround(pattern_kind kind) { return kind >= pattern_kind::lookahead; }
constexpr bool is_leaf(pattern_kind kind) {
  return kind == pattern_kind::set || (kind >= pattern_kind::text_start && !is_lookaround(kind));
}

struct pattern_node {
  pattern_kind kind = pattern_kind::sequence;
  index_range parts{};    // a set's ranges, or the children
  std::uint32_t min = 0;  // a repeat's count
  std::uint32_t max = 0;
  std::uint32_t shortest = 0;  // bounds on the length of a match
  std::uint32_t longest = 0;
  bool negated = false;  // of a lookaround
};

constexpr std::uint32_t saturate(std::uint64_t value) {
  return value < unbounded ? static_cast<std::uint32_t>(value) : unbounded;
}

// A parsed regular expression. Children come before their parents, and a set may have several parents.
struct pattern {
  table<pattern_node> nodes;
  table<std::uint32_t> children;
  table<code_range> ranges;
  std::uint32_t root = 0;
  bool has_lookaround = false;
  string_problem problem;  // when set, the rest means nothing

  [[nodiscard]] constexpr slice<std::uint32_t> children_of(const pattern_node& node) const {
    return {children.data() + node.parts.first, node.parts.size};
  }
  // The children of a sequence, or else `id` itself, which must outlive the result.
  [[nodiscard]] constexpr slice<std::uint32_t> parts_of(const std::uint32_t& id) const {
    return nodes[id].kind == pattern_kind::sequence ? children_of(nodes[id]) : slice<std::uint32_t>{&id, 1};
  }
  [[nodiscard]] constexpr const pattern_node& body_of(const pattern_node& node) const {
    return nodes[children[node.parts.first]];
  }
  [[nodiscard]] constexpr slice<code_range> ranges_of(const pattern_node& node) const {
    return {ranges.data() + node.parts.first, node.parts.size};
  }
};

struct length_bounds {
  std::uint32_t min = 0;
  std::uint32_t max = unbounded;

  constexpr void narrow(length_bounds other) { *this = {std::max(min, other.min), std::min(max, other.max)}; }
};

}  // namespace strictly::detail
