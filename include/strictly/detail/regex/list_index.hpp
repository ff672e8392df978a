#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/slice.hpp>

namespace strictly::detail {

// Numbers the distinct lists of numbers in the order in which they are first seen, and keeps them.
class list_index {
 public:
  std::uint32_t number(slice<std::uint32_t> list) {
    std::uint64_t hash = list.size();
    for (const std::uint32_t item : list) hash = mix_hash(hash, item);
    const std::uint32_t id = index_.find_or_add(
        hash, [&](std::uint32_t known) { return std::ranges::equal(list, (*this)[known]); });
    if (id == ends_.size()) {
      items_.insert(items_.end(), list.begin(), list.end());
      ends_.push_back(items_.size());
    }
    return id;
  }

  // Valid until another list is added.
  [[nodiscard]] slice<std::uint32_t> operator[](std::uint32_t id) const {
    const std::size_t first = id == 0 ? 0 : ends_[id - 1];
    return {items_.data() + first, ends_[id] - first};
  }

 private:
  hash_index index_;
  std::vector<std::uint32_t> items_;
  std::vector<std::size_t> ends_;
};

}  // namespace strictly::detail
