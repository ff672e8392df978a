#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include <strictly/detail/reflect/shape_draft.hpp>

// Decides whether the alternatives of a variant need tags to be told apart, and adds them.

namespace strictly::detail {

constexpr std::uint32_t find_edge(const shape_draft& draft, index_range range, std::string_view name) {
  for (std::uint32_t i = range.first; i != range.end(); ++i) {
    if (draft.edges[i].name == name) return i;
  }
  return none;
}

// The kind of JSON value that a node takes: an enum takes strings or numbers.
constexpr node_kind json_type_of(node_kind kind) {
  return kind == node_kind::string_enum ? node_kind::string
         : kind == node_kind::constants ? node_kind::number
                                        : kind;
}

// Whether one JSON value may fit both nodes. With `looks_inside` it looks into choices and one level into
// objects; whatever lies deeper counts as overlapping, so the answer never depends on tags still to be given.
constexpr bool may_overlap(const shape_draft& draft, node_id left, node_id right, bool looks_inside) {
  const shape_node& a = draft.nodes[resolve(draft, left)];
  const shape_node& b = draft.nodes[resolve(draft, right)];
  if (a.kind == node_kind::any || b.kind == node_kind::any) return true;
  if (a.kind == node_kind::choice) {
    for (std::uint32_t i = a.edges.first; looks_inside && i != a.edges.end(); ++i) {
      if (may_overlap(draft, draft.edges[i].target, right, true)) return true;
    }
    return !looks_inside;
  }
  if (b.kind == node_kind::choice) return may_overlap(draft, right, left, looks_inside);
  if (a.kind != b.kind) return json_type_of(a.kind) == json_type_of(b.kind);
  if (json_type_of(a.kind) != a.kind) {
    for (std::uint32_t i = a.edges.first; i != a.edges.end(); ++i) {
      if (find_edge(draft, b.edges, draft.edges[i].name) != none) return true;
    }
    return false;
  }
  if (a.kind != node_kind::object || !looks_inside) return true;
  if (a.edges.size != b.edges.size) return false;
  for (std::uint32_t i = a.edges.first; i != a.edges.end(); ++i) {
    const std::uint32_t twin = find_edge(draft, b.edges, draft.edges[i].name);
    if (twin == none || !may_overlap(draft, draft.edges[i].target, draft.edges[twin].target, false))
      return false;
  }
  return true;
}

constexpr bool has_overlap(const shape_draft& draft, index_range alternatives) {
  // Objects with different keys never overlap. Comparing a hash of the keys first keeps 200 alternatives
  // cheap.
  table<std::uint64_t> key_sums(alternatives.size);
  std::uint64_t* const sums = key_sums.data();
  for (std::uint32_t i = 0; i != alternatives.size; ++i) {
    const node_id id = draft.edges[alternatives.first + i].target;
    const shape_node& node = draft.nodes[id];
    for (std::uint32_t e = node.edges.first; node.kind == node_kind::object && e != node.edges.end(); ++e) {
      sums[i] += fingerprint(fingerprint_seed, draft.edges[e].name);
    }
    for (std::uint32_t j = 0; j != i; ++j) {
      if ((sums[i] == sums[j] || sums[i] == 0 || sums[j] == 0) &&
          may_overlap(draft, id, draft.edges[alternatives.first + j].target, true)) {
        return true;
      }
    }
  }
  return false;
}

// The name of the alternative's type, or else of its kind of value.
constexpr std::string_view natural_tag(const shape_draft& draft, node_id id) {
  const shape_node& node = draft.nodes[resolve(draft, id)];
  if (!node.name.empty()) return node.name;
  switch (node.kind) {
    case node_kind::null: return "null";
    case node_kind::boolean: return "boolean";
    case node_kind::number: return draft.numbers[node.rule].integer ? "integer" : "number";
    case node_kind::string:
      return node.rule == none || draft.strings[node.rule].format.empty() ? "string"
                                                                          : draft.strings[node.rule].format;
    case node_kind::array: return "array";
    case node_kind::object: return "object";
    case node_kind::choice: {
      // A pointer or an optional goes by what it holds.
      const bool is_nullable = node.edges.size == 2 &&
                               draft.nodes[draft.edges[node.edges.first + 1].target].kind == node_kind::null;
      return is_nullable ? natural_tag(draft, draft.edges[node.edges.first].target) : "value";
    }
    default: return "value";
  }
}

// If JSON cannot tell the alternatives apart, puts each but null inside an object whose one key is its tag.
// The edges come with numbered names, which serve where two natural tags are the same.
constexpr void tag_alternatives(shape_draft& draft, index_range alternatives) {
  if (!has_overlap(draft, alternatives)) {
    for (std::uint32_t i = alternatives.first; i != alternatives.end(); ++i) draft.edges[i].name = {};
    return;
  }
  table<std::string_view> tags;
  for (std::uint32_t i = alternatives.first; i != alternatives.end(); ++i) {
    tags.add(std::exchange(draft.edges[i].name, natural_tag(draft, draft.edges[i].target)));
  }
  const bool any_repeats = draft.find_repeated_name(alternatives) != none;
  for (std::uint32_t i = 0; i != alternatives.size; ++i) {
    const std::string_view natural = draft.edges[alternatives.first + i].name;
    const bool repeats =
        any_repeats &&
        (find_edge(draft, {alternatives.first, i}, natural) != none ||
         find_edge(draft, {alternatives.first + i + 1, alternatives.size - i - 1}, natural) != none);
    if (!repeats) tags[i] = natural;
  }
  bool has_null = false;
  for (std::uint32_t i = alternatives.first; i != alternatives.end(); ++i) {
    if (!has_null && draft.nodes[draft.edges[i].target].kind == node_kind::null) {
      has_null = true;
      draft.edges[i].name = {};
      continue;
    }
    draft.edges[i].name = tags[i - alternatives.first];
    const node_id tagged = draft.add_object_of_one(draft.edges[i].name, draft.edges[i].target);
    draft.edges[i].target = tagged;
  }
}

}  // namespace strictly::detail
