#pragma once

#include <cstdint>
#include <span>

#include <strictly/detail/core/table.hpp>
#include <strictly/detail/regex/pattern.hpp>
#include <strictly/detail/regex/string_problem.hpp>

namespace strictly::detail {

// What lies on one side of a position in the text.
enum class neighbour : std::uint8_t { edge, word, other };

constexpr bool assertion_holds(pattern_kind kind, neighbour before, neighbour after) {
  if (kind == pattern_kind::text_start) return before == neighbour::edge;
  if (kind == pattern_kind::text_end) return after == neighbour::edge;
  return ((before == neighbour::word) != (after == neighbour::word)) == (kind == pattern_kind::word_boundary);
}

struct nfa_state {
  // A `set` reads a character of the pattern's node `other`, an `alternation` goes on to `other` as well as
  // to `next`, and an assertion guards `next`.
  pattern_kind kind = pattern_kind::sequence;
  std::uint32_t next = none;
  std::uint32_t other = none;
  // The copies of one state in a counted repeat form a family, in which each matches all that those of lower
  // rank do. Keeping only the best is what stops ^.{1,50}-.{1,50}$ from needing 2^50 states.
  std::uint32_t family = none;
  std::uint32_t rank = 0;
};

// The number of states that `nfa` would make of each node, saturating.
constexpr std::uint32_t unrolled_size(const pattern& tree) {
  table<std::uint32_t> sizes(tree.nodes.size());
  for (std::uint32_t id = 0; id != tree.nodes.size(); ++id) {
    const pattern_node& node = tree.nodes[id];
    std::uint64_t size = 1;
    if (node.kind == pattern_kind::repeat) {
      const std::uint64_t copies = node.max == unbounded ? (node.min == 0 ? 1 : node.min) : node.max;
      size +=
          copies * sizes[tree.children[node.parts.first]] + (node.max == unbounded ? 0 : copies - node.min);
    } else if (node.kind == pattern_kind::sequence || node.kind == pattern_kind::alternation) {
      for (const std::uint32_t child : tree.children_of(node)) size += sizes[child];
      if (node.kind == pattern_kind::alternation) size += node.parts.size;
    }
    sizes[id] = saturate(size);
  }
  return sizes[tree.root];
}

inline constexpr string_problem repeats_too_large{
    string_fault::too_large, "the pattern's counted repeats unroll to more than 200,000 states"};

// Thompson's automaton for a match that begins at the current position.
class nfa {
 public:
  static constexpr std::uint32_t matched = 0;

  // `size` is the pattern's `unrolled_size`.
  constexpr nfa(const pattern& tree, std::uint32_t size) {
    states.reserve(size + 1);
    states.add({});
    start = build(tree, tree.root, matched);
  }

  table<nfa_state> states;
  std::uint32_t start = matched;
  bool has_word_boundary = false;
  bool has_families = false;

 private:
  constexpr std::uint32_t fork(std::uint32_t a, std::uint32_t b) {
    return states.add({pattern_kind::alternation, a, b});
  }

  // Returns the state that matches the node and then goes on to `next`.
  constexpr std::uint32_t build(const pattern& tree, std::uint32_t id, std::uint32_t next) {
    const pattern_node& node = tree.nodes[id];
    if (node.kind == pattern_kind::repeat) return build_repeat(tree, node, next);
    if (node.kind != pattern_kind::sequence && node.kind != pattern_kind::alternation) {
      has_word_boundary = has_word_boundary || node.kind >= pattern_kind::word_boundary;
      return states.add({node.kind, next, id});
    }
    std::uint32_t entry = next;
    for (std::uint32_t i = node.parts.size; i-- != 0;) {
      const std::uint32_t child = tree.children[node.parts.first + i];
      const bool forks = node.kind == pattern_kind::alternation && i + 1 != node.parts.size;
      entry = forks ? fork(build(tree, child, next), entry) : build(tree, child, entry);
    }
    return entry;
  }

  // Builds the copies from the last to the first.
  constexpr std::uint32_t build_repeat(const pattern& tree, const pattern_node& node, std::uint32_t next) {
    const std::uint32_t body = tree.children[node.parts.first];
    const bool loops = node.max == unbounded;
    const std::uint32_t copies = loops ? (node.min == 0 ? 1 : node.min) : node.max;
    const std::uint32_t loop = loops ? fork(none, next) : none;
    const std::uint32_t model = states.size();
    std::uint32_t entry = loops ? loop : next;
    for (std::uint32_t copy = copies; copy != 0; --copy) {
      const std::uint32_t first = states.size();
      entry = build(tree, body, entry);
      if (loops && copy == copies) states[loop].next = entry;
      // With no upper bound a later copy owes fewer repeats. Past the lower bound an earlier one has more
      // left.
      if (loops ? copies > 1 : copy >= node.min && node.max > node.min && node.max > 1) {
        join_families(first, model, loops ? copy : copies - copy);
      }
      if (copy > node.min) entry = loops ? loop : fork(entry, next);
    }
    return entry;
  }

  constexpr void join_families(std::uint32_t first, std::uint32_t model, std::uint32_t rank) {
    has_families = true;
    for (std::uint32_t id = first; id != states.size(); ++id) {
      if (states[id].family != none) continue;  // an inner repeat's
      states[id].family = model + (id - first);
      states[id].rank = rank;
    }
  }
};

}  // namespace strictly::detail
