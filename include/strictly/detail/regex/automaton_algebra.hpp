#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/core/utf8.hpp>
#include <strictly/detail/regex/alphabet.hpp>
#include <strictly/detail/regex/automaton.hpp>
#include <strictly/detail/regex/string_problem.hpp>

// Each of these returns null past the limits on an automaton's size.

namespace strictly::detail {

// Numbers the distinct pairs in the order in which they are first seen.
class pair_index {
 public:
  std::uint32_t number(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t id = index_.find_or_add(std::uint64_t{a} << 32 | b);
    if (id == pairs_.size()) pairs_.emplace_back(a, b);
    return id;
  }
  [[nodiscard]] std::uint32_t size() const { return index_.size(); }
  [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> operator[](std::uint32_t id) const {
    return pairs_[id];
  }

 private:
  hash_index index_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs_;
};

// Gives the draft a class for each pair of classes that share a character.
inline pair_index overlay_classes(const automaton& a, const automaton& b, automaton_draft& draft) {
  pair_index classes;
  classes.number(0, 0);
  const auto start_after = [](const automaton& side, std::size_t range) {
    return range + 1 == side.ranges().size() ? last_code_point + 1 : side.ranges()[range + 1].first;
  };
  std::size_t i = 0;
  std::size_t j = 0;
  for (char32_t first = 0; first <= last_code_point;) {
    draft.ranges.push_back({first, classes.number(a.ranges()[i].class_id, b.ranges()[j].class_id)});
    first = std::min(start_after(a, i), start_after(b, j));
    if (start_after(a, i) == first) ++i;
    if (start_after(b, j) == first) ++j;
  }
  draft.class_count = classes.size();
  return classes;
}

// Runs two automata side by side. A text must satisfy both, or else either.
inline automaton_ptr product(const automaton& a, const automaton& b, bool both, std::uint32_t most_states) {
  automaton_draft draft;
  const pair_index classes = overlay_classes(a, b, draft);
  const auto joined = [both](bool x, bool y) { return both ? x && y : x || y; };
  pair_index states;
  states.number(0, 0);
  for (std::uint32_t state = 0; state != states.size(); ++state) {
    const auto [x, y] = states[state];
    draft.add_state(joined(x != none && a.accepts(x), y != none && b.accepts(y)));
    if (draft.too_large() || states.size() > most_states) return nullptr;
    for (std::uint32_t id = 1; id != draft.class_count; ++id) {
      const std::uint32_t to_x = x == none ? none : a.next_by_class(x, classes[id].first);
      const std::uint32_t to_y = y == none ? none : b.next_by_class(y, classes[id].second);
      if (joined(to_x != none, to_y != none)) draft.cell(state, id) = states.number(to_x, to_y);
    }
  }
  return std::make_shared<const automaton>(std::move(draft));
}

inline automaton_ptr intersect(const automaton& a, const automaton& b) {
  return product(a, b, true, max_automaton_states);
}
inline automaton_ptr unite(const automaton& a, const automaton& b,
                           std::uint32_t most_states = max_automaton_states) {
  return product(a, b, false, most_states);
}

// Moore's algorithm: joins the states that no text tells apart. It adds the cells that it reads to `work`.
inline automaton_ptr minimise(const automaton& dfa, std::size_t& work,
                              std::size_t most_work = max_automaton_work) {
  std::vector<std::uint32_t> blocks(dfa.size());
  for (std::uint32_t count = 1;;) {
    // A row for each new block: its acceptance, and the old block that each class leads to.
    automaton_draft draft{dfa.draft().ranges, dfa.class_count(), {}, {}};
    std::vector<std::uint32_t> row(dfa.class_count(), none);
    std::vector<std::uint32_t> split;
    hash_index rows;
    for (std::uint32_t state = 0; state != dfa.size(); ++state) {
      std::uint64_t hash = dfa.accepts(state) ? 1 : 0;
      for (std::uint32_t id = 1; id != dfa.class_count(); ++id) {
        const std::uint32_t to = dfa.next_by_class(state, id);
        hash = mix_hash(hash, row[id] = to == none ? none : blocks[to]);
      }
      const auto is_same = [&](std::uint32_t known) {
        return (draft.accepting[known] != 0) == dfa.accepts(state) &&
               std::equal(row.begin(), row.end(), &draft.cell(known, 0));
      };
      split.push_back(rows.find_or_add(hash, is_same));
      if (split.back() == draft.size())
        std::ranges::copy(row, &draft.cell(draft.add_state(dfa.accepts(state)), 0));
    }
    work += dfa.draft().next.size();
    if (std::exchange(count, draft.size()) == draft.size())
      return std::make_shared<const automaton>(std::move(draft));
    if (work > most_work) return nullptr;
    blocks = std::move(split);
  }
}

inline automaton_ptr complement(automaton_draft draft) {
  std::uint32_t outside = none;
  for (std::uint32_t state = 0; state != draft.size(); ++state) {
    draft.accepting[state] ^= 1U;
    for (std::uint32_t id = 1; id != draft.class_count; ++id) {
      if (draft.cell(state, id) != none) continue;
      if (outside == none) outside = draft.add_state(false);
      draft.cell(state, id) = outside;
    }
  }
  return draft.too_large() ? nullptr : std::make_shared<const automaton>(std::move(draft));
}

inline automaton_ptr complement(const automaton& a) { return complement(a.draft()); }

// The trie of the words. A word that is not valid UTF-8 is no text, and is left out.
inline automaton_draft draft_of_words(slice<std::string_view> words) {
  std::vector<code_range> letters;
  std::vector<std::uint32_t> spelled;  // indices of letters, with `none` after each word
  hash_index index;
  for (const std::string_view word : words) {
    if (!is_valid_utf8(word)) continue;
    for (std::size_t at = 0; at != word.size();) {
      const char32_t c = read_utf8(word, at);
      spelled.push_back(index.find_or_add(c));
      if (spelled.back() == letters.size()) letters.push_back({c, c});
    }
    spelled.push_back(none);
  }
  std::vector<slice<code_range>> sets;
  sets.reserve(letters.size());
  for (const code_range& letter : letters) sets.emplace_back(&letter, 1);
  automaton_draft draft;
  std::size_t work = 0;
  const alphabet classes{sets, draft, work};
  if (work > max_automaton_work) return {};
  std::uint32_t state = draft.add_state(false);
  for (const std::uint32_t letter : spelled) {
    if (letter == none) {
      draft.accepting[std::exchange(state, 0)] = 1;
      continue;
    }
    const std::uint32_t id = classes.classes_of(letter).front();
    if (draft.cell(state, id) == none) {
      const std::uint32_t added = draft.add_state(false);
      if (draft.too_large()) return {};
      draft.cell(state, id) = added;
    }
    state = draft.cell(state, id);
  }
  return draft;
}

inline automaton_ptr automaton_of_words(slice<std::string_view> words) {
  automaton_draft draft = draft_of_words(words);
  return draft.size() == 0 ? nullptr : std::make_shared<const automaton>(std::move(draft));
}

// Every text but the words; cheaper than the complement of their automaton.
inline automaton_ptr automaton_without_words(slice<std::string_view> words) {
  automaton_draft draft = draft_of_words(words);
  return draft.size() == 0 ? nullptr : complement(std::move(draft));
}

}  // namespace strictly::detail
