#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <utility>

#include <strictly/detail/core/table.hpp>

namespace strictly::detail {

// A quick hash for tables that live within one process; `fingerprint` is the same in every build.
inline std::uint64_t hash_text(std::string_view text, std::uint64_t seed = 0) {
  return std::hash<std::string_view>{}(text) + seed;
}

// Adds one value to a hash of several.
constexpr std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t value) {
  return (std::rotl(hash, 23) ^ value) * 0x9E37'79B9'7F4A'7C15;
}

// The same, such that every bit of each affects every bit of the result. It is for a hash that stands for
// a value, and does not only pick a bucket.
constexpr std::uint64_t stir(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ hash >> 29) * 0x9E37'79B9'7F4A'7C15 + value + 1;
  hash = (hash ^ hash >> 32) * 0xD6E8'FEB8'6659'FD93;
  return hash ^ hash >> 32;
}

// Numbers distinct things from 0 in the order in which they are first seen. The caller keeps the things.
class hash_index {
  struct slot {
    std::uint64_t key = 0;
    std::uint32_t number = none;
  };

  // The slot of the thing, or else the free slot where it belongs. This stands before its callers, or Clang
  // would find it undefined in a constant expression.
  template <class Same>
  [[nodiscard]] constexpr std::uint32_t probe(std::uint64_t key, Same is_same) const {
    for (auto at = static_cast<std::uint32_t>((key ^ key >> 29) * 0x9E37'79B9'7F4A'7C15 >> 32);; ++at) {
      at &= slots_.size() - 1;
      const slot& found = slots_[at];
      if (found.number == none || (found.key == key && is_same(found.number))) return at;
    }
  }

 public:
  // The number of the thing with this key for which `is_same(number)` holds; for a new one, the old `size()`.
  template <class Same>
  constexpr std::uint32_t find_or_add(std::uint64_t key, Same is_same) {
    if (2 * size_ >= slots_.size()) grow();
    slot& found = slots_[probe(key, is_same)];
    if (found.number == none) found = {key, size_++};
    return found.number;
  }

  // For things that their key identifies.
  constexpr std::uint32_t find_or_add(std::uint64_t key) {
    return find_or_add(key, [](std::uint32_t) { return true; });
  }

  // For a caller that numbers things itself, and knows this one to be new.
  constexpr void add(std::uint64_t key, std::uint32_t number) {
    if (2 * size_++ >= slots_.size()) grow();
    place({key, number});
  }

  // As `find_or_add`, but `none` for a new thing.
  template <class Same>
  [[nodiscard]] constexpr std::uint32_t find(std::uint64_t key, Same is_same) const {
    return slots_.empty() ? none : slots_[probe(key, is_same)].number;
  }

  [[nodiscard]] constexpr std::uint32_t size() const { return size_; }

 private:
  constexpr void grow() {
    const table<slot> old = std::exchange(slots_, table<slot>(slots_.empty() ? 16 : 4 * slots_.size()));
    for (const slot& entry : old) {
      if (entry.number != none) place(entry);
    }
  }

  constexpr void place(slot entry) {
    slots_[probe(entry.key, [](std::uint32_t) { return false; })] = entry;
  }

  table<slot> slots_;
  std::uint32_t size_ = 0;
};

}  // namespace strictly::detail
