#pragma once

#include <utility>

#include <strictly/engine/json_schema/array_sets.hpp>
#include <strictly/engine/json_schema/object_sets.hpp>

// Intersection and difference of any two resolved sets. Each is exact, or refuses.

namespace strictly::detail {

// Neither is a choice.
inline set_id intersect_alternatives(value_sets& sets, set_id a, set_id b) {
  sets.budget.spend(1);
  const set_id type = type_of(sets, a);
  if (type != type_of(sets, b)) return nothing;
  if (a == b || b == type) return a;
  if (a == type) return b;
  if (type == all::objects) return intersect_objects(sets, a, b);
  return type == all::arrays ? intersect_arrays(sets, a, b) : intersect_scalars(sets, a, b);
}

inline set_id subtract_alternatives(value_sets& sets, set_id a, set_id b) {
  sets.budget.spend(1);
  const set_id type = type_of(sets, a);
  if (type != type_of(sets, b)) return a;
  if (a == b || b == type) return nothing;
  sets.subtracts_containers = sets.subtracts_containers || type == all::objects || type == all::arrays;
  if (type == all::objects) return subtract_objects(sets, a, b);
  return type == all::arrays ? subtract_arrays(sets, a, b) : subtract_scalars(sets, a, b);
}

// The keys that `a` declares come before those of `b`.
inline set_id intersect(value_sets& sets, set_id a, set_id b) {
  if (a == b || b == all::values || a == nothing) return a;
  if (a == all::values || b == nothing) return b;
  if (sets[a].kind != node_kind::choice && sets[b].kind != node_kind::choice) {
    return intersect_alternatives(sets, a, b);
  }
  table<set_id> common;
  const table<set_id> of_b = sets.alternatives(b);
  for (const set_id x : sets.alternatives(a)) {
    for (const set_id y : of_b) {
      const set_id both = intersect_alternatives(sets, x, y);
      // Empty products would multiply with each further choice.
      if (both == x || both == y || !sets.is_surely_empty(both)) common.add(both);
      // Further products are parts of `x`, and can only add to what is evaluated.
      if (both == x && !sets.minds_evaluation) break;
    }
  }
  return sets.unite(common.view());
}

inline set_id subtract(value_sets& sets, set_id a, set_id b) {
  if (a == nothing || b == nothing) return a;
  if (sets[a].kind != node_kind::choice && sets[b].kind != node_kind::choice && a != all::values &&
      b != all::values) {
    return subtract_alternatives(sets, a, b);
  }
  set_id left = a;
  for (const set_id y : sets.alternatives(b)) {
    table<set_id> pieces = sets.alternatives(left);
    bool is_same = true;
    for (set_id& piece : pieces) {
      const set_id before = std::exchange(piece, subtract_alternatives(sets, piece, y));
      is_same = is_same && piece == before;
    }
    if (!is_same) left = sets.unite(pieces.view());
  }
  return left;
}

// Replaces each alternative of one JSON type with `change(alternative)`.
template <class Change>
set_id change_alternatives(value_sets& sets, set_id id, set_id type, const Change& change) {
  table<set_id> changed = sets.alternatives(id);
  for (set_id& one : changed) {
    if (type_of(sets, one) == type) one = change(one);
  }
  return sets.unite(changed.view());
}

}  // namespace strictly::detail
