#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

#include <strictly/detail/core/inlining.hpp>
#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/core/table.hpp>

namespace strictly::detail {

// A token under some bytes: all of its own, or those that are left of it.
struct trie_entry {
  const char* bytes;
  std::uint32_t token;
  std::uint16_t size;
  std::uint8_t tags;
};

struct trie_node {
  static constexpr std::uint32_t several = 0x8000'0000;
  static constexpr unsigned tall = 127;

  std::uint32_t first_child = 0;
  std::uint32_t tokens = none;  // one id, or `several` and the place of a list
  std::uint16_t child_count : 9 = 0;
  std::uint16_t height : 7 = 0;  // of the subtree, up to `tall`
  char byte = 0;
  std::uint8_t tags = 0;  // of all entries here and below
};

// Siblings lie together, sorted by byte, and a subtree lies near its root. Immutable.
class token_trie {
 public:
  token_trie() : nodes_(1), labels_(1) {}

  explicit token_trie(std::vector<trie_entry> entries) : token_trie() {
    std::vector<trie_entry> spare(entries.size());
    nodes_.reserve(entries.size() * 5 / 2 + 1);
    grow(0, entries, spare.data(), 0);
    labels_.resize(nodes_.size());
    for (std::size_t i = 0; i != nodes_.size(); ++i) labels_[i] = nodes_[i].byte;
  }

  [[nodiscard]] const trie_node& root() const { return nodes_.front(); }

  [[nodiscard]] slice<trie_node> children(const trie_node& node) const {
    return {nodes_.data() + node.first_child, std::size_t{node.child_count}};
  }

  [[nodiscard]] const trie_node* child(const trie_node& node, char byte) const {
    if (node.child_count <= 12) {
      for (const trie_node& candidate : children(node)) {
        if (candidate.byte == byte) return &candidate;
      }
      return nullptr;
    }
    // Where no smaller byte is missing, as at the root, a child's byte is its place.
    const auto place = static_cast<unsigned char>(byte);
    if (place < node.child_count && labels_[node.first_child + place] == byte)
      return &nodes_[node.first_child + place];
    const void* const label = std::memchr(labels_.data() + node.first_child, byte, node.child_count);
    return label == nullptr ? nullptr : nodes_.data() + (static_cast<const char*>(label) - labels_.data());
  }

  // The tokens that end at `node`.
  [[nodiscard]] slice<std::uint32_t> tokens(const trie_node& node) const {
    if (node.tokens < trie_node::several) return {&node.tokens, 1};
    if (node.tokens == none) return {};
    const std::uint32_t* const list = lists_.data() + (node.tokens - trie_node::several);
    return {list + 1, *list};
  }

  [[nodiscard]] std::size_t memory() const {
    return nodes_.capacity() * sizeof(trie_node) + labels_.size() + lists_.size() * sizeof(std::uint32_t);
  }

 private:
  // Entries that end at `depth` sort first.
  static unsigned key_of(const trie_entry& entry, std::size_t depth) {
    return entry.size == depth ? 0U : 1U + static_cast<unsigned char>(entry.bytes[depth]);
  }

  static void sort_by_byte(std::span<trie_entry> entries, trie_entry* spare, std::size_t depth) {
    if (entries.size() >= 32) return sort_by_counting(entries, spare, depth);
    for (std::size_t i = 1; i < entries.size(); ++i) {
      const trie_entry entry = entries[i];
      std::size_t place = i;
      for (; place != 0 && key_of(entries[place - 1], depth) > key_of(entry, depth); --place) {
        entries[place] = entries[place - 1];
      }
      entries[place] = entry;
    }
  }

  // Not inlined, or `grow` would hold the counts on the stack once for each byte of a token.
  STRICTLY_NOINLINE static void sort_by_counting(std::span<trie_entry> entries, trie_entry* spare,
                                                 std::size_t depth) {
    std::array<std::uint32_t, 258> places{};
    for (const trie_entry& entry : entries) ++places[key_of(entry, depth) + 1];
    for (std::size_t key = 1; key != places.size(); ++key) places[key] += places[key - 1];
    for (const trie_entry& entry : entries) spare[places[key_of(entry, depth)]++] = entry;
    std::copy_n(spare, entries.size(), entries.data());
  }

  void grow(std::size_t index, std::span<trie_entry> entries, trie_entry* spare, std::size_t depth) {
    sort_by_byte(entries, spare, depth);
    trie_node node = nodes_[index];
    std::size_t ending = 0;
    for (; ending != entries.size() && entries[ending].size == depth; ++ending)
      node.tags |= entries[ending].tags;
    if (ending == 1) node.tokens = entries[0].token;
    if (ending > 1) {
      node.tokens = trie_node::several + static_cast<std::uint32_t>(lists_.size());
      lists_.push_back(static_cast<std::uint32_t>(ending));
      for (const trie_entry& entry : entries.first(ending)) lists_.push_back(entry.token);
    }
    // Until a child has grown, its `first_child` is where its entries end.
    node.first_child = static_cast<std::uint32_t>(nodes_.size());
    for (std::size_t i = ending; i != entries.size(); ++i) {
      if (i == ending || entries[i].bytes[depth] != nodes_.back().byte) {
        nodes_.push_back({.byte = entries[i].bytes[depth]});
        ++node.child_count;
      }
      nodes_.back().first_child = static_cast<std::uint32_t>(i + 1);
    }
    for (std::size_t below = node.first_child, first = ending; first != entries.size(); ++below) {
      const std::size_t end = nodes_[below].first_child;
      grow(below, entries.subspan(first, end - first), spare, depth + 1);
      node.tags |= nodes_[below].tags;
      node.height =
          std::clamp<unsigned>(nodes_[below].height + 1U, node.height, trie_node::tall) & trie_node::tall;
      first = end;
    }
    nodes_[index] = node;
  }

  std::vector<trie_node> nodes_;
  std::vector<char> labels_;  // each node's byte again, for memchr
  std::vector<std::uint32_t> lists_;
};

}  // namespace strictly::detail
