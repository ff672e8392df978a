#pragma once

// Gives a container's rule the counts that it must keep while it is open.

#include <algorithm>
#include <bit>
#include <cstdint>

#include <strictly/decode_limits.hpp>
#include <strictly/detail/shape/shape.hpp>
#include <strictly/engine/json_grammar/tables.hpp>

namespace strictly::detail {

// Whether a container can owe a part that must differ from one which it holds.
constexpr bool needs_pools(const shape_node& node, const grammar_rule& rule) {
  if (node.kind == node_kind::object)
    return rule.extras != 0 && (node.quotas.size != 0 || node.min_count > rule.required + 1);
  return (rule.is_distinct || rule.is_keyed) && (node.quotas.size != 0 || node.min_count > 1);
}

class tally_maker {
 public:
  constexpr tally_maker(grammar_draft& draft, grammar_rule& rule, node_id id)
      : draft_(draft), rule_(rule), id_(id) {
    rule.tallies = {draft.tallies.size(), 0};
  }

  constexpr void add_quota(const shape_quota& quota) {
    // Counting one past the maximum shows that it was passed.
    add({quota.min, quota.max, quota.max == unbounded ? quota.min : quota.max + 1});
    owed_ += quota.min;
  }

  // The tally of the values of `slot`. Call it after the last `add_quota`.
  constexpr std::uint32_t pool_of(std::uint32_t slot) {
    for (std::uint32_t i = 0; i != rule_.tallies.size; ++i) {
      if (draft_.tallies[rule_.tallies.first + i].slot == slot) return i;
    }
    // A part is owed only while the count or a quota is short, which bounds how much of its pool can be gone.
    // But an object may take any number of keys before the one that meets a quota.
    const bool has_keys = rule_.kind == rule_kind::object;
    const std::uint64_t needed =
        std::uint64_t{rule_.min_count} + owed_ + (owed_ == 0 || has_keys ? 0 : rule_.members.size);
    const auto held = [](std::uint64_t count) {
      return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(count, 1, unbounded));
    };
    return add({.top = held(needed + (has_keys && owed_ != 0 ? decode_limits::states : 0)),
                .slot = slot,
                .needed = held(needed)});
  }

 private:
  // A tally lies within one word of the marks.
  constexpr std::uint32_t add(grammar_tally tally) {
    const auto width = static_cast<std::uint32_t>(std::bit_width(tally.top));
    tally.offset = rule_.mark_bits % 32 + width > 32 ? (rule_.mark_bits + 31) / 32 * 32 : rule_.mark_bits;
    rule_.mark_bits = tally.offset + width;
    draft_.tallies.add(tally);
    draft_.tally_nodes.add(id_);
    return rule_.tallies.size++;
  }

  grammar_draft& draft_;
  grammar_rule& rule_;
  node_id id_;
  std::uint64_t owed_ = 0;
};

}  // namespace strictly::detail
