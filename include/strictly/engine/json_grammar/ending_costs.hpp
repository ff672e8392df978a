#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <strictly/engine/json_grammar/containers.hpp>
#include <strictly/engine/json_grammar/ending_prices.hpp>
#include <strictly/engine/json_grammar/position.hpp>
#include <strictly/engine/json_grammar/recognizer.hpp>

namespace strictly::detail {

// The fewest tokens that finish the text from a position.
class ending_costs {
 public:
  ending_costs(const recognizer& json, const ending_prices& prices)
      : json_(json), tables_(json.tables()), arena_(json.arena()), prices_(prices) {}

  // A refusal is no way to meet a budget, so the start is priced without it.
  [[nodiscard]] cost of_value() const { return prices_.of_slot(tables_.root, json_.style().max_depth); }

  [[nodiscard]] cost of(const position& at) const {
    if (at.items.size == 0) return at.phase == json_phase::done ? 0 : of_value();
    cost best = endless;
    settle_wide_level(at.items, at.is_between_lexemes() ? outer_position(at) : at);
    arena_.meter.spend(4 * std::uint64_t{at.items.size});
    for (std::uint32_t i = at.items.first; i != at.items.end(); ++i) {
      best = std::min(best, at.is_between_lexemes() ? of_container(i, at) : of_scalar(arena_[i], at));
    }
    return best + (at.needs_space ? 1 : 0);
  }

  [[nodiscard]] cost of_scalar(item& scalar, const position& at) const {
    arena_.meter.spend(scalar.kind == item_kind::number ? 50 : 2);
    if (scalar.kind == item_kind::string)
      return json_.string_of(scalar).shortest_ending(scalar.string) + after(scalar, at);
    if (scalar.kind == item_kind::number)
      return json_.number_of(scalar).shortest_ending(scalar.number) + after(scalar, at);
    cost best = endless;
    for_each_literal(scalar, scalar.literal.offset, at, [&](cost ending) { best = std::min(best, ending); });
    return best;
  }

  // Visits the cost of finishing the text with each literal that the item can still be, from byte `offset`
  // on.
  template <class Visit>
  void for_each_literal(item& scalar, std::uint32_t offset, const position& at, Visit visit) const {
    arena_.meter.spend(std::uint64_t{scalar.literal.end - scalar.literal.first} *
                       (scalar.owner == none ? 1 : 3));
    for (literal_cursor range = scalar.literal; range.first != range.end; ++range.first) {
      json_.skip_unwanted(scalar, range, at);
      if (range.first == range.end) break;
      const cost rest =
          scalar.owner == none ? after(scalar, at) : after_literal(scalar.owner, range.first, at);
      visit(prices_.of_literal(tables_, range.first, offset) + rest);
    }
  }

  // What follows a value, or a key that is no literal. `at` has the depth inside its parent.
  [[nodiscard]] cost after(item& value, const position& at) const {
    if (value.ending_after != none) return value.ending_after;
    cost best = value.parents.size == 0 ? 0 : endless;
    if (value.owner != none) {
      best = after_key(value.owner, json_.member_of(value), at);
    } else {
      settle_wide_level(value.parents, outer_position(at));
      arena_.meter.spend(2 * std::uint64_t{value.parents.size});
      for (std::uint32_t p = value.parents.first; p != value.parents.end(); ++p) {
        if (json_.fills(value, p, at)) best = std::min(best, after_member(p, arena_[p].container, none, at));
      }
    }
    return value.ending_after = ending_prices::clamp(best);
  }

  // Works out `after` for all the values of a level in one pass over their parents, where asking for each
  // would take the product of the two numbers.
  void settle_wide_level(index_range values, const position& at) const {
    if (values.size <= recognizer::wide_level || at.phase == json_phase::in_key) return;
    const index_range parents = arena_[values.first].parents;
    if (parents.size <= 1 || arena_[values.end() - 1].ending_after != none) return;
    settle_wide_level(parents, outer_position(at));
    std::vector<cost> endings;
    for (std::uint32_t p = parents.first; p != parents.end(); ++p) {
      endings.push_back(json_.container_of(p, at).rule().minds_literal
                            ? endless
                            : after_member(p, arena_[p].container, none, at));
    }
    for (std::uint32_t v = values.first; v != values.end(); ++v) {
      if (arena_[v].owner != none) continue;
      arena_.hint_for(arena_[v].rule) = v;
      arena_[v].ending_after = endless;
    }
    for (std::uint32_t p = parents.first; p != parents.end(); ++p) {
      for (const std::uint32_t rule : tables_.rules_in(json_.container_of(p, at).slot())) {
        const std::uint32_t v = json_.hinted(rule, values);
        if (v != none)
          arena_[v].ending_after =
              std::min(arena_[v].ending_after, ending_prices::clamp(endings[p - parents.first]));
      }
    }
  }

 private:
  static position outer_position(const position& at) {
    return {.depth_left = static_cast<std::uint16_t>(at.depth_left + 1)};
  }

  [[nodiscard]] cost outside(std::uint32_t container, const position& at) const {
    return after(arena_[container], outer_position(at));
  }

  // The members that a container needs to hold `at_least`, each after a comma.
  [[nodiscard]] cost contents(const container_cursor& cursor, std::uint32_t at_least, std::uint32_t just_used,
                              const position& at) const {
    const open_container container{tables_, cursor, at.depth_left};
    const grammar_rule& rule = container.rule();
    at_least = std::max(at_least, rule.min_count);
    if (at_least > cursor.count) {
      // Pricing passes over what is behind, and stops once it has enough.
      const std::uint32_t passed = std::min(at_least, rule.members.size) + cursor.member;
      arena_.meter.spend(passed / 2 + rule.extras + (rule.minds_literal ? 2 * std::uint64_t{at_least} : 0));
    }
    if (!container.is_array()) {
      return prices_.of_members(tables_, rule, cursor.member, cursor.count, at_least, at.depth_left);
    }
    return prices_.of_elements(tables_, rule, cursor.count, at_least, at.depth_left,
                               [&](std::uint32_t literal) {
                                 return literal == just_used || !container.takes_value(arena_, literal);
                               });
  }

  [[nodiscard]] cost after_member(std::uint32_t container, const container_cursor& cursor,
                                  std::uint32_t literal, const position& at) const {
    const container_cursor next = open_container{tables_, cursor, at.depth_left}.after_value(literal);
    return contents(next, 0, literal, at) + 1 + outside(container, at);
  }

  // From the value of an object's member on.
  [[nodiscard]] cost from_value(std::uint32_t container, const container_cursor& cursor,
                                const position& at) const {
    const open_container object{tables_, cursor, at.depth_left};
    if (!object.rule().minds_literal) {
      return prices_.of_slot(object.slot(), at.depth_left) + after_member(container, cursor, none, at);
    }
    const cost key = 2 * prices_.separator() + prices_.of_literal(tables_, object.member(0).key);
    return contents(cursor, 0, none, at) - key + 1 + outside(container, at);
  }

  [[nodiscard]] cost after_key(std::uint32_t container, std::uint32_t member, const position& at) const {
    container_cursor cursor = arena_[container].container;
    cursor.member = member;
    return prices_.separator() + from_value(container, cursor, at) + surcharge(container, at);
  }

  [[nodiscard]] cost after_literal(std::uint32_t owner, std::uint32_t literal, const position& at) const {
    if (at.phase == json_phase::in_key) return after_key(owner, tables_.literals[literal].meaning, at);
    return after_member(owner, arena_[owner].container, literal, at);
  }

  // Until its key is written, a refusal costs no less than a value. Otherwise a tight budget would steer the
  // model into one.
  [[nodiscard]] cost surcharge(std::uint32_t container, const position& at) const {
    if (arena_[container].rule != tables_.refusal) return 0;
    const cost after_its_key = prices_.of_rule(tables_.refusal, at.depth_left + 1U) - 1 -
                               prices_.of_literal(tables_, tables_.rules[tables_.refusal].literals.first);
    return std::max(of_value(), after_its_key) - after_its_key;
  }

  [[nodiscard]] cost of_container(std::uint32_t index, const position& at) const {
    const container_cursor cursor = arena_[index].container;
    const bool is_array = tables_.rules[cursor.rule].kind == rule_kind::array;
    if (at.phase == json_phase::colon) return prices_.separator() + from_value(index, cursor, at);
    if (at.phase == json_phase::value && !is_array) return from_value(index, cursor, at);
    const bool follows_comma = at.phase == json_phase::value || at.phase == json_phase::key;
    cost members = contents(cursor, follows_comma ? cursor.count + 1 : 0, none, at);
    if (members != 0 && at.phase != json_phase::after_value)
      members += surcharge(index, at) - prices_.separator();
    return members + 1 + outside(index, at);
  }

  const recognizer& json_;
  const grammar_tables& tables_;
  item_arena& arena_;
  const ending_prices& prices_;
};

}  // namespace strictly::detail
