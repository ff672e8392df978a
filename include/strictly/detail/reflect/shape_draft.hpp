#pragma once

#include <cstdint>
#include <string_view>

#include <strictly/detail/core/table.hpp>
#include <strictly/detail/reflect/type_problem.hpp>
#include <strictly/detail/shape/shape.hpp>

namespace strictly::detail {

// The node that `id` stands for. A shape made from a type has a reference only where a named type is given a
// description of its own as an element.
template <class Shape>
constexpr node_id resolve(const Shape& value, node_id id) {
  while (value.nodes[id].kind == node_kind::reference) id = value.nodes[id].target;
  return id;
}

// FNV-1a.
inline constexpr std::uint64_t fingerprint_seed = 0xCBF2'9CE4'8422'2325;
inline constexpr std::uint64_t fingerprint_prime = 0x100'0000'01B3;

constexpr std::uint64_t fingerprint(std::uint64_t hash, std::uint64_t value) {
  return (hash ^ value) * fingerprint_prime;
}

constexpr std::uint64_t fingerprint(std::uint64_t hash, std::string_view text) {
  const char *at = text.data(), *const last = at + text.size();
  while (at != last) hash = (hash ^ static_cast<unsigned char>(*at++)) * fingerprint_prime;
  return hash * fingerprint_prime;
}

// The edges of a described type, and the `subject_key` of each.
struct listed_edges {
  index_range edges{};
  table<const char*> subjects;
};

// A shape while a type fills it.
struct shape_draft {
  table<shape_node> nodes;
  table<shape_edge> edges;
  table<number_rule> numbers;
  table<string_rule> strings;
  table<type_place> number_places;  // beside each rule, the member that it was made for
  table<type_place> string_places;
  table<listed_edges> members;
  node_id root = 0;
  type_problem problem{};  // the first

  constexpr index_range add_edges(std::uint32_t count) {
    const index_range range{edges.size(), count};
    edges.reserve(range.end());
    edges.truncate(range.end());  // onto the fresh edges just reserved
    return range;
  }

  constexpr node_id add_object_of_one(std::string_view key, node_id target) {
    const index_range range = add_edges(1);
    edges[range.first] = {.name = key, .target = target};
    return nodes.add({.kind = node_kind::object, .edges = range});
  }

  constexpr void fail(type_fault fault, type_place place) {
    if (problem.fault == type_fault::ok) problem = {fault, place};
  }

  // The first edge of `range` whose name an earlier one has, or `none`.
  [[nodiscard]] constexpr std::uint32_t find_repeated_name(index_range range) const {
    struct slot {
      std::uint64_t hash = 0;
      std::uint32_t edge = none;
    };
    const std::uint32_t size = 4 * range.size + 1;
    table<slot> storage(size);
    slot* const slots = storage.data();
    const shape_edge* const all = edges.data();
    for (std::uint32_t i = range.first; i != range.first + range.size; ++i) {
      const std::uint64_t hash = fingerprint(fingerprint_seed, all[i].name);
      std::uint64_t at = hash % size;
      for (; slots[at].edge != none; at = (at + 1) % size) {
        if (slots[at].hash == hash && all[slots[at].edge].name == all[i].name) return i;
      }
      slots[at] = {hash, i};
    }
    return none;
  }
};

constexpr std::uint64_t fingerprint(std::uint64_t hash, const decimal& value) {
  hash = fingerprint(hash, std::string_view{value.digits, static_cast<std::size_t>(value.size)});
  return fingerprint(hash, 2 * static_cast<std::uint64_t>(value.exponent) + (value.negative ? 1 : 0));
}

// Differs between any two drafts that would give different output, short of a 64-bit collision.
constexpr std::uint64_t fingerprint(const shape_draft& draft) {
  std::uint64_t hash = fingerprint_seed;
  for (const shape_node& node : draft.nodes) {
    hash = fingerprint(hash, std::uint64_t{node.min_count} << 32 | node.max_count);
    hash = fingerprint(hash, std::uint64_t{node.target} << 32 | node.rule);
    hash = fingerprint(hash, std::uint64_t{node.edges.size} << 8 | static_cast<std::uint64_t>(node.kind));
    hash = fingerprint(fingerprint(hash, node.name), node.description);
  }
  for (const shape_edge& edge : draft.edges) {
    hash = fingerprint(fingerprint(hash ^ edge.target, edge.name), edge.description);
  }
  for (const number_rule& rule : draft.numbers) {
    hash = fingerprint(hash, static_cast<std::uint64_t>(rule.storage) << 16 |
                                 static_cast<std::uint64_t>(rule.minimum.kind) << 8 |
                                 static_cast<std::uint64_t>(rule.maximum.kind));
    hash =
        fingerprint(fingerprint(fingerprint(hash, rule.minimum.value), rule.maximum.value), rule.multiple_of);
  }
  for (const string_rule& rule : draft.strings) {
    hash = fingerprint(hash, std::uint64_t{rule.min_length} << 32 | rule.max_length);
    hash = fingerprint(fingerprint(hash, rule.pattern), rule.format);
  }
  return hash;
}

}  // namespace strictly::detail
