#pragma once

// What an open container remembers beyond its count, as a row of bits. An array that minds literals has one
// for each. An object has one for each member that is not ordered, and then one for having an undeclared
// member. Tallies follow.
//
// Up to 64 bits lie in the cursor. More form a tree in the arena, of which a change copies one branch.

#include <cstdint>

#include <strictly/engine/json_grammar/position.hpp>

namespace strictly::detail {

class container_marks {
 public:
  static constexpr std::uint32_t bits_in_cursor = 64;

  container_marks(std::uint64_t marks, std::uint32_t size) : marks_(marks), size_(size) {}

  [[nodiscard]] std::uint64_t stored() const { return marks_; }

  [[nodiscard]] std::uint32_t word(const item_arena& arena, std::uint32_t index) const {
    if (size_ <= bits_in_cursor) return static_cast<std::uint32_t>(marks_ >> 32 * index);
    auto found = static_cast<std::uint32_t>(marks_);
    for (std::uint32_t span = root_span(); span != 0 && found != 0; span /= item::word_count)
      found = arena[found - 1].words[index / span % item::word_count];
    return found;
  }

  // Adds one to the number that begins at this bit, and has room for it within its word.
  void increment(item_arena& arena, std::uint32_t offset) {
    if (size_ <= bits_in_cursor) {
      marks_ += std::uint64_t{1} << offset;
    } else {
      marks_ = incremented(arena, static_cast<std::uint32_t>(marks_), root_span(), offset);
    }
  }

 private:
  // How many words lie below each child of the root.
  [[nodiscard]] std::uint32_t root_span() const {
    std::uint32_t span = 1;
    while (span * item::word_count * 32 < size_) span *= item::word_count;
    return span;
  }

  // A node is named by its index plus one, and 0 is a node of zeros.
  static std::uint32_t incremented(item_arena& arena, std::uint32_t node, std::uint32_t span,
                                   std::uint32_t offset) {
    item copy = node == 0 ? item{} : arena[node - 1];
    std::uint32_t& child = copy.words[offset / 32 / span % item::word_count];
    child =
        span == 1 ? child + (1U << offset % 32) : incremented(arena, child, span / item::word_count, offset);
    arena.add(copy);
    return arena.size();
  }

  std::uint64_t marks_;
  std::uint32_t size_;
};

}  // namespace strictly::detail
