#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/regex/string_problem.hpp>

namespace strictly::detail {

// A Boolean function of numbered variables, as an index in a `formula_table`.
using formula = std::uint32_t;
inline constexpr formula never = 0;
inline constexpr formula always = 1;

// The latest results of an operation on formulas. It forgets rather than grows, to stay in the CPU's cache.
class formula_memo {
 public:
  using key = std::array<std::uint32_t, 3>;

  template <class Compute>
  formula find_or(const key& arguments, Compute compute) {
    entry& slot = entries_[hash_of(arguments) >> (64 - bits)];
    if (slot.result == none || slot.arguments != arguments) slot = {arguments, compute()};
    return slot.result;
  }

  static std::uint64_t hash_of(const key& parts) {
    return mix_hash(mix_hash(mix_hash(0, parts[0]), parts[1]), parts[2]);
  }

 private:
  static constexpr int bits = 13;

  struct entry {
    key arguments{};
    formula result = none;
  };

  std::vector<entry> entries_ = std::vector<entry>(std::size_t{1} << bits);
};

// Formulas as reduced, ordered binary decision diagrams, so that equal formulas have equal indices. Lower
// variables are tested first. Once `work` passes `max_automaton_work`, results mean nothing.
class formula_table {
 public:
  struct node {
    std::uint32_t variable = none;
    formula if_false = never;
    formula if_true = never;
    std::uint32_t height = 0;
  };

  explicit formula_table(std::size_t& work) : work_(work), nodes_(2) {}

  // A new variable, as a formula. If it `implies_previous`, formulas that differ only where that fails are
  // taken to be equal.
  formula add_variable(bool implies_previous) {
    const auto variable = static_cast<std::uint32_t>(chain_of_.size());
    chain_of_.push_back(implies_previous ? chain_of_.back() : variable);
    return make(variable, never, always);
  }

  [[nodiscard]] node operator[](formula f) const { return nodes_[f]; }

  formula both(formula a, formula b) { return choose(a, b, never); }
  formula either(formula a, formula b) { return choose(a, always, b); }
  formula negation(formula a) { return choose(a, never, always); }

  formula choose(formula condition, formula then, formula otherwise) {
    if (condition == always || then == otherwise) return then;
    if (condition == never) return otherwise;
    if (then == always && otherwise == never) return condition;
    return choices_.find_or({condition, then, otherwise}, [&] {
      if (++work_ > max_automaton_work) return never;
      const std::uint32_t top =
          std::min({nodes_[condition].variable, nodes_[then].variable, nodes_[otherwise].variable});
      const auto given = [&](formula node::* branch) {
        const auto part = [&](formula f) { return nodes_[f].variable == top ? nodes_[f].*branch : f; };
        return choose(part(condition), part(then), part(otherwise));
      };
      const formula if_false = given(&node::if_false);
      return make(top, if_false, given(&node::if_true));
    });
  }

 private:
  // Operations recurse as deep as their formulas are high.
  static constexpr std::uint32_t max_height = 1'000;

  [[nodiscard]] bool starts_in_chain_of(std::uint32_t variable, formula f) const {
    return f > always && chain_of_[nodes_[f].variable] == chain_of_[variable];
  }

  formula make(std::uint32_t variable, formula if_false, formula if_true) {
    // Where a variable is false, so are those after it in its chain.
    while (starts_in_chain_of(variable, if_false)) if_false = nodes_[if_false].if_false;
    if (if_false == (starts_in_chain_of(variable, if_true) ? nodes_[if_true].if_false : if_true))
      return if_true;
    const auto is_same = [&](std::uint32_t known) {
      const node& other = nodes_[known + 2];
      return other.variable == variable && other.if_false == if_false && other.if_true == if_true;
    };
    const formula made =
        2 + index_.find_or_add(formula_memo::hash_of({variable, if_false, if_true}), is_same);
    if (made == nodes_.size()) {
      const std::uint32_t height = 1 + std::max(nodes_[if_false].height, nodes_[if_true].height);
      nodes_.push_back({variable, if_false, if_true, height});
      work_ = height > max_height ? max_automaton_work + 1 : work_ + 8;  // for the memory that a node takes
    }
    return made;
  }

  std::size_t& work_;
  std::vector<node> nodes_;              // the two constants, then those that `index_` numbers
  std::vector<std::uint32_t> chain_of_;  // for each variable, the first of those that it implies
  hash_index index_;
  formula_memo choices_;
};

}  // namespace strictly::detail
