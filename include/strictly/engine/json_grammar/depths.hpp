#pragma once

// How deep each rule's flattest value is. The mask offers a rule only where that fits, which both enforces
// the depth limit and prunes what nothing satisfies.

#include <cstdint>

#include <strictly/detail/core/table.hpp>
#include <strictly/engine/json_grammar/tables.hpp>

namespace strictly::detail {

constexpr std::uint32_t depth_inside_array(const grammar_draft& draft, const grammar_rule& rule) {
  std::uint32_t depth = 0;
  for (std::uint32_t i = 0; i != rule.min_count && i != rule.members.size + rule.extras; ++i) {
    const std::uint32_t element = draft.slots[draft.members[rule.members.first + i].slot].min_depth;
    if (element > depth) depth = element;
  }
  return depth;
}

constexpr std::uint32_t depth_inside_object(const grammar_draft& draft, const grammar_rule& rule) {
  const grammar_member* const members = draft.members.data() + rule.members.first;
  const grammar_slot* const slots = draft.slots.data();
  std::uint32_t depth = 0;
  std::uint32_t required = 0;
  for (std::uint32_t i = 0; i != rule.members.size; ++i) {
    if (members[i].next_required != i) continue;
    ++required;
    if (slots[members[i].slot].min_depth > depth) depth = slots[members[i].slot].min_depth;
  }
  if (required > rule.max_count) return none;
  // Optional members make up the minimum count, the flattest first.
  while (required < rule.min_count && depth != none) {
    std::uint32_t fitting = 0;
    std::uint32_t next_depth = none;
    for (std::uint32_t i = 0; i != rule.members.size + rule.extras; ++i) {
      const std::uint32_t member = slots[members[i].slot].min_depth;
      if (member <= depth && (i >= rule.members.size || ++fitting == rule.min_count)) return depth;
      if (member > depth && member < next_depth) next_depth = member;
    }
    depth = next_depth;
  }
  return depth;
}

constexpr std::uint32_t depth_of(const grammar_draft& draft, const grammar_rule& rule) {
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
  const std::uint32_t inside =
      rule.kind == rule_kind::array ? depth_inside_array(draft, rule) : depth_inside_object(draft, rule);
  return inside < deepest_nesting ? inside + 1 : none;
}

// Scalars already have their depth. Slots are numbered parents first, so a pass backwards settles a tree and
// further passes settle shared and recursive parts.
constexpr void settle_depths(grammar_draft& draft) {
  for (bool changed = true; changed;) {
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
