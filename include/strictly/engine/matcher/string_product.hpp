#pragma once

// Follows several strings at once, and knows the cheapest ending among them. Most tokens leave the strings in
// one of a few combinations of places, so each combination is priced once and each step between two is taken
// once.

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/engine/json_grammar/tables.hpp>
#include <strictly/engine/lexeme/string_reader.hpp>
#include <strictly/engine/lexeme/work_meter.hpp>

namespace strictly::detail {

struct open_string {
  string_reader reader;
  string_cursor start;
  cost after;  // the cost of what follows it, under a budget
};

class string_product {
 public:
  string_product(std::span<const open_string> strings, work_meter& meter)
      : strings_(strings), meter_(meter) {}

  // These two only note the bytes. The work waits until an ending is asked for.
  void push(char byte) { path_.push_back(byte); }
  void pop() {
    path_.pop_back();
    if (known_.size() > path_.size() + 1) known_.pop_back();
  }
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(path_.size()); }

  // After the bytes so far. Empty if every string refuses them or has closed.
  std::optional<cost> ending() {
    if (known_.empty()) {
      places first;
      for (std::uint32_t i = 0; i != strings_.size(); ++i) first.emplace_back(i, strings_[i].start);
      known_.push_back(number_of(std::move(first)));
    }
    while (known_.size() != path_.size() + 1) {
      meter_.spend(1);
      const auto byte = static_cast<unsigned char>(path_[known_.size() - 1]);
      if (states_[known_.back()].next[byte] == none) add_step(known_.back(), byte);
      known_.push_back(states_[known_.back()].next[byte]);
    }
    const state& reached = states_[known_.back()];
    return reached.left.empty() ? std::nullopt : std::optional{reached.ending};
  }

 private:
  using places = std::vector<std::pair<std::uint32_t, string_cursor>>;  // of the strings that are left

  struct state {
    places left;
    cost ending = endless;
    std::array<std::uint32_t, 256> next{};
  };

  void add_step(std::uint32_t from, unsigned char byte) {
    places left;
    for (auto [index, cursor] : states_[from].left) {
      const string_reader& reader = strings_[index].reader;
      meter_.spend(2 * reader.byte_steps() + cache_miss_steps(strings_.size()));
      if (reader.advance(cursor, static_cast<char>(byte)) == step_result::taken)
        left.emplace_back(index, reader.simplified(cursor));
    }
    const std::uint32_t to = number_of(std::move(left));
    states_[from].next[byte] = to;
  }

  std::uint32_t number_of(places left) {
    std::uint64_t hash = 0;
    for (const auto& [index, cursor] : left)
      hash = mix_hash(mix_hash(hash, std::uint64_t{index} << 32 | cursor.state),
                      std::uint64_t{cursor.length} << 32 | cursor.unit);
    const std::uint32_t number =
        index_.find_or_add(hash, [&](std::uint32_t known) { return states_[known].left == left; });
    if (number != states_.size()) return number;
    meter_.spend(100 + 4 * left.size());
    state& added = states_.emplace_back(std::move(left));
    added.next.fill(none);
    for (const auto& [index, cursor] : added.left)
      added.ending =
          std::min(added.ending, strings_[index].reader.shortest_ending(cursor) + strings_[index].after);
    return number;
  }

  std::span<const open_string> strings_;
  work_meter& meter_;
  std::vector<state> states_;
  hash_index index_;
  std::string path_;
  std::vector<std::uint32_t> known_;  // the state after each of its first bytes, and before them
};

}  // namespace strictly::detail
