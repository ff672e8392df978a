#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <llama.h>

#include <strictly/engine/matcher/apply_mask.hpp>
#include <strictly/matcher.hpp>

namespace strictly {
namespace detail {

inline void mask_by_id(std::span<const mask_word> mask, std::span<llama_token_data> candidates) {
  for (llama_token_data& candidate : candidates) {
    const auto id = static_cast<std::uint32_t>(candidate.id);
    if (id / 32 >= mask.size() || !has_bit(mask.data(), id)) candidate.logit = masked_logit;
  }
}

// Whether 32 candidates have the ids from `first` on.
template <std::uint32_t... Offsets>
bool is_in_order(const llama_token_data* run, std::uint32_t first,
                 std::integer_sequence<std::uint32_t, Offsets...> /*offsets*/) {
  return ((static_cast<std::uint32_t>(run[Offsets].id) == first + Offsets) && ...);
}

template <std::uint32_t... Offsets>
void mask_all(llama_token_data* run, std::integer_sequence<std::uint32_t, Offsets...> /*offsets*/) {
  ((run[Offsets].logit = masked_logit), ...);
}

// First in a chain, candidates come in the order of their ids, and one word of the mask decides 32 of them.
inline void mask_candidates(std::span<const mask_word> mask, std::span<llama_token_data> candidates) {
  constexpr std::make_integer_sequence<std::uint32_t, 32> offsets;
  const std::size_t words = std::min(mask.size(), candidates.size() / 32);
  std::uint32_t word = 0;
  llama_token_data* run = candidates.data();
  for (; word != words && is_in_order(run, word * 32, offsets); ++word, run += 32) {
    if (mask[word] == 0) {
      mask_all(run, offsets);
      continue;
    }
    for (mask_word illegal = ~mask[word]; illegal != 0; illegal &= illegal - 1) {
      run[std::countr_zero(illegal)].logit = masked_logit;
    }
  }
  mask_by_id(mask, candidates.subspan(std::size_t{word} * 32));
}

// What llama.cpp calls. No exception may cross its C frames; after one, only stops are left.
class chain_link {
 public:
  static constexpr const char* name = "strictly";

  explicit chain_link(matcher* borrowed) : decoding_(borrowed) {}
  explicit chain_link(const matcher& original) : fork_(original), decoding_(&*fork_) {}

  static chain_link& of(const llama_sampler* self) { return *static_cast<chain_link*>(self->ctx); }
  [[nodiscard]] const matcher& decoding() const { return *decoding_; }

  static llama_sampler* wrap(std::unique_ptr<chain_link> link) {
    static llama_sampler_i calls = [] {
      llama_sampler_i table{};
      table.name = [](const llama_sampler* /*self*/) { return name; };
      table.accept = [](llama_sampler* self, llama_token token) { of(self).accept(token); };
      table.apply = [](llama_sampler* self, llama_token_data_array* offered) { of(self).apply(*offered); };
      table.reset = [](llama_sampler* self) { of(self).reset(); };
      table.clone = [](const llama_sampler* self) { return of(self).clone(); };
      table.free = [](llama_sampler* self) { delete &of(self); };
      return table;
    }();
    llama_sampler* const made = llama_sampler_init(&calls, nullptr);
    made->ctx = link.release();
    return made;
  }

 private:
  template <class Step>
  void guard(Step step) noexcept {
    try {
      step();
    } catch (...) {
      is_broken_ = true;
    }
  }

  // The matcher keeps the reason for a refusal. Once it has finished, that reason must stay the last.
  void accept(llama_token token) noexcept {
    if (!is_broken_ && !decoding_->is_finished()) guard([&] { static_cast<void>(decoding_->accept(token)); });
  }

  void apply(llama_token_data_array& offered) noexcept {
    const std::span<llama_token_data> candidates{offered.data, offered.size};
    offered.sorted = false;
    if (!is_broken_ && !decoding_->is_finished())
      guard([&] {
        if (decoding_->is_pressed()) show_logits(candidates);
        mask_candidates(decoding_->mask(), candidates);
      });
    if (!is_broken_ && !decoding_->is_finished()) return;
    // A chain must yield some token, and a stop ends the caller's loop.
    const std::span<const token_id> stops = decoding_->stops();
    for (llama_token_data& candidate : candidates) {
      if (std::find(stops.begin(), stops.end(), candidate.id) == stops.end()) candidate.logit = masked_logit;
    }
  }

  void show_logits(std::span<const llama_token_data> candidates) const {
    // Some callers try the sampled token alone first, which tells nothing of the others.
    if (candidates.size() < 2) return;
    const vocabulary& tokens = decoding_->get_vocabulary();
    std::vector<float> logits(tokens.size(), masked_logit);
    for (const llama_token_data& candidate : candidates) {
      if (tokens.contains(candidate.id)) logits[static_cast<std::size_t>(candidate.id)] = candidate.logit;
    }
    decoding_->observe(logits);
  }

  void reset() noexcept {
    is_broken_ = false;
    guard([&] { decoding_->reset(); });
  }

  [[nodiscard]] llama_sampler* clone() const noexcept {
    try {
      auto copy = std::make_unique<chain_link>(*decoding_);
      copy->is_broken_ = is_broken_;
      return wrap(std::move(copy));
    } catch (...) {
      return nullptr;
    }
  }

  std::optional<matcher> fork_;
  matcher* decoding_;
  bool is_broken_ = false;
};

}  // namespace detail

namespace llama {

// A sampler that masks with a matcher or decoder and passes it each accepted token. Put it first in the
// chain, which then owns the sampler; the matcher is borrowed, and must stay where it is until that is freed.
// A refused token changes nothing, and the matcher's `last_error` says why. A clone owns a fork of the
// matcher.
[[nodiscard]] inline llama_sampler* sampler(matcher& decoding) {
  return detail::chain_link::wrap(std::make_unique<detail::chain_link>(&decoding));
}

// The matcher behind a sampler of ours, which is how to read a clone. Null for any other sampler.
[[nodiscard]] inline const matcher* matcher_of(const llama_sampler* link) {
  if (link == nullptr || std::string_view{llama_sampler_name(link)} != detail::chain_link::name)
    return nullptr;
  return &detail::chain_link::of(link).decoding();
}

}  // namespace llama
}  // namespace strictly
