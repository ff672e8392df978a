#pragma once

#include <algorithm>
#include <cstdint>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/slice.hpp>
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
  // to `next`, and an assertion guards `next`. A lookaround's `other` indexes `nfa::lookarounds`.
  pattern_kind kind = pattern_kind::sequence;
  std::uint32_t next = none;
  std::uint32_t other = none;
  // The copies of one state in a counted repeat form a family, in which each matches all that those of lower
  // rank do. Keeping only the best is what stops ^.{1,50}-.{1,50}$ from needing 2^50 states.
  std::uint32_t family = none;
  std::uint32_t rank = 0;
};

// A lookaround's body has states of its own, once, however often the lookaround is repeated.
struct nfa_lookaround {
  index_range states{};
  std::uint32_t start = 0;
  bool looks_back = false;
  bool negated = false;
};

// The most states that `nfa` makes of the pattern, saturating.
constexpr std::uint32_t unrolled_size(const pattern& tree) {
  table<std::uint32_t> sizes(tree.nodes.size());
  std::uint64_t bodies = 0;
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
    } else if (is_lookaround(node.kind)) {
      bodies += sizes[tree.children[node.parts.first]];
    }
    sizes[id] = saturate(size);
  }
  return saturate(sizes[tree.root] + bodies);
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
    if (tree.has_lookaround) build_lookarounds(tree);
    start = build(tree, tree.root, matched);
  }

  table<nfa_state> states;
  table<nfa_lookaround> lookarounds;  // each after those within it
  std::uint32_t start = matched;
  bool has_word_boundary = false;
  bool has_families = false;

 private:
  constexpr std::uint32_t fork(std::uint32_t a, std::uint32_t b) {
    return states.add({pattern_kind::alternation, a, b});
  }

  constexpr void build_lookarounds(const pattern& tree) {
    lookaround_of_node_ = table<std::uint32_t>(tree.nodes.size());
    for (std::uint32_t id = 0; id != tree.nodes.size(); ++id) {
      const pattern_node& node = tree.nodes[id];
      if (!is_lookaround(node.kind)) continue;
      const std::uint32_t first = states.size();
      const std::uint32_t entry = build(tree, tree.children[node.parts.first], matched);
      lookaround_of_node_[id] = lookarounds.add(
          {{first, states.size() - first}, entry, node.kind == pattern_kind::lookbehind, node.negated});
    }
  }

  // Returns the state that matches the node and then goes on to `next`.
  constexpr std::uint32_t build(const pattern& tree, std::uint32_t id, std::uint32_t next) {
    const pattern_node& node = tree.nodes[id];
    switch (node.kind) {
      case pattern_kind::sequence: return build_sequence(tree, tree.children_of(node), next);
      case pattern_kind::alternation: return build_alternation(tree, node, next);
      case pattern_kind::repeat: return build_repeat(tree, node, next);
      case pattern_kind::lookahead:
      case pattern_kind::lookbehind: return states.add({node.kind, next, lookaround_of_node_[id]});
      case pattern_kind::word_boundary:
      case pattern_kind::no_word_boundary: has_word_boundary = true; [[fallthrough]];
      default: return states.add({node.kind, next, id});
    }
  }

  constexpr std::uint32_t build_sequence(const pattern& tree, slice<std::uint32_t> parts,
                                         std::uint32_t next) {
    for (const std::uint32_t *const first = parts.data(), *part = first + parts.size(); part != first;)
      next = build(tree, *--part, next);
    return next;
  }

  // The branches of a long alternation share the characters and assertions that they start with, as in a
  // trie. Otherwise each state of a search for one of many words would hold the start of every word.
  constexpr std::uint32_t build_alternation(const pattern& tree, const pattern_node& node,
                                            std::uint32_t next) {
    constexpr std::uint32_t few_branches = 8;
    struct shared_step {
      std::uint32_t from;  // `none` at the root
      std::uint32_t state;
    };
    table<shared_step> steps;
    hash_index index;
    std::uint32_t entry = none;
    const auto add_option = [&](std::uint32_t from, std::uint32_t option) {
      const std::uint32_t others = from == none ? entry : states[from].next;
      const std::uint32_t all = others == none ? option : fork(option, others);
      (from == none ? entry : states[from].next) = all;
    };
    for (const std::uint32_t& branch : tree.children_of(node)) {
      slice<std::uint32_t> parts = tree.parts_of(branch);
      std::uint32_t from = none;
      for (; node.parts.size > few_branches && !parts.empty() && is_leaf(tree.nodes[parts.front()].kind);
           parts = parts.subspan(1, parts.size() - 1)) {
        const pattern_node& leaf = tree.nodes[parts.front()];
        const auto is_same = [&](std::uint32_t known) {
          const pattern_node& other = tree.nodes[states[steps[known].state].other];
          return steps[known].from == from && other.kind == leaf.kind &&
                 std::ranges::equal(tree.ranges_of(other), tree.ranges_of(leaf));
        };
        const std::uint32_t step = index.find_or_add(mix_hash(hash_of(tree.ranges_of(leaf)), from), is_same);
        if (step == steps.size()) {
          steps.add({from, build(tree, parts.front(), none)});
          add_option(from, steps[step].state);
        }
        from = steps[step].state;
      }
      add_option(from, build_sequence(tree, parts, next));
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

  table<std::uint32_t> lookaround_of_node_;
};

}  // namespace strictly::detail
