#pragma once

#include <algorithm>
#include <array>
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
#include <strictly/detail/regex/string_problem.hpp>

namespace strictly::detail {

// The code points from `first` up to the next range's belong to one class.
struct class_range {
  char32_t first = 0;
  std::uint32_t class_id = 0;

  friend constexpr bool operator==(const class_range&, const class_range&) = default;
};

constexpr std::size_t range_holding(slice<class_range> ranges, char32_t c) {
  const auto after = std::ranges::upper_bound(ranges, c, {}, &class_range::first);
  return static_cast<std::size_t>(after - ranges.begin()) - 1;
}

// The tables of an automaton while it is being built. Every state is reachable from state 0. Class 0 holds
// the surrogates and nothing else, and leads nowhere.
struct automaton_draft {
  std::vector<class_range> ranges;
  std::uint32_t class_count = 0;
  std::vector<std::uint32_t> next;  // a row of `class_count` for each state
  std::vector<std::uint8_t> accepting;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(accepting.size()); }
  [[nodiscard]] std::uint32_t& cell(std::uint32_t state, std::uint32_t class_id) {
    return next[std::size_t{state} * class_count + class_id];
  }
  [[nodiscard]] bool too_large() const {
    return size() > max_automaton_states || next.size() > max_automaton_cells;
  }
  std::uint32_t add_state(bool accepts) {
    next.resize(next.size() + class_count, none);
    accepting.push_back(accepts ? 1 : 0);
    return size() - 1;
  }

  friend bool operator==(const automaton_draft&, const automaton_draft&) = default;
};

// The fewest bytes in which JSON spells some character from `first` to `last`.
constexpr std::uint32_t fewest_json_bytes(char32_t first, char32_t last) {
  if (last < 0x20) return last >= '\b' && first <= '\r' && (first != '\v' || last != '\v') ? 2 : 6;
  return first == last && (first == '"' || first == '\\') ? 2 : utf8_size(first);
}

// Whether JSON must escape some character from `first` to `last`.
constexpr bool needs_escape(char32_t first, char32_t last) {
  return first < 0x20 || (first <= '"' && last >= '"') || (first <= '\\' && last >= '\\');
}

// How a text is written, which decides how many bytes it takes.
enum class text_spelling : std::uint8_t { json, bare };

// A deterministic automaton over Unicode scalar values. State 0 is the start and `none` is dead. Unless the
// language is empty, every state can reach an accepting one. Immutable.
class automaton {
 public:
  // Some character leads from one state to the other, in at least so many bytes.
  struct step {
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t bytes;
    std::uint32_t next_into;  // another step with the same `to`
  };

  explicit automaton(automaton_draft draft, text_spelling spelling = text_spelling::json)
      : table_(std::move(draft)), spelling_(spelling) {
    index_steps();
    if (by_distance_.size() != size()) {
      drop_dead_states();
      index_steps();
    }
    price_endings();
    // Each state has one dead transition in any case, that of the surrogates.
    never_dies_ = std::cmp_equal(std::ranges::count(table_.next, none), size());
    for (std::size_t i = 0; table_.ranges[i].first < ascii_.size(); ++i) {
      const std::size_t end = std::min<std::size_t>(table_.ranges[i + 1].first, ascii_.size());
      std::fill(ascii_.data() + table_.ranges[i].first, ascii_.data() + end, table_.ranges[i].class_id);
    }
    for (std::size_t i = 0; !needs_escapes_ && table_.ranges[i].first <= '\\'; ++i) {
      if (!needs_escape(table_.ranges[i].first, table_.ranges[i + 1].first - 1)) continue;
      for (std::uint32_t state = 0; state != size(); ++state)
        needs_escapes_ |= next_by_class(state, table_.ranges[i].class_id) != none;
    }
    for (const class_range& range : ranges()) {
      hash_ = mix_hash(hash_, std::uint64_t{range.first} << 32 | range.class_id);
    }
    for (const std::uint8_t flag : table_.accepting) hash_ = mix_hash(hash_, flag);
    hash_ ^= hash_ >> 32;
  }

  [[nodiscard]] std::uint32_t size() const { return table_.size(); }
  [[nodiscard]] bool empty() const { return by_distance_.empty(); }
  [[nodiscard]] bool accepts(std::uint32_t state) const { return table_.accepting[state] != 0; }
  // Whether every text can be continued to one that it accepts.
  [[nodiscard]] bool never_dies() const { return never_dies_; }
  // Whether some text that it accepts has a character that JSON must escape.
  [[nodiscard]] bool needs_escapes() const { return needs_escapes_; }
  [[nodiscard]] std::uint32_t class_count() const { return table_.class_count; }
  [[nodiscard]] slice<class_range> ranges() const { return table_.ranges; }
  [[nodiscard]] slice<step> steps() const { return steps_; }
  [[nodiscard]] const automaton_draft& draft() const { return table_; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

  // The index in `ranges()` of the range that holds `c`.
  [[nodiscard]] std::size_t range_of(char32_t c) const { return range_holding(table_.ranges, c); }
  [[nodiscard]] std::uint32_t class_of(char32_t c) const {
    return c < ascii_.size() ? ascii_[c] : table_.ranges[range_of(c)].class_id;
  }
  [[nodiscard]] std::uint32_t next_by_class(std::uint32_t state, std::uint32_t class_id) const {
    return table_.next[std::size_t{state} * table_.class_count + class_id];
  }
  [[nodiscard]] std::uint32_t next(std::uint32_t state, char32_t c) const {
    return next_by_class(state, class_of(c));
  }

  [[nodiscard]] bool matches(std::string_view utf8) const {
    std::uint32_t state = 0;
    for (std::size_t at = 0; at != utf8.size() && state != none;) {
      const char32_t c = read_utf8(utf8, at);
      state = c == bad_utf8 ? none : next(state, c);
    }
    return state != none && accepts(state);
  }

  // The fewest characters that lead from `state` to acceptance.
  [[nodiscard]] std::uint32_t fewest_characters(std::uint32_t state) const { return distance_[state]; }

  // The fewest bytes of JSON that lead to acceptance in at most `room` characters, or `none`.
  [[nodiscard]] std::uint32_t fewest_bytes(std::uint32_t state, std::uint32_t room) const {
    if (distance_[state] > room || empty()) return none;
    return prices_[std::size_t{std::min(room - distance_[state], last_price_row_)} * size() + state];
  }

  // No state needs more characters than this to reach acceptance in the fewest bytes.
  [[nodiscard]] std::uint32_t farthest_ending() const {
    return empty() ? 0 : distance_[by_distance_.back()] + last_price_row_;
  }

  // The length of the longest text, or `unbounded`.
  [[nodiscard]] std::uint32_t longest() const {
    std::vector<std::uint32_t> exits(size());
    for (const step& s : steps_) ++exits[s.from];
    std::vector<std::uint32_t> length(size());
    std::vector<std::uint32_t> settled;
    settled.reserve(size());
    for (std::uint32_t state = 0; state != size(); ++state) {
      if (exits[state] == 0) settled.push_back(state);
    }
    for (std::size_t i = 0; i != settled.size(); ++i) {
      for_each_step_into(settled[i], [&](const step& s) {
        length[s.from] = std::max(length[s.from], length[s.to] + 1);
        if (--exits[s.from] == 0) settled.push_back(s.from);
      });
    }
    return exits[0] == 0 ? length[0] : unbounded;
  }

  friend bool operator==(const automaton& a, const automaton& b) {
    return &a == &b || (a.hash_ == b.hash_ && a.table_ == b.table_);
  }

 private:
  template <class Visit>
  void for_each_step_into(std::uint32_t state, Visit visit) const {
    for (std::uint32_t i = first_into_[state]; i != none; i = steps_[i].next_into) visit(steps_[i]);
  }

  // Lists the steps, and walks them backwards from the accepting states.
  void index_steps() {
    std::vector<std::uint32_t> bytes(class_count(), none);
    for (std::size_t i = 0; i != table_.ranges.size(); ++i) {
      const auto [first, class_id] = table_.ranges[i];
      const char32_t last = i + 1 == table_.ranges.size() ? last_code_point : table_.ranges[i + 1].first - 1;
      bytes[class_id] =
          std::min(bytes[class_id],
                   spelling_ == text_spelling::bare ? utf8_size(first) : fewest_json_bytes(first, last));
    }
    hash_ = 0;
    steps_.clear();
    steps_.reserve(std::size_t{size()} * 2);
    first_into_.assign(size(), none);
    distance_.assign(size(), none);
    by_distance_.clear();
    by_distance_.reserve(size());
    for (std::uint32_t from = 0; from != size(); ++from) {
      index_steps_from(from, bytes);
      if (!accepts(from)) continue;
      distance_[from] = 0;
      by_distance_.push_back(from);
    }
    for (std::size_t i = 0; i != by_distance_.size(); ++i) {
      for_each_step_into(by_distance_[i], [&](const step& s) {
        if (distance_[s.from] != none) return;
        distance_[s.from] = distance_[s.to] + 1;
        by_distance_.push_back(s.from);
      });
    }
  }

  void index_steps_from(std::uint32_t from, const std::vector<std::uint32_t>& bytes) {
    const std::uint32_t* const row = &table_.cell(from, 0);
    for (std::uint32_t class_id = 1, count = class_count(); class_id != count; ++class_id) {
      const std::uint32_t to = row[class_id];
      if (to == none) continue;
      hash_ = mix_hash(hash_, std::uint64_t{from * count + class_id} << 32 | to);
      const std::uint32_t latest = first_into_[to];
      if (latest != none && steps_[latest].from == from) {
        steps_[latest].bytes = std::min(steps_[latest].bytes, bytes[class_id]);
      } else {
        first_into_[to] = static_cast<std::uint32_t>(steps_.size());
        steps_.push_back({from, to, bytes[class_id], latest});
      }
    }
  }

  void drop_dead_states() {
    std::vector<std::uint32_t> renamed(size(), none);
    std::uint32_t kept = 0;
    for (std::uint32_t state = 0; state != size(); ++state) {
      if (distance_[state] != none) renamed[state] = kept++;
    }
    for (std::uint32_t state = 0; state != size(); ++state) {
      const std::uint32_t row = state == 0 ? 0 : renamed[state];  // the start stays even when dead
      if (row == none) continue;
      table_.accepting[row] = table_.accepting[state];
      for (std::uint32_t class_id = 0; class_id != class_count(); ++class_id) {
        const std::uint32_t to = table_.cell(state, class_id);
        table_.cell(row, class_id) = to == none ? none : renamed[to];
      }
    }
    table_.accepting.resize(std::max(kept, 1U));
    table_.next.resize(std::size_t{size()} * class_count());
  }

  // The price of an ending is its size in bytes of JSON. Row r holds each state's lowest price among the
  // endings with at most r characters more than its shortest. One row nearly always settles it: more are
  // needed only where a longer ending takes fewer bytes, as in ^(ab|雪)$.
  void price_endings() {
    constexpr std::size_t max_work = 2'000'000;  // past it, a price is still that of a real ending
    for (std::uint32_t row = 0; !empty(); ++row) {
      last_price_row_ = row;
      prices_.resize(prices_.size() + size(), none);
      std::uint32_t* const prices = prices_.data() + std::size_t{row} * size();
      for (const std::uint32_t state : by_distance_) {
        if (accepts(state)) prices[state] = 0;
        for_each_step_into(state, [&](const step& s) {
          const std::uint32_t detour = distance_[s.to] + 1 - distance_[s.from];
          if (detour == 0) prices[s.from] = std::min(prices[s.from], prices[s.to] + s.bytes);
        });
      }
      if (row != 0) price_detours(row);
      const auto improves = [&](const step& s) { return prices[s.to] + s.bytes < prices[s.from]; };
      if (row * steps_.size() > max_work || std::ranges::none_of(steps_, improves)) return;
    }
  }

  void price_detours(std::uint32_t row) {
    std::uint32_t* const prices = prices_.data() + std::size_t{row} * size();
    const auto relax = [&](const step& s) {
      const std::uint32_t detour = distance_[s.to] + 1 - distance_[s.from];
      if (detour > row) return;
      prices[s.from] = std::min(prices[s.from], prices_[std::size_t{row - detour} * size() + s.to] + s.bytes);
    };
    // The first pass takes the detours, and the second carries what they save to the states before them.
    for (const step& s : steps_) relax(s);
    for (const std::uint32_t state : by_distance_) for_each_step_into(state, relax);
  }

  automaton_draft table_;
  std::array<std::uint32_t, 128> ascii_{};
  std::vector<step> steps_;
  std::vector<std::uint32_t> first_into_;
  std::vector<std::uint32_t> distance_;
  std::vector<std::uint32_t> by_distance_;  // the live states, nearest to acceptance first
  std::vector<std::uint32_t> prices_;
  std::uint32_t last_price_row_ = 0;
  std::uint64_t hash_ = 0;
  text_spelling spelling_;
  bool never_dies_ = false;
  bool needs_escapes_ = false;
};

using automaton_ptr = std::shared_ptr<const automaton>;

// The automaton of every text.
inline const automaton_ptr& any_text() {
  static const automaton_ptr value = std::make_shared<const automaton>(
      automaton_draft{{{0, 1}, {first_surrogate, 0}, {last_surrogate + 1, 1}}, 2, {none, 0}, {1}});
  return value;
}

}  // namespace strictly::detail
