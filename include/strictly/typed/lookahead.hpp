#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <strictly/typed/container_check.hpp>
#include <strictly/typed/equality.hpp>
#include <strictly/typed/prepared_shape.hpp>
#include <strictly/typed/scanner.hpp>

namespace strictly::detail::typed {

// Chooses among options that open with the same bracket, by following them all at once until one is left.
// It remembers how far each option got in every container on the way, so the choices nested in that stretch
// need no look of their own: no byte is scanned more than twice, however deep choices nest.
class lookahead {
 public:
  struct verdict {
    const option* chosen = nullptr;  // if none fits, the one that got furthest
    std::size_t reach = 0;
    std::size_t culprit = 0;  // the record that failed first
    bool is_tied = false;     // none fits, and another got as far and failed for a reason of its own

    [[nodiscard]] bool fits() const { return reach == unharmed; }
  };

  explicit lookahead(const prepared_shape& rules) : rules_(&rules), record_of_(rules.nodes.size()) {}

  [[nodiscard]] bool is_running() const { return !levels_.empty(); }
  [[nodiscard]] bool has_passed(std::size_t offset) const {
    return !records_.empty() && records_.back().offset >= offset;
  }

  // `tokens` has just read the opening bracket. False if no option opens with it.
  bool start(node_id choice, token kind, const scanner& tokens) {
    records_.clear();
    outer_depth_ = tokens.depth() - 1;
    levels_.push_back({0, 0, tokens.start()});
    add_options(choice, kind);
    if (candidates_.empty()) levels_.clear();
    return is_running();
  }

  // Takes the next token. Once it is no longer running, `tokens` is back before the opening bracket.
  STRICTLY_NOINLINE void follow(token next, scanner& tokens, repeat_finder& repeats) {
    const std::size_t start = levels_.front().offset;
    if (is_opening(next)) {
      open(next, tokens.start());
    } else if (next == token::close) {
      close(tokens, repeats);
    } else {
      take_scalar(next, tokens);
    }
    if (levels_.size() > 1 || (levels_.size() == 1 && candidates_.size() > 1)) return;
    levels_.clear();
    candidates_.clear();
    tokens.go_to_value(start, outer_depth_);
  }

  // For a container that a look has passed.
  verdict decide(node_id choice, std::size_t offset) {
    std::size_t first = 0;
    for (std::size_t last = records_.size(); first != last;) {
      const std::size_t middle = first + (last - first) / 2;
      if (records_[middle].offset < offset) {
        first = middle + 1;
      } else {
        last = middle;
      }
    }
    index_records(first, offset);
    return furthest(choice, offset);
  }

 private:
  static constexpr std::size_t unharmed = SIZE_MAX;

  // How far into the text one option held for the container at `offset`.
  struct record {
    std::size_t offset;
    std::size_t reach;
    std::size_t culprit;
    node_id node;
  };

  struct candidate {
    container_check check;
    std::size_t record;
  };

  struct level {
    std::size_t first_candidate;
    std::size_t first_record;
    std::size_t offset;
  };

  [[nodiscard]] const record* find_record(node_id node, std::size_t offset) const {
    if (record_of_[node] >= records_.size()) return nullptr;
    const record& found = records_[record_of_[node]];
    return found.node == node && found.offset == offset ? &found : nullptr;
  }

  void index_records(std::size_t first, std::size_t offset) {
    for (; first != records_.size() && records_[first].offset == offset; ++first) {
      record_of_[records_[first].node] = first;
    }
  }

  [[nodiscard]] verdict furthest(node_id choice, std::size_t offset) const {
    verdict best{nullptr, offset};
    if (choice == none) return best;
    for (const option& tried : rules_->options_of(choice)) {
      const record* const found = find_record(tried.node, offset);
      if (found == nullptr || found->reach < best.reach) continue;
      if (found->reach != best.reach) best = {&tried, found->reach, found->culprit};
      best.is_tied |= found->culprit != best.culprit;
      if (best.fits()) break;
    }
    return best;
  }

  void add_options(node_id choice, token kind) {
    if (choice == none) return;
    const std::size_t offset = levels_.back().offset;
    for (const option& tried : rules_->options_of(choice)) {
      if (!rules_->admits(tried.node, kind) || find_record(tried.node, offset) != nullptr) continue;
      record_of_[tried.node] = records_.size();
      candidates_.push_back({{*rules_, tried.node, kind}, records_.size()});
      records_.push_back({offset, unharmed, records_.size(), tried.node});
    }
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

  void take_scalar(token kind, const scanner& tokens) {
    sift([&](candidate& followed) {
      container_check& check = followed.check;
      if (kind == token::key)
        return check.take_key(*rules_, tokens.value()) == no_fault ? unharmed : tokens.start();
      if (check.expected() == none || !rules_->find_option(check.expected(), kind, tokens.value())) {
        return tokens.start();
      }
      check.end_part(*rules_);
      return unharmed;
    });
  }

  void open(token kind, std::size_t offset) {
    const std::size_t first = levels_.back().first_candidate;
    const std::size_t last = candidates_.size();
    levels_.push_back({last, records_.size(), offset});
    for (std::size_t i = first; i != last; ++i) add_options(candidates_[i].check.expected(), kind);
  }

  void close(const scanner& tokens, repeat_finder& repeats) {
    const level closed = levels_.back();
    for (; candidates_.size() != closed.first_candidate; candidates_.pop_back()) {
      const container_check& check = candidates_.back().check;
      if (check.close() != no_fault ||
          (check.node().unique && repeats.first_repeat(tokens.text(), closed.offset) != none)) {
        records_[candidates_.back().record].reach = tokens.start();
      }
    }
    levels_.pop_back();
    if (levels_.empty()) return;
    index_records(closed.first_record, closed.offset);
    sift([&](candidate& followed) {
      const verdict inner = furthest(followed.check.expected(), closed.offset);
      if (inner.chosen != nullptr && !inner.fits()) records_[followed.record].culprit = inner.culprit;
      followed.check.end_part(*rules_);
      return inner.reach;
    });
  }

  const prepared_shape* rules_;
  std::vector<level> levels_;
  std::vector<candidate> candidates_;
  std::vector<record> records_;         // by offset
  std::vector<std::size_t> record_of_;  // by node; stale unless the record names that node and offset
  std::size_t outer_depth_ = 0;
};

}  // namespace strictly::detail::typed
