#pragma once

#include <algorithm>
#include <cstdint>

#include <strictly/engine/json_schema/literals.hpp>
#include <strictly/engine/json_schema/scalar_sets.hpp>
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
  intersect_counts(sets, common.set, other.set);
  return common.add_to(sets);
}

// The arrays of `id` that also meet a quota. Where it can, this says so with their parts or their counts.
inline set_id narrow_by_quota(value_sets& sets, set_id id, const set_quota& quota) {
  if (quota.min > quota.max) return nothing;
  if (quota.min == 0 && quota.max == unbounded) return id;
  set_draft array{sets, id};
  bool all_count = true;
  bool none_counts = true;
  for (std::uint32_t i = quota.first; i <= std::max(array.parts.size(), quota.first); ++i) {
    all_count = all_count && sets.is_surely_empty(sets.counting(array.at(i).target, quota, false));
    none_counts = none_counts && sets.is_surely_empty(sets.counting(array.at(i).target, quota));
  }
  if (none_counts) return quota.min == 0 ? id : nothing;
  if (all_count) {
    const auto with_first = [&](std::uint32_t count) { return saturate(std::uint64_t{quota.first} + count); };
    return narrow_count(sets, id, quota.min == 0 ? 0 : with_first(quota.min), with_first(quota.max));
  }
  if (quota.max == 0) {
    array.extend_prefix(quota.first);
    for (std::uint32_t i = quota.first; i != array.parts.size(); ++i)
      array.parts[i].target = sets.counting(array.parts[i].target, quota, false);
    array.set.target = sets.counting(array.set.target, quota, false);
  } else {
    add_quota(sets, array.set, quota);
    array.set.origin = sets.budget.keyword;
  }
  return array.add_to(sets);
}

// Adds to `pieces` the arrays of `a` that have a repeat and are otherwise like those of `common`. That can be
// said only of listed elements: one of them comes twice.
inline void add_with_repeat(value_sets& sets, set_id a, set_id common, table<set_id>& pieces) {
  if (sets.is_surely_empty(narrow_count(sets, common, 2, unbounded))) return;
  const set_draft array{sets, common};
  literal_list elements{sets};
  for (std::uint32_t i = 0; i <= array.parts.size(); ++i) {
    const set_id values = array.at(i).target;
    if (sets.is_surely_empty(values)) continue;
    // The probe has resolved them, unless they hold the array itself.
    const bool is_known = sets[values].state == set_state::resolved;
    for (const set_id one : sets.alternatives(is_known ? sets.resolve(values) : all::values)) {
      if (!is_listed(sets, one))
        sets.refuse(schema_errc::unsupported, "it calls for an array with a repeated element");
      for (const set_part& value : sets.parts_of(one)) elements.add(sets[one].kind, value);
    }
  }
  table<set_id> lists;
  elements.add_sets_to(lists);
  for (const set_id list : lists) {
    for (const set_part& value : sets.copy_parts(list))
      pieces.add(
          narrow_by_quota(sets, a, {.values = sets.add({.kind = sets[list].kind}, {&value, 1}), .min = 2}));
  }
}

inline set_id subtract_arrays(value_sets& sets, set_id a, set_id b) {
  const set_id common = intersect_arrays(sets, a, b);
  if (sets.is_surely_empty(common)) return a;
  const set_draft kept{sets, a};
  const set_draft removed{sets, b};
  const std::uint32_t longest = std::min(kept.set.max_count, removed.set.max_count);
  table<set_id> pieces = outside_counts(sets, a, b);
  if (removed.set.unique && !kept.set.unique) add_with_repeat(sets, a, common, pieces);
  for (std::uint32_t i = 0; i != std::min(removed.parts.size(), longest); ++i) {
    const set_id wrong = sets.but_not(kept.at(i).target, removed.at(i).target);
    if (sets.is_surely_empty(wrong)) continue;
    set_draft piece{sets, a};
    piece.extend_prefix(i + 1);
    piece.parts[i].target = wrong;
    piece.set.min_count = std::max(piece.set.min_count, i + 1);
    pieces.add(piece.add_to(sets));
  }
  if (removed.parts.size() < longest)
    pieces.add(narrow_by_quota(
        sets, a, {.values = removed.set.target, .is_negated = true, .first = removed.parts.size()}));
  for (const set_quota& met : sets.copy_quotas(removed.set)) {
    if (met.min != 0)
      pieces.add(narrow_by_quota(sets, a, {met.values, met.is_negated, 0, met.min - 1, met.first}));
    if (met.max != unbounded)
      pieces.add(narrow_by_quota(sets, a, {met.values, met.is_negated, met.max + 1, unbounded, met.first}));
  }
  return sets.unite(pieces.view());
}

}  // namespace strictly::detail
