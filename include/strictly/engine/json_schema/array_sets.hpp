#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <strictly/engine/json_schema/value_sets.hpp>

namespace strictly::detail {

// An array set in pieces, to be changed and added again.
struct array_draft {
  value_set set{.kind = node_kind::array, .target = all::values};
  table<set_part> prefix;

  array_draft() = default;
  array_draft(value_sets& sets, set_id id) : set(sets[id]), prefix(sets.copy_parts(id)) {}

  [[nodiscard]] set_part rest() const { return {.target = set.target, .evaluated = set.rest_evaluated}; }
  [[nodiscard]] set_part at(std::uint32_t index) const {
    return index < prefix.size() ? prefix[index] : rest();
  }

  void extend_prefix(std::uint32_t size) {
    while (prefix.size() < size) prefix.add(rest());
  }

  set_id add_to(value_sets& sets) {
    for (std::uint32_t i = 0; i <= prefix.size() && i < set.max_count; ++i) {
      if (at(i).target == nothing) set.max_count = i;
    }
    if (set.min_count > set.max_count) return nothing;
    if (set.max_count <= prefix.size()) {
      prefix.truncate(set.max_count);
      set.target = nothing;
    }
    for (std::uint32_t i = 0; i != prefix.size(); ++i) prefix[i].required = i < set.min_count;
    set.unique = set.unique && set.max_count > 1;
    return sets.add(set, prefix.view());
  }
};

// The arrays or objects of `id` with so many elements or members; `Draft` suits its kind.
template <class Draft>
set_id narrow_count(value_sets& sets, set_id id, std::uint32_t min, std::uint32_t max) {
  Draft draft{sets, id};
  draft.set.min_count = std::max(draft.set.min_count, min);
  draft.set.max_count = std::min(draft.set.max_count, max);
  return draft.add_to(sets);
}

// Those of `a` that have too few or too many to be in `b`.
template <class Draft>
table<set_id> outside_counts(value_sets& sets, set_id a, set_id b) {
  table<set_id> pieces;
  if (sets[b].min_count > sets[a].min_count)
    pieces.add(narrow_count<Draft>(sets, a, 0, sets[b].min_count - 1));
  if (sets[b].max_count < sets[a].max_count) {
    pieces.add(narrow_count<Draft>(sets, a, sets[b].max_count + 1, unbounded));
  }
  return pieces;
}

// Narrows `set` to what `other` says of counts, and blames `other` if it brings what may be refused.
inline void intersect_counts(value_set& set, const value_set& other) {
  if (other.unique || (!set.unique && other.min_count > set.min_count)) set.origin = other.origin;
  set.unique = set.unique || other.unique;
  set.min_count = std::max(set.min_count, other.min_count);
  set.max_count = std::min(set.max_count, other.max_count);
}

inline set_id intersect_arrays(value_sets& sets, set_id a, set_id b) {
  array_draft common{sets, a};
  const array_draft other{sets, b};
  common.extend_prefix(other.prefix.size());
  for (std::uint32_t i = 0; i != common.prefix.size(); ++i) {
    common.prefix[i].target = sets.both(common.prefix[i].target, other.at(i).target);
    common.prefix[i].evaluated = common.prefix[i].evaluated || other.at(i).evaluated;
  }
  common.set.target = sets.both(common.set.target, other.set.target);
  common.set.rest_evaluated = common.set.rest_evaluated || other.set.rest_evaluated;
  intersect_counts(common.set, other.set);
  return common.add_to(sets);
}

inline set_id subtract_arrays(value_sets& sets, set_id a, set_id b) {
  // "Some element is wrong" is written out place by place, up to this many places.
  constexpr std::uint32_t most_places = 16;
  if (sets.is_surely_empty(intersect_arrays(sets, a, b))) return a;
  const array_draft kept{sets, a};
  const array_draft removed{sets, b};
  const std::uint32_t longest = std::min(kept.set.max_count, removed.set.max_count);
  if (removed.set.unique && !kept.set.unique && longest > 1) {
    sets.refuse(schema_errc::unsupported, "it calls for an array with a repeated element");
  }
  table<set_id> pieces = outside_counts<array_draft>(sets, a, b);
  std::uint32_t places = std::min(std::max(kept.prefix.size(), removed.prefix.size()), longest);
  if (places < longest && !sets.is_surely_empty(sets.but_not(kept.set.target, removed.set.target))) {
    if (sets.is_surely_empty(sets.both(kept.set.target, removed.set.target))) {
      pieces.add(narrow_count<array_draft>(sets, a, places + 1, unbounded));
    } else if (longest - places <= most_places) {
      places = longest;
    } else {
      sets.refuse(schema_errc::unsupported, "it calls for an array in which some element fails a schema");
    }
  }
  for (std::uint32_t i = 0; i != places; ++i) {
    const set_id wrong = sets.but_not(kept.at(i).target, removed.at(i).target);
    if (sets.is_surely_empty(wrong)) continue;
    array_draft piece{sets, a};
    piece.extend_prefix(i + 1);
    piece.prefix[i].target = wrong;
    piece.set.min_count = std::max(piece.set.min_count, i + 1);
    pieces.add(piece.add_to(sets));
  }
  return sets.unite(pieces.view());
}

// `contains`, where it comes down to a count: every element is in `wanted`, or none is.
inline set_id narrow_contains(value_sets& sets, set_id id, set_id wanted, std::uint32_t min,
                              std::uint32_t max) {
  const array_draft array{sets, id};
  bool all_are = true;
  bool none_is = true;
  for (std::uint32_t i = 0; i <= array.prefix.size(); ++i) {
    all_are = all_are && sets.is_surely_empty(sets.but_not(array.at(i).target, wanted));
    none_is = none_is && sets.is_surely_empty(sets.both(array.at(i).target, wanted));
  }
  if (all_are) return narrow_count<array_draft>(sets, id, min, max);
  if (min > max || none_is) return min == 0 ? id : nothing;
  if (max != 0) sets.refuse(schema_errc::unsupported, "a mask cannot count the elements that fit a schema");
  array_draft without;
  without.set.target = sets.but_not(all::values, wanted);
  return intersect_arrays(sets, id, without.add_to(sets));
}

inline set_id narrow_unevaluated_items(value_sets& sets, set_id id, set_id allowed) {
  array_draft array{sets, id};
  for (set_part& element : array.prefix) {
    if (!std::exchange(element.evaluated, true)) element.target = sets.both(element.target, allowed);
  }
  if (!std::exchange(array.set.rest_evaluated, true)) array.set.target = sets.both(array.set.target, allowed);
  return array.add_to(sets);
}

}  // namespace strictly::detail
