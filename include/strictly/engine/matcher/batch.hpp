#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>

#include <strictly/matcher.hpp>

namespace strictly {

// Fills row i of a row-major bitmask from the i-th matcher, in the layout that vLLM, SGLang and TensorRT-LLM
// apply on the GPU. The range holds matchers or pointers to them; a null pointer is a sequence without a
// grammar, whose row allows every token. Returns how many matchers have finished, and so allow none.
template <class Matchers>
std::size_t fill_masks(const Matchers& matchers, std::span<std::uint32_t> bitmask, std::size_t row_words) {
  if (row_words == 0 || bitmask.size() / row_words < std::size(matchers)) {
    throw std::length_error{"strictly: the bitmask has fewer than " + std::to_string(std::size(matchers)) +
                            " rows"};
  }
  std::size_t finished = 0;
  for (const auto& element : matchers) {
    const std::span<std::uint32_t> row = bitmask.first(row_words);
    bitmask = bitmask.subspan(row_words);
    if constexpr (std::is_convertible_v<decltype(&element), const matcher*>) {
      if (!element.fill_mask(row)) ++finished;
    } else if (!element) {
      std::fill(row.begin(), row.end(), ~std::uint32_t{0});
    } else if (!element->fill_mask(row)) {
      ++finished;
    }
  }
  return finished;
}

template <class Matchers>
std::size_t fill_masks(const Matchers& matchers, std::span<std::int32_t> bitmask, std::size_t row_words) {
  return fill_masks(matchers, {reinterpret_cast<std::uint32_t*>(bitmask.data()), bitmask.size()}, row_words);
}

}  // namespace strictly
