#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

namespace strictly::detail {

// Bit `t % 32` of word `t / 32` stands for token `t`.
using mask_word = std::uint32_t;
using token_bits = std::vector<mask_word>;

constexpr std::size_t words_for(std::size_t tokens) { return (tokens + 31) / 32; }
constexpr mask_word bit_of(std::uint32_t token) { return mask_word{1} << (token % 32); }
inline void set_bit(mask_word* mask, std::uint32_t token) { mask[token / 32] |= bit_of(token); }
inline void clear_bit(mask_word* mask, std::uint32_t token) { mask[token / 32] &= ~bit_of(token); }
inline bool has_bit(const mask_word* mask, std::uint32_t token) {
  return (mask[token / 32] & bit_of(token)) != 0;
}

// Sets `out[i] = combine(i)`. Blocks of a fixed size, finished before they are stored, are what GCC
// vectorises at -O2.
template <class Combine>
void combine_words(mask_word* out, std::size_t words, Combine combine) {
  constexpr std::size_t block = 4;
  std::size_t i = 0;
  for (; i + block <= words; i += block) {
    mask_word combined[block];
    for (std::size_t j = 0; j != block; ++j) combined[j] = combine(i + j);
    std::memcpy(out + i, combined, sizeof combined);
  }
  for (; i != words; ++i) out[i] = combine(i);
}

// A fixed set of tokens, in the form that is quickest to write into a mask.
class token_set {
 public:
  token_set() = default;

  token_set(std::span<const std::uint32_t> tokens, std::size_t words) {
    if (is_worth_bits(tokens.size(), words)) {
      bits_.resize(words);
      for (const std::uint32_t token : tokens) set_bit(bits_.data(), token);
      return;
    }
    patches_.reserve(tokens.size());
    for (const std::uint32_t token : tokens) patches_.push_back({token / 32, bit_of(token)});
  }

  explicit token_set(token_bits bits) {
    std::size_t used = 0;
    for (std::size_t i = 0; i != bits.size(); ++i) {
      if (bits[i] != 0 && is_worth_bits(++used, bits.size())) {
        bits_ = std::move(bits);
        return;
      }
    }
    patches_.reserve(used);
    for (std::uint32_t i = 0; i != bits.size(); ++i) {
      if (bits[i] != 0) patches_.push_back({i, bits[i]});
    }
  }

  [[nodiscard]] bool empty() const { return bits_.empty() && patches_.empty(); }
  // Whether the set is a whole mask rather than a few of its words.
  [[nodiscard]] bool is_dense() const { return !bits_.empty(); }
  [[nodiscard]] const token_bits& bits() const { return bits_; }
  [[nodiscard]] std::size_t patch_count() const { return patches_.size(); }
  [[nodiscard]] std::size_t memory() const {
    return bits_.size() * sizeof(mask_word) + patches_.size() * sizeof(patch);
  }

  void add_to(mask_word* mask) const {
    for (const patch p : patches_) mask[p.word] |= p.bits;
    const mask_word* const bits = bits_.data();
    combine_words(mask, bits_.size(), [=](std::size_t i) { return mask[i] | bits[i]; });
  }

  template <class Visit>
  void for_each(Visit visit) const {
    const auto visit_word = [&](patch p) {
      for (; p.bits != 0; p.bits &= p.bits - 1)
        visit(p.word * 32 + static_cast<std::uint32_t>(std::countr_zero(p.bits)));
    };
    for (const patch p : patches_) visit_word(p);
    for (std::uint32_t i = 0; i != bits_.size(); ++i) visit_word({i, bits_[i]});
  }

 private:
  struct patch {
    std::uint32_t word;
    mask_word bits;
  };

  static constexpr bool is_worth_bits(std::size_t patches, std::size_t words) {
    return patches > words / 4 + 16;
  }

  token_bits bits_;
  std::vector<patch> patches_;
};

}  // namespace strictly::detail
