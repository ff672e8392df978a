#pragma once

#include <cstdint>
#include <initializer_list>

#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/regex/pattern.hpp>

// Trades a pattern's counted repeats, which cost states, for bounds on the text's length, which cost none.

namespace strictly::detail {

constexpr bool starts_with_anchor(const pattern& tree, slice<std::uint32_t> parts) {
  return !parts.empty() && tree.nodes[parts.front()].kind == pattern_kind::text_start;
}

// Among parts that begin where the text does, the one repeat whose count the text's length decides, or null.
constexpr pattern_node* repeat_that_sets_length(pattern& tree, slice<std::uint32_t> parts) {
  if (parts.empty() || tree.nodes[parts.back()].kind != pattern_kind::text_end) return nullptr;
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

constexpr pattern_node* repeat_that_sets_length(pattern& tree) {
  const slice<std::uint32_t> parts = tree.parts_of(tree.root);
  return starts_with_anchor(tree, parts) ? repeat_that_sets_length(tree, parts) : nullptr;
}

// Frees the count of a repeat that decides the length of `whole`, and returns the lengths that replace it.
constexpr length_bounds lift_count(pattern_node* repeat, const pattern_node& whole, bool stands_alone) {
  if (repeat == nullptr) return {};
  // Beside other parts, a few copies make better states than a counter does.
  const std::uint32_t few = repeat->min == repeat->max ? 64 : 16;
  if (!stands_alone && (repeat->max == unbounded ? repeat->min : repeat->max) <= few) return {};
  repeat->min = 0;
  repeat->max = unbounded;
  return {whole.shortest, whole.longest};
}

// The lengths that lookaheads at the start state, as in ^(?=.{1,255}$).
constexpr length_bounds lift_lookahead_counts(pattern& tree, slice<std::uint32_t> parts) {
  length_bounds lengths;
  if (!tree.has_lookaround || !starts_with_anchor(tree, parts)) return lengths;
  for (const std::uint32_t part : parts) {
    const pattern_node& node = tree.nodes[part];
    if (node.longest != 0) break;
    if (node.kind != pattern_kind::lookahead || node.negated) continue;
    pattern_node* const repeat =
        repeat_that_sets_length(tree, tree.parts_of(tree.children[node.parts.first]));
    lengths.narrow(lift_count(repeat, tree.body_of(node), false));
  }
  return lengths;
}

// An upper bound says nothing if no text of this length has room for one more copy.
constexpr void drop_counts_beyond(pattern& tree, std::uint32_t longest) {
  for (pattern_node& node : tree.nodes) {
    if (node.kind != pattern_kind::repeat || node.max == node.min) continue;
    if ((std::uint64_t{node.max} + 1) * tree.body_of(node).shortest > longest) node.max = unbounded;
  }
}

// Rewrites the pattern so that fewer repeats need unrolling, and returns the lengths that a text must then
// have: ^[a-z]{1,5000}$ becomes ^[a-z]*$ with 1 to 5,000.
constexpr length_bounds lift_counts(pattern& tree) {
  const slice<std::uint32_t> parts = tree.parts_of(tree.root);
  if (parts.empty()) return {};
  // A search finds a repeat at an open end exactly when it finds the fewest copies.
  for (pattern_node* const end : {&tree.nodes[parts.front()], &tree.nodes[parts.back()]}) {
    if (end->kind == pattern_kind::repeat) end->max = end->min;
  }
  length_bounds lengths = lift_count(repeat_that_sets_length(tree), tree.nodes[tree.root], parts.size() == 3);
  const length_bounds ahead = lift_lookahead_counts(tree, parts);
  if (ahead.max != unbounded) drop_counts_beyond(tree, ahead.max);
  lengths.narrow(ahead);
  return lengths;
}

}  // namespace strictly::detail
