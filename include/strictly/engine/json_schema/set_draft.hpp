#pragma once

// What sets of arrays and sets of objects share.
//
// An array set's parts are its first elements, and its `target` is what further elements may be. An object
// set's parts are its declared members, and then *key classes*: disjoint sets of undeclared keys, each with
// the values that those keys may have. A member whose value is `nothing` must be absent, as must any key
// outside the classes. Beside its parts, either set may have quotas, which all must be met.

#include <algorithm>
#include <cstdint>

#include <strictly/engine/json_schema/value_sets.hpp>

namespace strictly::detail {

// The object set `id`, or `nothing` if its members cannot be as many or as few as it asks.
inline set_id unless_impossible(const value_sets& sets, set_id id) {
  std::uint64_t fewest = 0;
  std::uint64_t most = 0;
  for (const set_part& part : sets.parts_of(id)) {
    if (part.required && part.target == nothing) return nothing;
    if (part.required) ++fewest;
    if (part.target != nothing) most += part.key == none ? 1 : unbounded;
  }
  const bool can_be_met =
      std::max<std::uint64_t>({fewest, sets[id].min_count, sets[id].quotas.size == 0 ? 0U : 1U}) <=
      std::min<std::uint64_t>(most, sets[id].max_count);
  return can_be_met ? id : nothing;
}

// A copy of an array set or an object set, to be changed and added as a new set.
struct set_draft {
  value_set set;
  table<set_part> parts;

  // All arrays, or only the empty object.
  explicit set_draft(node_kind kind)
      : set{.kind = kind, .target = kind == node_kind::array ? all::values : nothing} {}
  set_draft(value_sets& sets, set_id id) : set(sets[id]), parts(sets.copy_parts(id)) {}

  // What an array's element at this index may be.
  [[nodiscard]] set_part at(std::uint32_t index) const {
    return index < parts.size() ? parts[index]
                                : set_part{.target = set.target, .evaluated = set.rest_evaluated};
  }

  // Gives an array's first `size` elements parts of their own.
  void extend_prefix(std::uint32_t size) {
    while (parts.size() < size) parts.add(at(size));
  }

  // Replaces an object's member of this name, or declares it last.
  void declare(const set_part& member) {
    std::uint32_t place = 0;
    while (place != parts.size() && parts[place].key == none && parts[place].name != member.name) ++place;
    if (place == parts.size() || parts[place].key != none) {
      parts.add(member);
      std::rotate(parts.begin() + place, parts.end() - 1, parts.end());
    }
    parts[place] = member;
  }

  // Returns `nothing` if the counts cannot be met.
  set_id add_to(value_sets& sets) {
    if (set.kind == node_kind::object) return unless_impossible(sets, sets.add(set, parts.view()));
    for (std::uint32_t i = 0; i <= parts.size() && i < set.max_count; ++i) {
      if (at(i).target == nothing) set.max_count = i;
    }
    if (set.min_count > set.max_count) return nothing;
    for (const set_quota& quota : sets.copy_quotas(set)) {
      if (quota.min != 0 && std::uint64_t{quota.first} + quota.min > set.max_count) return nothing;
    }
    if (set.max_count <= parts.size()) {
      parts.truncate(set.max_count);
      set.target = nothing;
    }
    for (std::uint32_t i = 0; i != parts.size(); ++i) parts[i].required = i < set.min_count;
    set.unique = set.unique && set.max_count > 1;
    return sets.add(set, parts.view());
  }
};

// The arrays or objects of `id` with so many elements or members.
inline set_id narrow_count(value_sets& sets, set_id id, std::uint32_t min, std::uint32_t max) {
  set_draft draft{sets, id};
  draft.set.min_count = std::max(draft.set.min_count, min);
  draft.set.max_count = std::min(draft.set.max_count, max);
  return draft.add_to(sets);
}

// Those of `a` that have too few or too many to be in `b`.
inline table<set_id> outside_counts(value_sets& sets, set_id a, set_id b) {
  table<set_id> pieces;
  if (sets[b].min_count > sets[a].min_count) pieces.add(narrow_count(sets, a, 0, sets[b].min_count - 1));
  if (sets[b].max_count < sets[a].max_count)
    pieces.add(narrow_count(sets, a, sets[b].max_count + 1, unbounded));
  return pieces;
}

// Adds a quota to a set that is about to be added, or narrows the one that it has of the same parts.
inline void add_quota(value_sets& sets, value_set& set, const set_quota& added) {
  table<set_quota> quotas = sets.copy_quotas(set);
  set_quota* const same = std::ranges::find_if(quotas, [&](set_quota known) {
    known.min = added.min;
    known.max = added.max;
    return known == added;
  });
  if (same == quotas.end()) {
    quotas.add(added);
  } else {
    same->min = std::max(same->min, added.min);
    same->max = std::min(same->max, added.max);
  }
  set.quotas = sets.add_quotas(quotas.view());
}

// Narrows `set` to what `other` says of counts, and blames `other` if it brings what may be too costly.
inline void intersect_counts(value_sets& sets, value_set& set, const value_set& other) {
  if (other.unique || other.quotas.size != 0 || (!set.unique && other.min_count > set.min_count))
    set.origin = other.origin;
  for (const set_quota& quota : sets.copy_quotas(other)) add_quota(sets, set, quota);
  set.unique = set.unique || other.unique;
  set.min_count = std::max(set.min_count, other.min_count);
  set.max_count = std::min(set.max_count, other.max_count);
}

// An element or a member that both parts allow.
inline set_part intersect_parts(value_sets& sets, const set_part& a, const set_part& b) {
  return {.name = a.name,
          .target = sets.both(a.target, b.target),
          .required = a.required || b.required,
          .placed = a.placed || b.placed,
          .evaluated = a.evaluated || b.evaluated,
          .place = a.required && b.required ? std::min(a.place, b.place) : std::max(a.place, b.place)};
}

// Holds the elements or members that no keyword has evaluated to `allowed`. After that, all count as
// evaluated.
inline set_id narrow_unevaluated(value_sets& sets, set_id id, set_id allowed) {
  set_draft draft{sets, id};
  const auto narrow = [&](set_id values) {
    set_id forbidden = sets.but_not(values, allowed);
    bool has_contains = false;
    for (const set_quota& quota : sets.copy_quotas(draft.set)) {
      if (quota.evaluates) forbidden = sets.but_not(forbidden, quota.values);
      has_contains = has_contains || quota.evaluates;
    }
    return has_contains ? sets.but_not(values, forbidden) : sets.both(values, allowed);
  };
  for (set_part& part : draft.parts) {
    if (!std::exchange(part.evaluated, true)) part.target = narrow(part.target);
  }
  if (!std::exchange(draft.set.rest_evaluated, true)) draft.set.target = narrow(draft.set.target);
  return draft.add_to(sets);
}

}  // namespace strictly::detail
