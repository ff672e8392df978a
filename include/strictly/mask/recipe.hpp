#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <strictly/grammar/ending_prices.hpp>
#include <strictly/vocabulary/token_set.hpp>

namespace strictly::detail {

// A mask as the parts that it is the union of. They belong to the vocabulary and its memo.
class mask_recipe {
 public:
  // Takes tokens whatever they leave to be written.
  static constexpr cost no_budget = ~cost{0};

  void clear(cost budget) {
    base_ = nullptr;
    sets_.clear();
    runs_.clear();
    runs_.reserve(32);
    sets_.reserve(16);
    budget_ = budget;
    highest_cost_ = 0;
    is_narrowed_ = false;
  }

  void add(std::span<const std::uint32_t> tokens) { runs_.push_back(tokens); }

  void add(const token_set& tokens) {
    if (tokens.is_dense() && base_ == nullptr) {
      base_ = &tokens;
    } else if (!tokens.empty() && &tokens != base_) {
      sets_.push_back(&tokens);
    }
  }

  [[nodiscard]] bool has_budget() const { return budget_ != no_budget; }
  [[nodiscard]] cost budget() const { return budget_; }

  // Whether tokens that leave `ending` to be written may be added.
  bool affords(cost ending) {
    if (ending > budget_) {
      is_narrowed_ = true;
      return false;
    }
    highest_cost_ = std::max(highest_cost_, ending);
    return true;
  }

  [[nodiscard]] bool is_narrowed() const { return is_narrowed_; }
  [[nodiscard]] bool is_same_under(cost budget) const {
    return budget == budget_ || (!is_narrowed_ && highest_cost_ <= budget);
  }

  void write(mask_word* mask, std::size_t words) const {
    if (base_ != nullptr) {
      std::memcpy(mask, base_->bits().data(), words * sizeof(mask_word));
    } else {
      std::memset(mask, 0, words * sizeof(mask_word));
    }
    for (const token_set* const set : sets_) set->add_to(mask);
    for (const std::span<const std::uint32_t> run : runs_) {
      for (const std::uint32_t token : run) set_bit(mask, token);
    }
  }

 private:
  const token_set* base_ = nullptr;
  std::vector<const token_set*> sets_;
  std::vector<std::span<const std::uint32_t>> runs_;
  cost budget_ = no_budget;
  cost highest_cost_ = 0;
  bool is_narrowed_ = false;
};

}  // namespace strictly::detail
