#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>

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

  [[nodiscard]] constexpr slice<std::uint32_t> children_of(const pattern_node& node) const {
    return {children.data() + node.parts.first, node.parts.size};
  }
  [[nodiscard]] constexpr const pattern_node& body_of(const pattern_node& repeat) const {
    return nodes[children[repeat.parts.first]];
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

// The root's children if it is a sequence, else the root itself.
constexpr slice<std::uint32_t> top_parts(const pattern& tree) {
  const pattern_node& root = tree.nodes[tree.root];
  return root.kind == pattern_kind::sequence ? tree.children_of(root) : slice<std::uint32_t>{&tree.root, 1};
}

// In a pattern anchored at both ends, the one repeat whose count the text's length decides, or null.
constexpr pattern_node* repeat_that_sets_length(pattern& tree) {
  const slice<std::uint32_t> parts = top_parts(tree);
  if (parts.empty() || tree.nodes[parts.front()].kind != pattern_kind::text_start ||
      tree.nodes[parts.back()].kind != pattern_kind::text_end) {
    return nullptr;
  }
  pattern_node* found = &tree.nodes[parts.front()];
  std::uint32_t varying = 0;
  for (const std::uint32_t part : parts) {
    pattern_node& node = tree.nodes[part];
    if (node.shortest != node.longest) ++varying;
    if (node.shortest != node.longest || (varying == 0 && node.longest > found->longest)) found = &node;
  }
  if (varying > 1 || found->kind != pattern_kind::repeat) return nullptr;
  const pattern_node& body = tree.body_of(*found);
  return body.shortest == body.longest && body.shortest != 0 ? found : nullptr;
}

// Rewrites the pattern so that fewer repeats need unrolling, and returns the lengths that a text must then
// have: ^[a-z]{1,5000}$ becomes ^[a-z]*$ with 1 to 5,000.
constexpr length_bounds lift_counts(pattern& tree) {
  const slice<std::uint32_t> parts = top_parts(tree);
  if (parts.empty()) return {};
  // A search finds a repeat at an open end exactly when it finds the fewest copies.
  for (pattern_node* const end : {&tree.nodes[parts.front()], &tree.nodes[parts.back()]}) {
    if (end->kind == pattern_kind::repeat) end->max = end->min;
  }
  pattern_node* const repeat = repeat_that_sets_length(tree);
  if (repeat == nullptr) return {};
  // Beside other parts, a few copies make better states than a counter does.
  const std::uint32_t few = repeat->min == repeat->max ? 64 : 16;
  if (parts.size() != 3 && (repeat->max == unbounded ? repeat->min : repeat->max) <= few) return {};
  repeat->min = 0;
  repeat->max = unbounded;
  return {tree.nodes[tree.root].shortest, tree.nodes[tree.root].longest};
}

}  // namespace strictly::detail
