#pragma once

#include <strictly/engine/json_schema/number_sets.hpp>
#include <strictly/engine/json_schema/string_sets.hpp>

// Intersection and difference of sets of scalars. Both operands are of one JSON type, and neither is a
// choice.

namespace strictly::detail {

// The set of all values of this set's JSON type.
inline set_id type_of(const value_sets& sets, set_id id) {
  switch (sets.sets[id].kind) {
    case node_kind::null: return all::nulls;
    case node_kind::boolean: return all::booleans;
    case node_kind::number:
    case node_kind::constants: return all::numbers;
    case node_kind::string:
    case node_kind::string_enum: return all::strings;
    case node_kind::array: return all::arrays;
    case node_kind::object: return all::objects;
    default: return all::values;
  }
}

inline bool is_listed(const value_sets& sets, set_id id) {
  const node_kind kind = sets.sets[id].kind;
  return kind == node_kind::null || kind == node_kind::boolean || kind == node_kind::constants ||
         kind == node_kind::string_enum;
}

// The values of `listed` that `other` has, or else those that it lacks.
inline set_id filter_listed(value_sets& sets, set_id listed, set_id other, bool keep_common) {
  const node_kind kind = sets[other].kind;
  // In draft 4, 2.0 is no integer.
  const bool needs_plain_spelling =
      keep_common && kind == node_kind::number && sets.numbers[sets[other].rule].integer;
  part_finder names{sets, other};
  table<set_part> kept;
  bool is_same = true;
  for (set_part value : sets.parts_of(listed)) {
    const bool is_common = kind == node_kind::string   ? has_string(sets, other, value.name)
                           : kind == node_kind::number ? has_number(sets, other, value.name)
                                                       : names.find(value.name) != none;
    is_same = is_same && is_common == keep_common && (!needs_plain_spelling || value.target == none);
    if (needs_plain_spelling) value.target = none;
    if (is_common == keep_common) kept.add(value);
  }
  if (is_same) return listed;
  return kept.empty() ? nothing : sets.add(sets[listed], kept.view());
}

inline set_id intersect_scalars(value_sets& sets, set_id a, set_id b) {
  if (is_listed(sets, a)) return filter_listed(sets, a, b, true);
  if (is_listed(sets, b)) return filter_listed(sets, b, a, true);
  return sets[a].kind == node_kind::number ? intersect_numbers(sets, a, b) : intersect_strings(sets, a, b);
}

inline set_id subtract_scalars(value_sets& sets, set_id a, set_id b) {
  if (is_listed(sets, a)) return filter_listed(sets, a, b, false);
  switch (sets[b].kind) {
    case node_kind::number: return subtract_numbers(sets, a, b);
    case node_kind::constants: return subtract_listed_numbers(sets, a, b);
    case node_kind::string: return subtract_strings(sets, a, b);
    default: return subtract_names(sets, a, sets.parts_of(b));
  }
}

}  // namespace strictly::detail
