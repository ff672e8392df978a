#pragma once

#include <cstdint>
#include <string_view>

#include <strictly/detail/core/fingerprint.hpp>
#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/reflect/type_problem.hpp>
#include <strictly/detail/shape/storage.hpp>

namespace strictly::detail {

// The node that `id` stands for. A shape made from a type has a reference only where a named type is given a
// description of its own as an element.
template <class Shape>
constexpr node_id resolve(const Shape& value, node_id id) {
  while (value.nodes[id].kind == node_kind::reference) id = value.nodes[id].target;
  return id;
}

// The edges of a described type, and the `subject_key` of each.
struct listed_edges {
  index_range edges{};
  table<const char*> subjects;
};

// The shape of a type while it is built, with what the checks of the type need to know.
struct shape_draft : shape_storage {
  table<type_place> number_places;  // beside each rule, the member that it was made for
  table<type_place> string_places;
  table<listed_edges> members;  // one entry for each described type
  build_problem problem{};      // the first that was found

  constexpr node_id add_object_of_one(std::string_view key, node_id target) {
    return nodes.add({.kind = node_kind::object, .edges = {edges.add({.name = key, .target = target}), 1}});
  }

  constexpr void fail(std::string_view fault, type_place place) {
    if (problem.cause.empty()) problem = {fault, place};
  }

  // The first edge of `range` whose name an earlier one has, or `none`.
  [[nodiscard]] constexpr std::uint32_t find_repeated_name(index_range range) const {
    const shape_edge* const listed = edges.data() + range.first;
    hash_index seen;
    for (std::uint32_t i = 0; i != range.size; ++i) {
      const auto is_same = [&](std::uint32_t earlier) { return listed[earlier].name == listed[i].name; };
      if (seen.find_or_add(fingerprint(fingerprint_seed, listed[i].name), is_same) != i)
        return range.first + i;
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
    hash = fingerprint(fingerprint(fingerprint(hash, rule.pattern), rule.format), rule.also_parsed);
  }
  return hash;
}

}  // namespace strictly::detail
