#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include <strictly/detail/core/inlining.hpp>
#include <strictly/engine/json_grammar/ending_prices.hpp>
#include <strictly/engine/json_grammar/position.hpp>
#include <strictly/engine/lexeme/memo.hpp>
#include <strictly/engine/lexeme/shortcut.hpp>
#include <strictly/engine/matcher/budget_effect.hpp>
#include <strictly/engine/tokens/token_set.hpp>

namespace strictly::detail {

// Some tokens that the vocabulary or its memo owns: a set, or else a list of ids.
struct mask_part {
  const void* tokens;
  std::size_t list_size;

  [[nodiscard]] const token_set* set() const {
    return list_size == 0 ? static_cast<const token_set*>(tokens) : nullptr;
  }

  void add_to(mask_word* mask) const {
    if (list_size == 0) return set()->add_to(mask);
    for (const std::uint32_t token : std::span{static_cast<const std::uint32_t*>(tokens), list_size})
      set_bit(mask, token);
  }

  template <class Visit>
  void for_each(Visit visit) const {
    if (list_size == 0) return set()->for_each(visit);
    for (const std::uint32_t token : std::span{static_cast<const std::uint32_t*>(tokens), list_size})
      visit(token);
  }

  friend bool operator==(const mask_part&, const mask_part&) = default;
};

// The union of some large parts. Once it has been written often enough, it is kept as a whole mask.
struct cached_union {
  static constexpr std::uint32_t worthwhile_uses = 24;

  cached_union() = default;
  cached_union(cached_union&& /*unused*/) noexcept {}

  void note_use(std::span<const mask_word> mask, memo& cache) const {
    // Read first, so that threads stop writing to the count once it has served.
    if (uses.load(std::memory_order_relaxed) > worthwhile_uses) return;
    if (uses.fetch_add(1, std::memory_order_relaxed) != worthwhile_uses) return;
    mask_word* const copy = cache.take_spare(mask.size());
    if (copy == nullptr) return;
    std::memcpy(copy, mask.data(), mask.size_bytes());
    whole.store(copy, std::memory_order_release);
  }

  static std::size_t memory() { return 0; }

  mutable std::atomic<std::uint32_t> uses{0};
  mutable std::atomic<const mask_word*> whole{nullptr};
};

struct union_question {
  using key = std::vector<mask_part>;

  const key& parts;

  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t mixed = 0;
    for (const mask_part& part : parts)
      mixed = mix_hash(mixed, reinterpret_cast<std::uintptr_t>(part.tokens));
    return mixed;
  }
  [[nodiscard]] key store() const { return parts; }
  [[nodiscard]] bool is(const key& other) const { return parts == other; }
  [[nodiscard]] std::size_t key_memory() const { return parts.size() * sizeof(mask_part); }
};

// An item that a walk has followed to its end.
struct ended_scalar {
  trie_place place;
  item scalar;
  bool with_own_tokens;  // those that end at `place`
};

// Tokens that the recogniser allows, and that may have to go as repeats.
struct doubted_part {
  mask_part tokens;
  doubt degree;
};

// A mask as the parts that it is the union of, less a few tokens.
class mask_recipe {
 public:
  // Takes tokens whatever they leave to be written.
  static constexpr cost no_budget = ~cost{0};

  void clear(cost budget) {
    large_.clear();
    small_.clear();
    ended_.clear();
    doubted_.clear();
    removed_.clear();
    doubt_ = doubt::never;
    if (small_.capacity() == 0) {
      large_.reserve(16);
      small_.reserve(32);
      ended_.reserve(8);
    }
    weight_ = 0;
    union_ = nullptr;
    budget_ = budget;
    highest_cost_ = 0;
    is_narrowed_ = false;
    on_text_ = on_value_ = {};
  }

  void add(std::span<const std::uint32_t> tokens) { add({tokens.data(), tokens.size()}, tokens.size()); }

  void add(const token_set& tokens) {
    if (!tokens.empty())
      add({&tokens, 0}, tokens.is_dense() ? tokens.bits().size() / 4 : tokens.patch_count());
  }

  // The parts added from now on have this doubt. Returns that which they had before.
  doubt set_doubt(doubt degree) { return std::exchange(doubt_, degree); }
  [[nodiscard]] const std::vector<doubted_part>& doubted() const { return doubted_; }
  // The least doubt that calls for a check.
  [[nodiscard]] doubt least_checked() const {
    if (!has_budget()) return doubt::always;
    return is_narrowed_ || highest_cost_ + near_budget_margin >= budget_ ? doubt::near_budget
                                                                         : doubt::under_budget;
  }
  [[nodiscard]] std::vector<std::uint32_t>& removed() { return removed_; }

  // A stack for the walk, kept here so that its room serves each mask.
  [[nodiscard]] std::vector<ended_scalar>& ended() { return ended_; }

  [[nodiscard]] bool has_budget() const { return budget_ != no_budget; }
  [[nodiscard]] cost budget() const { return budget_; }

  // Whether tokens that leave `ending` to be written may be added. The budget counts the token too.
  bool affords(cost ending) {
    if (ending >= budget_) {
      is_narrowed_ = true;
      return false;
    }
    highest_cost_ = std::max(highest_cost_, ending);
    return true;
  }

  // What the withheld tokens do to the free text in which they start, and to any part of a JSON value.
  [[nodiscard]] budget_effect& on_text() { return on_text_; }
  [[nodiscard]] budget_effect& on_value() { return on_value_; }

  // The budget has withheld a token after the walk, so the effects hold for this step alone.
  void note_narrowed() { is_narrowed_ = true; }

  // Serves the next step, whose budget `is_same_under` has accepted.
  void set_budget(cost budget) { budget_ = budget; }

  [[nodiscard]] bool is_same_under(cost budget) const {
    return budget == budget_ || (!is_narrowed_ && highest_cost_ < budget);
  }

  // Roughly how many words `write` touches beside the mask itself.
  [[nodiscard]] std::size_t weight() const { return weight_ + small_.size(); }

  // `cache` is the memo that owns the parts.
  void write(std::span<mask_word> mask, memo& cache) {
    // Copying a mask costs about as much as clearing one and patching one word in twelve.
    if (union_ == nullptr && weight_ > mask.size() / 12) {
      union_ = &cache.find_or_add(union_question{large_}, [] { return cached_union{}; });
    }
    if (const mask_word* const whole = union_ ? union_->whole.load(std::memory_order_acquire) : nullptr) {
      std::memcpy(mask.data(), whole, mask.size_bytes());
    } else {
      write_large_parts(mask);
      if (union_ != nullptr) union_->note_use(mask, cache);
    }
    for (const mask_part& part : small_) part.add_to(mask.data());
    for (const std::uint32_t token : removed_) clear_bit(mask.data(), token);
  }

 private:
  static constexpr std::size_t large_part = 12;

  STRICTLY_INLINE void add(mask_part part, std::size_t weight) {
    (weight < large_part ? small_ : large_).push_back(part);
    if (weight >= large_part) weight_ += weight;
    if (doubt_ != doubt::never) add_doubted(part);
  }

  STRICTLY_NOINLINE void add_doubted(mask_part part) { doubted_.push_back({part, doubt_}); }

  void write_large_parts(std::span<mask_word> mask) const {
    const auto base = std::find_if(large_.begin(), large_.end(), [](const mask_part& part) {
      return part.set() && part.set()->is_dense();
    });
    if (base == large_.end()) {
      std::memset(mask.data(), 0, mask.size_bytes());
    } else {
      std::memcpy(mask.data(), base->set()->bits().data(), mask.size_bytes());
    }
    for (auto part = large_.begin(); part != large_.end(); ++part) {
      if (part != base) part->add_to(mask.data());
    }
  }

  std::vector<mask_part> large_;
  std::vector<mask_part> small_;
  std::vector<ended_scalar> ended_;
  std::vector<doubted_part> doubted_;
  std::vector<std::uint32_t> removed_;
  doubt doubt_ = doubt::never;
  std::size_t weight_ = 0;  // of the large parts, in patches
  const cached_union* union_ = nullptr;
  cost budget_ = no_budget;
  cost highest_cost_ = 0;
  budget_effect on_text_;
  budget_effect on_value_;
  bool is_narrowed_ = false;
};

}  // namespace strictly::detail
