#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include <strictly/detail/core/slice.hpp>
#include <strictly/engine/json_schema/scalar_sets.hpp>
#include <strictly/engine/json_schema/set_draft.hpp>

namespace strictly::detail {

// Any object with these members.
inline set_id objects_with(value_sets& sets, slice<set_part> members) {
  set_draft draft{node_kind::object};
  draft.parts.append(members.data(), static_cast<std::uint32_t>(members.size()));
  draft.parts.add({.target = all::values, .key = all::strings});
  return draft.add_to(sets);
}

// What an object set says of the member with a given name, declared or not.
class member_finder {
 public:
  member_finder(value_sets& sets, set_id id) : sets_(sets), declared_(sets, id), range_(sets[id].parts) {}

  bool declares(std::string_view name) { return declared_.find(name) != none; }

  set_part find(std::string_view name) {
    if (const std::uint32_t found = declared_.find(name); found != none) return sets_.parts[found];
    for (std::uint32_t i = range_.end(); i != range_.first && sets_.parts[i - 1].key != none; --i) {
      const set_part& keys = sets_.parts[i - 1];
      if (has_string(sets_, keys.key, name)) return {name, keys.target, none, false, false, keys.evaluated};
    }
    return {name, nothing};
  }

 private:
  value_sets& sets_;
  part_finder declared_;
  index_range range_;
};

// The members that either of two object sets declares, as each of them sees it.
struct member_pair {
  set_part a;
  set_part b;
};

// Those that `properties` placed come first, and `a` has the first say.
inline table<member_pair> pair_members(value_sets& sets, set_id a, set_id b) {
  member_finder in_a{sets, a};
  member_finder in_b{sets, b};
  table<member_pair> pairs;
  table<member_pair> mentioned;
  for (const set_part& member : sets.parts_of(a)) {
    if (member.key != none) break;
    const set_part other = in_b.find(member.name);
    if (member.placed || !other.placed) (member.placed ? pairs : mentioned).add({member, other});
  }
  for (const set_part& member : sets.parts_of(b)) {
    if (member.key != none) break;
    if (member.placed) {
      if (const set_part other = in_a.find(member.name); !other.placed) pairs.add({other, member});
    } else if (!in_a.declares(member.name)) {
      mentioned.add({in_a.find(member.name), member});
    }
  }
  pairs.append(mentioned.data(), mentioned.size());
  return pairs;
}

inline table<set_part> key_classes(const value_sets& sets, set_id id) {
  table<set_part> classes;
  for (const set_part& part : sets.parts_of(id)) {
    if (part.key != none) classes.add(part);
  }
  return classes;
}

inline set_id intersect_objects(value_sets& sets, set_id a, set_id b) {
  set_draft common{node_kind::object};
  common.set = sets[a];
  intersect_counts(sets, common.set, sets[b]);
  for (const member_pair& member : pair_members(sets, a, b)) {
    common.parts.add(intersect_parts(sets, member.a, member.b));
    if (common.parts.back().required && common.parts.back().target == nothing) return nothing;
  }
  const table<set_part> classes_of_b = key_classes(sets, b);
  for (const set_part& x : key_classes(sets, a)) {
    for (const set_part& y : classes_of_b) {
      set_part keys = intersect_parts(sets, x, y);
      keys.key = x.key == y.key ? x.key : intersect_strings(sets, x.key, y.key);
      if (keys.key != nothing && keys.target != nothing) common.parts.add(keys);
    }
  }
  return common.add_to(sets);
}

// Adds to `pieces` the strings of `keys` that are not in `removed`; both are `string` sets.
inline void add_key_difference(value_sets& sets, set_id keys, set_id removed, table<set_id>& pieces) {
  if (keys == removed) return;
  const table<set_id> left = sets.alternatives(subtract_strings(sets, keys, removed));
  pieces.append(left.data(), left.size());
}

// Adds to `pieces` the objects of `a` with a member that neither set declares, and that `b` forbids.
inline void add_with_forbidden(value_sets& sets, set_id a, set_id b, const table<member_pair>& members,
                               table<set_id>& pieces) {
  table<set_quota> faults;
  const table<set_part> classes_of_b = key_classes(sets, b);
  for (const set_part& x : key_classes(sets, a)) {
    if (sets.is_surely_empty(x.target)) continue;
    table<set_id> uncovered;
    uncovered.add(x.key);
    for (const set_part& y : classes_of_b) {
      if (x.key != y.key && intersect_strings(sets, x.key, y.key) == nothing) continue;
      const set_quota fault{.values = y.target, .is_negated = true, .keys = y.key};
      if (!std::ranges::contains(faults, fault) && !sets.is_surely_empty(sets.counting(x.target, fault)))
        faults.add(fault);
      for (const set_id keys : std::exchange(uncovered, {})) add_key_difference(sets, keys, y.key, uncovered);
    }
    for (const set_id keys : uncovered) faults.add({.keys = keys});
  }
  if (faults.empty()) return;
  table<set_part> names;
  for (const member_pair& member : members) names.add({.name = member.a.name});
  const set_id declared = sets.add({.kind = node_kind::object}, names.view());
  for (set_quota& fault : faults) {
    fault.except = declared;
    set_draft piece{sets, a};
    add_quota(sets, piece.set, fault);
    piece.set.origin = sets.budget.keyword;
    pieces.add(piece.add_to(sets));
  }
}

// The objects in which no member counts for the quota.
inline set_id objects_missing(value_sets& sets, const set_quota& quota) {
  set_draft objects{node_kind::object};
  for (const set_part& exempt : sets.copy_parts(quota.except))
    objects.parts.add({.name = exempt.name, .target = all::values});
  const set_id allowed = sets.counting(all::values, quota, false);
  if (allowed != nothing) objects.parts.add({.target = allowed, .key = quota.keys});
  table<set_id> other_keys;
  add_key_difference(sets, all::strings, quota.keys, other_keys);
  for (const set_id keys : other_keys) objects.parts.add({.target = all::values, .key = keys});
  return objects.add_to(sets);
}

// Lets the optional members that `id` declares keep at least this freedom, should they become required.
inline set_id free_optional_members(value_sets& sets, set_id id, key_place place) {
  const auto is_bound = [&](const set_part& part) {
    return part.key == none && !part.required && part.place < place;
  };
  if (std::ranges::none_of(sets.parts_of(id), is_bound)) return id;
  set_draft objects{sets, id};
  for (set_part& part : objects.parts) {
    if (is_bound(part)) part.place = place;
  }
  return objects.add_to(sets);
}

inline set_id subtract_objects(value_sets& sets, set_id a, set_id b) {
  if (sets[a].min_count > sets[b].max_count || sets[b].min_count > sets[a].max_count) return a;
  const table<member_pair> members = pair_members(sets, a, b);
  for (const member_pair& member : members) {
    if (!member.a.required && !member.b.required) continue;
    if (sets.is_surely_empty(sets.both(member.a.target, member.b.target))) return a;
  }
  table<set_id> pieces = outside_counts(sets, a, b);
  for (const member_pair& member : members) {
    // The member is missing though `b` requires it, or has a value that `b` forbids.
    set_part fault = member.a;
    fault.target = sets.but_not(member.a.target, member.b.target);
    fault.required = member.a.required || !member.b.required;
    if (!member.a.required) fault.place = key_place::anywhere;
    if (sets.is_surely_empty(fault.target)) fault.target = nothing;
    if (fault.required && fault.target == nothing) continue;
    set_draft piece{sets, a};
    piece.declare(fault);
    pieces.add(piece.add_to(sets));
  }
  add_with_forbidden(sets, a, b, members, pieces);
  for (const set_quota& met : sets.copy_quotas(sets[b]))
    pieces.add(intersect_objects(sets, a, objects_missing(sets, met)));
  return sets.unite(pieces.view());
}

}  // namespace strictly::detail
