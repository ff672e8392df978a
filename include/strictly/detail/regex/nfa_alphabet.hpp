#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/regex/alphabet.hpp>
#include <strictly/detail/regex/automaton.hpp>
#include <strictly/detail/regex/nfa.hpp>
#include <strictly/detail/regex/pattern.hpp>

namespace strictly::detail {

// The classes of characters that an NFA tells apart.
class nfa_alphabet {
 public:
  // Fills the draft's ranges and class count. It is of no use if `work` passes the limit.
  nfa_alphabet(const pattern& tree, const nfa& source, automaton_draft& draft, std::size_t& work)
      : classes_(distinct_sets(tree, source), draft, work) {
    if (work > max_automaton_work) return;
    kinds_.assign(draft.class_count, neighbour::other);
    if (!source.has_word_boundary) return;
    for (const std::uint32_t id : classes_.classes_of(0)) kinds_[id] = neighbour::word;
  }

  // In ascending order.
  [[nodiscard]] slice<std::uint32_t> classes_read_by(const nfa_state& reader) const {
    return classes_.classes_of(set_of_node_[reader.other]);
  }

  // Always `other` if no assertion asks.
  [[nodiscard]] neighbour kind_of(std::uint32_t class_id) const { return kinds_[class_id]; }

 private:
  std::vector<slice<code_range>> distinct_sets(const pattern& tree, const nfa& source) {
    std::vector<slice<code_range>> sets;
    sets.reserve(tree.nodes.size() + 1);
    hash_index index;
    const auto number = [&](slice<code_range> set) {
      const std::uint32_t id = index.find_or_add(
          hash_of(set), [&](std::uint32_t other) { return std::ranges::equal(set, sets[other]); });
      if (id == sets.size()) sets.push_back(set);
      return id;
    };
    if (source.has_word_boundary) number(word_ranges);
    set_of_node_.resize(tree.nodes.size());
    for (std::uint32_t id = 0; id != tree.nodes.size(); ++id) {
      if (tree.nodes[id].kind == pattern_kind::set) set_of_node_[id] = number(tree.ranges_of(tree.nodes[id]));
    }
    return sets;
  }

  std::vector<std::uint32_t> set_of_node_;
  alphabet classes_;
  std::vector<neighbour> kinds_;
};

}  // namespace strictly::detail
