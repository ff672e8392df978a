#pragma once

// Sets the logits of masked tokens to minus infinity. One kernel, written with the compilers' vector types,
// becomes AVX2 or NEON; <immintrin.h> is slow to compile.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>

#include <strictly/engine/tokens/token_set.hpp>

namespace strictly::detail {

inline constexpr float masked_logit = -std::numeric_limits<float>::infinity();

// Each kernel takes 32 logits for each word.
using apply_kernel = void (*)(const mask_word* mask, std::size_t words, float* logits);

inline void apply_bits(mask_word word, std::size_t count, float* logits) {
  for (std::size_t i = 0; i != count; ++i) logits[i] = (word >> i & 1) != 0 ? logits[i] : masked_logit;
}

inline void apply_portable(const mask_word* mask, std::size_t words, float* logits) {
  for (std::size_t i = 0; i != words; ++i, logits += 32) {
    if (mask[i] == 0) {
      std::fill_n(logits, 32, masked_logit);
    } else if (mask[i] != ~mask_word{0}) {
      apply_bits(mask[i], 32, logits);
    }
  }
}

#if defined(__GNUC__) && (defined(__x86_64__) || defined(__aarch64__))

using four_lanes [[gnu::vector_size(16)]] = std::uint32_t;
using eight_lanes [[gnu::vector_size(32)]] = std::uint32_t;

template <class Lanes>
[[gnu::always_inline]] inline void apply_with(const mask_word* mask, std::size_t words, float* logits) {
  constexpr unsigned width = sizeof(Lanes) / sizeof(float);
  const Lanes masked = Lanes{} + std::bit_cast<std::uint32_t>(masked_logit);
  Lanes lane_bits{};
  for (unsigned lane = 0; lane != width; ++lane) lane_bits[lane] = 1U << lane;
  for (const mask_word* const last = mask + words; mask != last; ++mask, logits += 32) {
    const mask_word word = *mask;
    if (word == 0) {
#pragma GCC unroll 8
      for (unsigned i = 0; i != 32; i += width) std::memcpy(logits + i, &masked, sizeof masked);
    } else if (word != ~mask_word{0}) {
      const Lanes bits = Lanes{} + word;
#pragma GCC unroll 8
      for (unsigned i = 0; i != 32; i += width) {
        Lanes values;
        std::memcpy(&values, logits + i, sizeof values);
        values = (bits & (lane_bits << i)) == 0 ? masked : values;
        std::memcpy(logits + i, &values, sizeof values);
      }
    }
  }
}

// NEON on Arm, and SSE2 on x86.
inline void apply_128(const mask_word* mask, std::size_t words, float* logits) {
  apply_with<four_lanes>(mask, words, logits);
}

#ifdef __x86_64__
[[gnu::target("avx2")]] inline void apply_avx2(const mask_word* mask, std::size_t words, float* logits) {
  apply_with<eight_lanes>(mask, words, logits);
}
#endif

#endif

// Those that this processor can run, the best last.
inline std::span<const apply_kernel> apply_kernels() {
#if defined(__GNUC__) && defined(__x86_64__)
  static constexpr apply_kernel kernels[] = {apply_portable, apply_128, apply_avx2};
  return {kernels, __builtin_cpu_supports("avx2") ? 3U : 2U};
#elif defined(__GNUC__) && defined(__aarch64__)
  static constexpr apply_kernel kernels[] = {apply_portable, apply_128};
  return kernels;
#else
  static constexpr apply_kernel kernels[] = {apply_portable};
  return kernels;
#endif
}

// Logits past the end of the mask are masked.
inline void apply_mask(std::span<const mask_word> mask, std::span<float> logits,
                       apply_kernel kernel = apply_kernels().back()) {
  const std::size_t whole = std::min(mask.size(), logits.size() / 32);
  kernel(mask.data(), whole, logits.data());
  std::span<float> rest = logits.subspan(whole * 32);
  if (whole != mask.size()) return apply_bits(mask[whole], rest.size(), rest.data());
  std::fill(rest.begin(), rest.end(), masked_logit);
}

}  // namespace strictly::detail
