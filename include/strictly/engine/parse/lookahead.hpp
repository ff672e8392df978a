#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/json/scanner.hpp>
#include <strictly/engine/parse/container_check.hpp>
#include <strictly/engine/parse/equality.hpp>
#include <strictly/engine/parse/prepared_shape.hpp>

namespace strictly::detail {

struct verdict {
  const option* chosen = nullptr;  // if none fits, the one that got furthest
  bool is_tied = false;            // none fits, and another got as far and failed for a reason of its own
};

// Chooses among options that open with the same bracket, by following them all at once until one is left.
// It remembers how far each option got in every container on the way, so the choices nested in that stretch
// need no look of their own: no byte is scanned more than twice, however deep choices nest.
class lookahead {
 public:
  explicit lookahead(const prepared_shape& rules)
      : rules_(&rules), record_of_(static_cast<std::uint32_t>(rules.nodes.size())) {}

  // `tokens` has just read an opening bracket. False if it is already known which option of `choice` it
  // opens.
  bool start(node_id choice, json_token kind, const scanner& tokens) {
    text_ = tokens.text();
    if (!records_.empty() && records_.back().offset >= tokens.start()) return false;
    records_.truncate(0);
    outer_depth_ = tokens.depth() - 1;
    levels_.add({0, 0, tokens.start()});
    add_options(choice, kind);
    if (candidates_.empty()) levels_.truncate(0);
    return !levels_.empty();
  }

  // Takes the next token. Returns false when it has seen enough, and has put `tokens` back before the
  // bracket.
  STRICTLY_NOINLINE bool follow(json_token next, scanner& tokens) {
    const std::size_t start = levels_[0].offset;
    text_ = tokens.text();
    if (is_opening(next)) {
      open(next, tokens.start());
    } else if (next == json_token::close) {
      close(tokens);
    } else {
      take_scalar(next, tokens);
    }
    if (levels_.size() > 1 || (levels_.size() == 1 && candidates_.size() > 1)) return true;
    levels_.truncate(0);
    candidates_.clear();
    tokens.go_to_value(start, outer_depth_);
    return false;
  }

  // The option of `choice` for the container at `offset`, which has been looked at.
  verdict decide(node_id choice, std::size_t offset) {
    const record* const first = std::ranges::lower_bound(records_, offset, {}, &record::offset);
    index_records(static_cast<std::uint32_t>(first - records_.data()), offset);
    return furthest(choice, offset);
  }

  // The index of the first element that equals an earlier one, or `none`. The array at `offset` is whole.
  std::uint32_t first_repeat(std::string_view text, std::size_t offset) {
    return repeats_.first_repeat(text, offset);
  }

 private:
  static constexpr std::size_t unharmed = SIZE_MAX;

  struct leader : verdict {
    std::size_t reach = 0;
    std::uint32_t culprit = 0;
  };

  // How far into the text one option held for the container at `offset`.
  struct record {
    std::size_t offset;
    std::size_t reach;
    std::uint32_t culprit;  // the record in which its failure began
    node_id node;
  };

  struct candidate {
    container_check check;
    std::uint32_t record;
  };

  struct level {
    std::size_t first_candidate;
    std::uint32_t first_record;
    std::size_t offset;
  };

  [[nodiscard]] const record* find_record(node_id node, std::size_t offset) const {
    if (record_of_[node] >= records_.size()) return nullptr;
    const record& found = records_[record_of_[node]];
    return found.node == node && found.offset == offset ? &found : nullptr;
  }

  void index_records(std::uint32_t first, std::size_t offset) {
    for (; first != records_.size() && records_[first].offset == offset; ++first) {
      record_of_[records_[first].node] = first;
    }
  }

  [[nodiscard]] leader furthest(node_id choice, std::size_t offset) const {
    leader best{{}, offset};
    if (choice == none) return best;
    rules_->for_each_option(choice, text_, offset, [&](const option& tried) {
      const record* const found = best.reach == unharmed ? nullptr : find_record(tried.node, offset);
      if (found == nullptr || found->reach < best.reach) return;
      if (found->reach != best.reach) best = {{&tried}, found->reach, found->culprit};
      best.is_tied |= found->culprit != best.culprit;
    });
    return best;
  }

  void add_options(node_id choice, json_token kind) {
    if (choice == none) return;
    const std::size_t offset = levels_.back().offset;
    rules_->for_each_option(choice, text_, offset, [&](const option& tried) {
      if (!rules_->admits(tried.node, kind) || find_record(tried.node, offset) != nullptr) return;
      record_of_[tried.node] = records_.size();
      candidates_.push_back({{*rules_, tried.node, kind}, records_.size()});
      records_.add({offset, unharmed, records_.size(), tried.node});
    });
  }

  // Drops the innermost level's candidates for which `reach_of` says where they failed.
  template <class Reach>
  void sift(Reach reach_of) {
    for (std::size_t i = levels_.back().first_candidate; i != candidates_.size();) {
      const std::size_t reach = records_[candidates_[i].record].reach = reach_of(candidates_[i]);
      if (reach == unharmed) {
        ++i;
      } else {
        if (i + 1 != candidates_.size()) candidates_[i] = std::move(candidates_.back());
        candidates_.pop_back();
      }
    }
  }

  void take_scalar(json_token kind, const scanner& tokens) {
    sift([&](candidate& followed) {
      container_check& check = followed.check;
      if (kind == json_token::key)
        return check.take_key(*rules_, tokens.value()) == no_fault ? unharmed : tokens.start();
      const option* const taken =
          check.expected() == none ? nullptr : rules_->find_option(check.expected(), kind, tokens.value());
      if (taken == nullptr) return tokens.start();
      check.end_part(*rules_, taken->node);
      return unharmed;
    });
  }

  void open(json_token kind, std::size_t offset) {
    const std::size_t first = levels_.back().first_candidate;
    const std::size_t last = candidates_.size();
    levels_.add({last, records_.size(), offset});
    for (std::size_t i = first; i != last; ++i) add_options(candidates_[i].check.expected(), kind);
  }

  void close(const scanner& tokens) {
    const level closed = levels_.back();
    for (; candidates_.size() != closed.first_candidate; candidates_.pop_back()) {
      const container_check& check = candidates_.back().check;
      if (check.close(*rules_) != no_fault ||
          (check.node().unique && first_repeat(tokens.text(), closed.offset) != none)) {
        records_[candidates_.back().record].reach = tokens.start();
      }
    }
    levels_.truncate(levels_.size() - 1);
    if (levels_.empty()) return;
    index_records(closed.first_record, closed.offset);
    sift([&](candidate& followed) {
      const leader inner = furthest(followed.check.expected(), closed.offset);
      if (inner.chosen != nullptr && inner.reach != unharmed)
        records_[followed.record].culprit = inner.culprit;
      followed.check.end_part(*rules_, inner.chosen == nullptr ? none : inner.chosen->node);
      return inner.reach;
    });
  }

  const prepared_shape* rules_;
  std::string_view text_;
  table<level> levels_;
  std::vector<candidate> candidates_;
  table<record> records_;           // by offset
  table<std::uint32_t> record_of_;  // by node; stale unless the record names that node and offset
  std::size_t outer_depth_ = 0;
  repeat_finder repeats_;
};

}  // namespace strictly::detail
