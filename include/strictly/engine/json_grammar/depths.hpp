#pragma once

// How deep each rule's flattest value is. The mask offers a rule only where that fits, which both enforces
// the depth limit and prunes what nothing satisfies.

#include <cstdint>
#include <utility>

#include <strictly/detail/core/table.hpp>
#include <strictly/engine/json_grammar/owed_parts.hpp>
#include <strictly/engine/json_grammar/tables.hpp>

namespace strictly::detail {

// Of the members that every value of the rule has.
constexpr std::uint32_t depth_of_first(const grammar_draft& draft, const grammar_rule& rule,
                                       std::uint32_t count) {
  const grammar_member* const members = draft.members.data() + rule.members.first;
  const grammar_slot* const slots = draft.slots.data();
  std::uint32_t depth = 0;
  for (std::uint32_t i = 0; i != count && i != rule.members.size + rule.extras; ++i) {
    if (slots[members[i].slot].min_depth > depth) depth = slots[members[i].slot].min_depth;
  }
  return depth;
}

// Allows deeper and deeper members, until the container can be filled.
constexpr std::uint32_t depth_inside(grammar_draft& draft, const grammar_rule& rule) {
  if (rule.kind == rule_kind::array && rule.tallies.size == 0)
    return depth_of_first(draft, rule, rule.min_count);
  std::uint32_t depth = depth_of_first(draft, rule, rule.required);
  if (rule.required > rule.max_count) return none;
  if (rule.required >= rule.min_count && rule.tallies.size == 0) return depth;
  const grammar_tables tables = draft.view();
  known_plans plans;
  while (depth != none &&
         owed_parts{tables, empty_container{rule, depth, draft.steps_left, plans}}.price() != 0) {
    std::uint32_t deeper = none;
    const auto note = [&](std::uint32_t needed) {
      deeper = needed > depth && needed < deeper ? needed : deeper;
    };
    for (std::uint32_t i = 0; i != rule.members.size + rule.extras; ++i)
      note(tables.slots[tables.member(rule, i).slot].min_depth);
    for (std::uint32_t i = rule.tallies.first; i != rule.tallies.end(); ++i)
      note(tables.tallies[i].min_depth);
    depth = deeper;
  }
  if (draft.steps_left < 0 && !std::exchange(draft.too_large, true) && rule.tallies.size != 0)
    draft.last_filled = draft.tally_nodes[rule.tallies.first];
  return depth;
}

constexpr std::uint32_t depth_of(grammar_draft& draft, const grammar_rule& rule) {
  if (rule.min_count > rule.max_count) return none;
  if (rule.kind == rule_kind::object && rule.minds_literal) {
    const grammar_slot& tag = draft.slots[draft.members[rule.members.first].slot];
    const index_range tags = draft.rules[draft.alternatives[tag.alternatives.first]].literals;
    std::uint32_t depth = none;
    for (std::uint32_t i = tags.first; i != tags.end(); ++i) {
      const std::uint32_t tagged = draft.rules[draft.literals[i].meaning].min_depth;
      if (tagged < depth) depth = tagged;
    }
    return depth;
  }
  const std::uint32_t inside = depth_inside(draft, rule);
  return inside < deepest_nesting ? inside + 1 : none;
}

// Scalars already have their depth. Slots are numbered parents first, so a pass backwards settles a tree and
// further passes settle shared and recursive parts.
constexpr void settle_depths(grammar_draft& draft) {
  for (bool changed = true; changed && !draft.too_large;) {
    changed = false;
    for (grammar_slot* slot = draft.slots.end(); slot != draft.slots.begin();) {
      --slot;
      for (std::uint32_t i = slot->alternatives.first; i != slot->alternatives.end(); ++i) {
        grammar_rule& rule = draft.rules[draft.alternatives[i]];
        if (rule.kind >= rule_kind::array && rule.min_depth > 1) {
          const std::uint32_t depth = depth_of(draft, rule);
          changed = changed || depth != rule.min_depth;
          rule.min_depth = depth;
        }
        if (rule.min_depth >= slot->min_depth) continue;
        slot->min_depth = rule.min_depth;
        changed = true;
      }
    }
  }
}

}  // namespace strictly::detail
