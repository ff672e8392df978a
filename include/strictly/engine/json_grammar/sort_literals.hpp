#pragma once

#include <cstdint>

#include <strictly/detail/core/table.hpp>
#include <strictly/engine/json_grammar/tables.hpp>

namespace strictly::detail {

constexpr int compare_spellings(const char* spellings, index_range left, index_range right) {
  const char* a = spellings + left.first;
  const char* b = spellings + right.first;
  const char* const last = a + (left.size < right.size ? left.size : right.size);
  while (a != last && *a == *b) ++a, ++b;
  if (a != last) return static_cast<unsigned char>(*a) - static_cast<unsigned char>(*b);
  return left.size == right.size ? 0 : left.size < right.size ? -1 : 1;
}

// Sorts the literals from `first` on. A plain merge sort: std::sort spends a compiler's whole evaluation
// budget on a few hundred names.
constexpr void sort_literals(grammar_draft& draft, std::uint32_t first) {
  const std::uint32_t size = draft.literals.size() - first;
  if (size < 2) return;
  const char* const spellings = draft.spellings.data();
  draft.literals.reserve(first + 2 * size);
  grammar_literal* const home = draft.literals.data() + first;
  grammar_literal* from = home;
  grammar_literal* to = home + size;
  for (std::uint32_t run = 1; run < size || from != home; run *= 2) {
    for (std::uint32_t start = 0; start < size; start += 2 * run) {
      const std::uint32_t middle = start + run < size ? start + run : size;
      const std::uint32_t end = middle + run < size ? middle + run : size;
      for (std::uint32_t a = start, b = middle, out = start; out != end; ++out) {
        to[out] =
            b == end || (a != middle && compare_spellings(spellings, from[a].spelling, from[b].spelling) <= 0)
                ? from[a++]
                : from[b++];
      }
    }
    grammar_literal* const merged = to;
    to = from;
    from = merged;
  }
}

// Drops repeats from the sorted literals from `first` on, handing each to `dropped`.
template <class Dropped>
constexpr void drop_repeated_literals(grammar_draft& draft, std::uint32_t first, Dropped dropped) {
  grammar_literal* const literals = draft.literals.data();
  std::uint32_t kept = first;
  for (std::uint32_t i = first, end = draft.literals.size(); i != end; ++i) {
    if (kept != first &&
        compare_spellings(draft.spellings.data(), literals[kept - 1].spelling, literals[i].spelling) == 0) {
      dropped(literals[i]);
    } else {
      literals[kept++] = literals[i];
    }
  }
  draft.literals.truncate(kept);
}

}  // namespace strictly::detail
