#pragma once

#include <algorithm>
#include <cstdint>

#include <strictly/engine/json_schema/set_draft.hpp>

namespace strictly::detail {

inline set_id intersect_arrays(value_sets& sets, set_id a, set_id b) {
  set_draft common{sets, a};
  const set_draft other{sets, b};
  common.extend_prefix(other.parts.size());
  for (std::uint32_t i = 0; i != common.parts.size(); ++i)
    common.parts[i] = intersect_parts(sets, common.parts[i], other.at(i));
  common.set.target = sets.both(common.set.target, other.set.target);
  common.set.rest_evaluated = common.set.rest_evaluated || other.set.rest_evaluated;
  intersect_counts(common.set, other.set);
  return common.add_to(sets);
}

inline set_id subtract_arrays(value_sets& sets, set_id a, set_id b) {
  // "Some element is wrong" is written out place by place, up to this many places.
  constexpr std::uint32_t most_places = 16;
  if (sets.is_surely_empty(intersect_arrays(sets, a, b))) return a;
  const set_draft kept{sets, a};
  const set_draft removed{sets, b};
  const std::uint32_t longest = std::min(kept.set.max_count, removed.set.max_count);
  if (removed.set.unique && !kept.set.unique && longest > 1) {
    sets.refuse(schema_errc::unsupported, "it calls for an array with a repeated element");
  }
  table<set_id> pieces = outside_counts(sets, a, b);
  std::uint32_t places = std::min(std::max(kept.parts.size(), removed.parts.size()), longest);
  if (places < longest && !sets.is_surely_empty(sets.but_not(kept.set.target, removed.set.target))) {
    if (sets.is_surely_empty(sets.both(kept.set.target, removed.set.target))) {
      pieces.add(narrow_count(sets, a, places + 1, unbounded));
    } else if (longest - places <= most_places) {
      places = longest;
    } else {
      sets.refuse(schema_errc::unsupported, "it calls for an array in which some element fails a schema");
    }
  }
  for (std::uint32_t i = 0; i != places; ++i) {
    const set_id wrong = sets.but_not(kept.at(i).target, removed.at(i).target);
    if (sets.is_surely_empty(wrong)) continue;
    set_draft piece{sets, a};
    piece.extend_prefix(i + 1);
    piece.parts[i].target = wrong;
    piece.set.min_count = std::max(piece.set.min_count, i + 1);
    pieces.add(piece.add_to(sets));
  }
  return sets.unite(pieces.view());
}

// `contains`, where it comes down to a count: every element is in `wanted`, or none is.
inline set_id narrow_contains(value_sets& sets, set_id id, set_id wanted, std::uint32_t min,
                              std::uint32_t max) {
  const set_draft array{sets, id};
  bool all_are = true;
  bool none_is = true;
  for (std::uint32_t i = 0; i <= array.parts.size(); ++i) {
    all_are = all_are && sets.is_surely_empty(sets.but_not(array.at(i).target, wanted));
    none_is = none_is && sets.is_surely_empty(sets.both(array.at(i).target, wanted));
  }
  if (all_are) return narrow_count(sets, id, min, max);
  if (min > max || none_is) return min == 0 ? id : nothing;
  if (max != 0) sets.refuse(schema_errc::unsupported, "a mask cannot count the elements that fit a schema");
  set_draft without{node_kind::array};
  without.set.target = sets.but_not(all::values, wanted);
  return intersect_arrays(sets, id, without.add_to(sets));
}

}  // namespace strictly::detail
