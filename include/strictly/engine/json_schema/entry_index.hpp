#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/table.hpp>

namespace strictly::detail {

inline std::uint64_t hash_text(std::string_view text, std::uint64_t seed = 0) {
  return std::hash<std::string_view>{}(text) + seed;
}

// Finds some entries of another table by their hash. It allocates nothing until it is used.
class entry_index {
 public:
  // The entry with this hash for which `matches(entry)` holds, or `none`.
  template <class Matches>
  [[nodiscard]] std::uint32_t find(std::uint64_t hash, const Matches& matches) const {
    const std::uint32_t found = index_.find(hash, [&](std::uint32_t i) { return matches(entries_[i]); });
    return found == none ? none : entries_[found];
  }

  void add(std::uint64_t hash, std::uint32_t entry) {
    index_.find_or_add(hash, [](std::uint32_t) { return false; });
    entries_.add(entry);
  }

 private:
  hash_index index_;
  table<std::uint32_t> entries_;
};

}  // namespace strictly::detail
