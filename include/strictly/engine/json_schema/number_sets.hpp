#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <strictly/detail/number/number_range.hpp>
#include <strictly/detail/number/number_reader.hpp>
#include <strictly/engine/json_schema/value_sets.hpp>

namespace strictly::detail {

inline set_id add_numbers(value_sets& sets, const number_rule& rule) {
  sets.budget.spend(rule.has_constraints() ? 20 : 5);
  if (!is_satisfiable(rule)) return nothing;
  return sets.add({.kind = node_kind::number, .rule = sets.numbers.add(rule)});
}

inline bool has_number(value_sets& sets, set_id id, std::string_view text) {
  sets.budget.spend(2);
  return id == all::numbers || check_number(sets.numbers[sets[id].rule], text) == number_fault{};
}

// `id` is a `number` set.
inline set_id narrow_numbers(value_sets& sets, set_id id, const number_rule& by) {
  const number_rule& rule = sets.numbers[sets[id].rule];
  const std::optional<number_rule> common = intersect(rule, by);
  if (!common) {
    sets.refuse(schema_errc::unsupported, "the common multiple of two multipleOf values has more than " +
                                              std::to_string(max_step_digits) + " digits");
  }
  return *common == rule ? id : add_numbers(sets, *common);
}

inline set_id intersect_numbers(value_sets& sets, set_id a, set_id b) {
  return narrow_numbers(sets, a, sets.numbers[sets[b].rule]);
}

// Adds to `pieces` the numbers of `a` that lie outside the rule's bounds.
inline void add_outside_bounds(value_sets& sets, set_id a, const number_rule& rule, table<set_id>& pieces) {
  const auto other_side = [](const number_bound& bound) {
    const bool is_inclusive = bound.kind == bound_kind::inclusive;
    return number_bound{is_inclusive ? bound_kind::exclusive : bound_kind::inclusive, bound.value};
  };
  if (rule.minimum.kind != bound_kind::absent) {
    pieces.add(narrow_numbers(sets, a, {.maximum = other_side(rule.minimum)}));
  }
  if (rule.maximum.kind != bound_kind::absent) {
    pieces.add(narrow_numbers(sets, a, {.minimum = other_side(rule.maximum)}));
  }
}

// What all of a rule's numbers are multiples of; zero if there is no such number.
inline std::optional<decimal> step_of(const number_rule& rule) {
  return common_step(rule.multiple_of, rule.integer ? to_decimal(1) : decimal{});
}

inline set_id subtract_numbers(value_sets& sets, set_id a, set_id b) {
  if (intersect_numbers(sets, a, b) == nothing) return a;
  const number_rule removed = sets.numbers[sets[b].rule];
  const std::optional<decimal> step = step_of(sets.numbers[sets[a].rule]);
  const std::optional<decimal> removed_step = step_of(removed);
  if (!step || !removed_step || common_step(*step, *removed_step) != step) {
    sets.refuse(schema_errc::unsupported, "it calls for a number that is not an integer, or not a multiple");
  }
  table<set_id> pieces;
  add_outside_bounds(sets, a, removed, pieces);
  return sets.unite(pieces.view());
}

// The ranges between the numbers that `listed` names.
inline set_id subtract_listed_numbers(value_sets& sets, set_id a, set_id listed) {
  table<set_id> pieces;
  pieces.add(a);
  for (const set_part& number : sets.copy_parts(listed)) {
    for (set_id& piece : pieces) {
      if (piece == nothing || !has_number(sets, piece, number.name)) continue;
      const number_bound point{bound_kind::inclusive, parse_decimal(number.name).value()};
      add_outside_bounds(sets, std::exchange(piece, nothing), {.minimum = point, .maximum = point}, pieces);
      break;
    }
  }
  return sets.unite(pieces.view());
}

}  // namespace strictly::detail
