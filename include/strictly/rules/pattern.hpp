#pragma once

#include <cstdint>
#include <span>

#include <strictly/core/table.hpp>
#include <strictly/rules/code_point_set.hpp>
#include <strictly/rules/string_problem.hpp>

namespace strictly::detail {

enum class pattern_kind : std::uint8_t {
  set,  // one character
  sequence,
  alternation,
  repeat,
  text_start,
  text_end,
  word_boundary,
  no_word_boundary
};

struct pattern_node {
  pattern_kind kind = pattern_kind::sequence;
  index_range parts{};    // a set's ranges, or the children
  std::uint32_t min = 0;  // a repeat's count
  std::uint32_t max = 0;
  std::uint32_t shortest = 0;  // bounds on the length of a match
  std::uint32_t longest = 0;
};

constexpr std::uint32_t saturate(std::uint64_t value) {
  return value < unbounded ? static_cast<std::uint32_t>(value) : unbounded;
}

// A parsed regular expression. Children come before their parents.
struct pattern {
  table<pattern_node> nodes;
  table<std::uint32_t> children;
  table<code_range> ranges;
  std::uint32_t root = 0;
  string_problem problem;  // when set, the rest means nothing

  [[nodiscard]] constexpr std::span<const std::uint32_t> children_of(const pattern_node& node) const {
    return {children.data() + node.parts.first, node.parts.size};
  }
  [[nodiscard]] constexpr std::span<const code_range> ranges_of(const pattern_node& node) const {
    return {ranges.data() + node.parts.first, node.parts.size};
  }
};

struct length_bounds {
  std::uint32_t min = 0;
  std::uint32_t max = unbounded;

  constexpr void narrow(length_bounds other) {
    if (other.min > min) min = other.min;
    if (other.max < max) max = other.max;
  }
};

// The one repeat among an anchored sequence's parts whose count the whole length decides, or `none`.
constexpr std::uint32_t repeat_that_sets_length(const pattern& tree, std::span<const std::uint32_t> parts) {
  constexpr std::uint32_t few = 16;  // among other parts, so many copies make better states than a counter
  std::uint32_t found = none;
  std::uint32_t varying = 0;
  for (const std::uint32_t part : parts) {
    const pattern_node& node = tree.nodes[part];
    if (node.shortest != node.longest) {
      ++varying;
      found = part;
    } else if (varying == 0 && (found == none || node.longest > tree.nodes[found].longest)) {
      found = part;
    }
  }
  if (varying > 1 || found == none || tree.nodes[found].kind != pattern_kind::repeat) return none;
  const pattern_node& repeat = tree.nodes[found];
  const pattern_node& body = tree.nodes[tree.children[repeat.parts.first]];
  const std::uint32_t copies = repeat.max == unbounded ? repeat.min : repeat.max;
  const bool worthwhile = parts.size() == 3 || copies > (varying == 0 ? 4 * few : few);
  return worthwhile && body.shortest == body.longest && body.shortest != 0 ? found : none;
}

// Rewrites the pattern so that fewer repeats need unrolling, and returns the lengths that a text must then
// have: ^[a-z]{1,5000}$ becomes ^[a-z]*$ with 1 to 5,000.
constexpr length_bounds lift_counts(pattern& tree) {
  const pattern_node root = tree.nodes[tree.root];
  const std::span<const std::uint32_t> parts = root.kind == pattern_kind::sequence
                                                   ? tree.children_of(root)
                                                   : std::span<const std::uint32_t>{&tree.root, 1};
  if (parts.empty()) return {};
  pattern_node& first = tree.nodes[parts.front()];
  pattern_node& last = tree.nodes[parts.back()];
  // A search finds a repeat at an open end exactly when it finds the fewest copies.
  if (first.kind == pattern_kind::repeat) first.max = first.min;
  if (last.kind == pattern_kind::repeat) last.max = last.min;
  if (first.kind != pattern_kind::text_start || last.kind != pattern_kind::text_end) return {};
  const std::uint32_t repeat = repeat_that_sets_length(tree, parts);
  if (repeat == none) return {};
  tree.nodes[repeat].min = 0;
  tree.nodes[repeat].max = unbounded;
  return {root.shortest, root.longest};
}

}  // namespace strictly::detail
