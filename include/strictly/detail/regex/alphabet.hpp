#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/regex/automaton.hpp>
#include <strictly/detail/regex/code_point_set.hpp>
#include <strictly/detail/regex/string_problem.hpp>

namespace strictly::detail {

// Sorts items into groups by the sets that they belong to. Group 0 is in no set.
class set_partition {
 public:
  struct group {
    std::uint32_t set = none;    // the last set that it is in
    std::uint32_t parent = 0;    // the group that is in the same sets but for that one
    std::uint32_t child = 0;     // the latest group whose parent it is
    std::uint32_t label = none;  // for the caller to use
  };

  void reset(std::uint32_t items) {
    group_of_.assign(items, 0);
    groups_.assign(1, {});
  }

  // All of one set's items are added before any of the next set's.
  void add(std::uint32_t item, std::uint32_t set) {
    const std::uint32_t old = group_of_[item];
    if (groups_[groups_[old].child].set != set) {
      groups_[old].child = static_cast<std::uint32_t>(groups_.size());
      groups_.push_back({set, old});
    }
    group_of_[item] = groups_[old].child;
  }

  [[nodiscard]] std::uint32_t group_of(std::uint32_t item) const { return group_of_[item]; }
  [[nodiscard]] group& operator[](std::uint32_t id) { return groups_[id]; }

 private:
  std::vector<std::uint32_t> group_of_;
  std::vector<group> groups_;
};

// Divides the code points into the classes that some sets cannot tell apart.
class alphabet {
 public:
  // Fills the draft's ranges and class count, unless `work` passes the limit.
  alphabet(slice<slice<code_range>> sets, automaton_draft& draft, std::size_t& work) {
    cut(sets, draft.ranges);
    set_partition partition;
    partition.reset(static_cast<std::uint32_t>(draft.ranges.size()));
    for (std::uint32_t set = 0; set != sets.size(); ++set) {
      if (work > max_automaton_work) return;
      for_each_piece(sets[set], draft.ranges, [&](std::uint32_t piece) {
        partition.add(piece, set);
        work += 8;  // for the memory that a group takes
      });
    }
    draft.class_count = 1;
    for (std::uint32_t piece = 0; piece != draft.ranges.size(); ++piece) {
      if (is_surrogate(draft.ranges[piece].first)) continue;
      std::uint32_t& label = partition[partition.group_of(piece)].label;
      if (label == none) label = draft.class_count++;
      draft.ranges[piece].class_id = label;
    }
    list_classes(sets, draft);
    const auto same_class = [](class_range a, class_range b) { return a.class_id == b.class_id; };
    draft.ranges.erase(std::unique(draft.ranges.begin(), draft.ranges.end(), same_class), draft.ranges.end());
  }

  [[nodiscard]] slice<std::uint32_t> classes_of(std::uint32_t set) const {
    return {classes_.data() + starts_[set], starts_[set + 1] - starts_[set]};
  }

 private:
  // Cuts the code points into pieces at both ends of every range.
  void cut(slice<slice<code_range>> sets, std::vector<class_range>& pieces) {
    std::vector<char32_t> wide{first_surrogate, last_surrogate + 1};  // the cuts beyond ASCII
    const auto cut_at = [&](char32_t c) {
      if (c < ascii_piece_.size()) {
        ascii_piece_[c] = 1;
      } else if (c <= last_code_point) {
        wide.push_back(c);
      }
    };
    cut_at(0);
    for (const auto set : sets) {
      for (const code_range& range : set) {
        cut_at(range.first);
        cut_at(range.last + 1);
      }
    }
    std::sort(wide.begin(), wide.end());
    wide.erase(std::unique(wide.begin(), wide.end()), wide.end());
    pieces.reserve(wide.size() + 64);
    for (char32_t c = 0; c != ascii_piece_.size(); ++c) {
      if (ascii_piece_[c] == 0) continue;
      ascii_piece_[c] = static_cast<std::uint8_t>(pieces.size());
      pieces.push_back({c, 0});
    }
    for (const char32_t c : wide) pieces.push_back({c, 0});
  }

  template <class Visit>
  void for_each_piece(slice<code_range> set, const std::vector<class_range>& pieces, Visit visit) const {
    for (const code_range& range : set) {
      std::size_t piece =
          range.first < ascii_piece_.size() ? ascii_piece_[range.first] : range_holding(pieces, range.first);
      for (; piece != pieces.size() && pieces[piece].first <= range.last; ++piece) {
        visit(static_cast<std::uint32_t>(piece));
      }
    }
  }

  void list_classes(slice<slice<code_range>> sets, const automaton_draft& draft) {
    std::vector<std::uint32_t> listed_for(draft.class_count, none);
    starts_.reserve(sets.size() + 1);
    classes_.reserve(sets.size() * 2);
    for (std::uint32_t set = 0; set != sets.size(); ++set) {
      starts_.push_back(classes_.size());
      for_each_piece(sets[set], draft.ranges, [&](std::uint32_t piece) {
        const std::uint32_t id = draft.ranges[piece].class_id;
        if (id != 0 && std::exchange(listed_for[id], set) != set) classes_.push_back(id);
      });
    }
    starts_.push_back(classes_.size());
  }

  std::array<std::uint8_t, 128> ascii_piece_{};
  std::vector<std::uint32_t> classes_;
  std::vector<std::size_t> starts_;
};

}  // namespace strictly::detail
