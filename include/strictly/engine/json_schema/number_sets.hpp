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
  sets.budget.spend(!rule.excluded.empty() ? 100 : rule.has_constraints() ? 20 : 5);
  if (is_satisfiable(rule)) return sets.add({.kind = node_kind::number, .rule = sets.numbers.add(rule)});
  // To call such a set empty would let its numbers into its complement.
  if (may_need_more_digits(rule)) {
    sets.refuse(schema_errc::unsupported, "it calls for a number of more than " +
                                              std::to_string(decimal::max_digits) + " significant digits");
  }
  return nothing;
}

inline bool has_number(value_sets& sets, set_id id, std::string_view text) {
  sets.budget.spend(2);
  return id == all::numbers || check_number(sets.numbers[sets[id].rule], text) == number_fault{};
}

// Names the limit that keeps two rules from being intersected.
[[noreturn]] inline void refuse_steps(const value_sets& sets, const number_rule& a, const number_rule& b) {
  const std::string too_long = "has more than " + std::to_string(max_step_digits) + " digits";
  sets.refuse(schema_errc::unsupported,
              !common_step(a.multiple_of, b.multiple_of)
                  ? "the common multiple of two multipleOf values " + too_long
                  : "it rules out more than " + std::to_string(excluded_steps::capacity) +
                        " multipleOf values for one number, or some whose common multiple " + too_long);
}

// `id` is a `number` set, or `nothing`.
inline set_id narrow_numbers(value_sets& sets, set_id id, const number_rule& by) {
  if (id == nothing) return nothing;
  const number_rule& rule = sets.numbers[sets[id].rule];
  const std::optional<number_rule> common = intersect(rule, by);
  if (!common) refuse_steps(sets, rule, by);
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

// Whole multiples are spelled as integers: the step may stem from "integer", and in draft 4, 2.0 is none.
inline number_rule multiples_of(const number_step& step) {
  const decimal value = step.value();
  return {.integer = value.is_integer(), .multiple_of = value == to_decimal(1) ? decimal{} : value};
}

inline number_rule all_but_multiples_of(const number_step& step) { return {.excluded = {{step}, 1}}; }

// Each piece meets the conditions of `b` up to one, which it breaks. So no two of them overlap.
inline set_id subtract_numbers(value_sets& sets, set_id a, set_id b) {
  if (intersect_numbers(sets, a, b) == nothing) return a;
  const number_rule removed = sets.numbers[sets[b].rule];
  const number_step own_step = sets.numbers[sets[a].rule].step();
  const number_step step = removed.step();
  const bool breaks_step = step.factor != 0 && (own_step.factor == 0 || !step.divides(own_step));

  table<set_id> pieces;
  add_outside_bounds(sets, a, removed, pieces);
  if (!breaks_step && removed.excluded.empty()) return sets.unite(pieces.view());

  set_id rest = narrow_numbers(sets, a, {.minimum = removed.minimum, .maximum = removed.maximum});
  if (breaks_step) pieces.add(narrow_numbers(sets, rest, all_but_multiples_of(step)));
  number_rule met{.integer = removed.integer, .multiple_of = removed.multiple_of};
  for (const number_step& excluded : removed.excluded) {
    rest = narrow_numbers(sets, rest, met);
    pieces.add(narrow_numbers(sets, rest, multiples_of(excluded)));
    met = all_but_multiples_of(excluded);
  }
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
