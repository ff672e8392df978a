#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <strictly/grammar/ending_prices.hpp>
#include <strictly/grammar/recognizer.hpp>
#include <strictly/vocabulary/shortcut.hpp>

namespace strictly::detail {

// For each byte of each literal, the fewest tokens that spell the literal from there on.
inline std::vector<std::uint32_t> price_spellings(const grammar_tables& tables, const token_trie& trie) {
  std::vector<std::uint32_t> costs(tables.spellings.size());
  for (const grammar_literal& literal : tables.literals) {
    const std::uint32_t end = literal.spelling.end();
    for (std::uint32_t from = end; from-- != literal.spelling.first;) {
      cost best = endless;
      const trie_node* node = &trie.root();
      for (std::uint32_t to = from;
           to != end && (node = trie.child(*node, tables.spellings[to])) != nullptr;) {
        ++to;
        if (node->tokens != none) best = std::min(best, cost{1} + (to == end ? 0 : costs[to]));
      }
      costs[from] = ending_prices::clamp(best);
    }
  }
  return costs;
}

// Shared, because a matcher may outlive the memo in which it found them.
struct shared_prices {
  std::shared_ptr<const ending_prices> prices;

  [[nodiscard]] std::size_t memory() const { return prices->memory(); }
};

inline std::shared_ptr<const ending_prices> prices_of(const grammar_data& grammar, const json_style& style,
                                                      const shortcut_source& source) {
  const cost separator = style.whitespace == whitespace_style::spaced ? 2 : 1;
  const std::array<std::uint64_t, 3> terms{grammar.identity, separator, style.max_depth};
  const plain_question<std::array<std::uint64_t, 3>> question{terms};
  if (const auto* const known = source.cache().find<shared_prices>(question)) return known->prices;
  auto made = std::make_shared<const ending_prices>(
      grammar, price_spellings(grammar.tables, source.vocabulary().trie), separator, style.max_depth);
  return source.cache().add(question, shared_prices{std::move(made)}).prices;
}

}  // namespace strictly::detail
