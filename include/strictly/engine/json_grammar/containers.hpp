#pragma once

// What an open array or object can take next, such that it can still be closed within the depth limit.

#include <algorithm>
#include <bit>
#include <cstdint>

#include <strictly/detail/core/inlining.hpp>
#include <strictly/engine/json_grammar/container_marks.hpp>
#include <strictly/engine/json_grammar/owed_parts.hpp>
#include <strictly/engine/json_grammar/position.hpp>
#include <strictly/engine/json_grammar/tables.hpp>

namespace strictly::detail {

class open_container {
 public:
  open_container(const grammar_tables& tables, const item_arena& arena, const container_cursor& cursor,
                 std::uint32_t depth_left)
      : tables_(&tables),
        arena_(&arena),
        rule_(&tables.rules[cursor.rule]),
        at_(cursor),
        depth_left_(depth_left) {}

  [[nodiscard]] const grammar_rule& rule() const { return *rule_; }
  [[nodiscard]] const container_cursor& cursor() const { return at_; }
  [[nodiscard]] std::uint32_t depth_left() const { return depth_left_; }
  [[nodiscard]] bool is_array() const { return rule_->kind == rule_kind::array; }
  [[nodiscard]] const grammar_member& member(std::uint32_t index) const {
    return tables_->member(*rule_, index);
  }
  [[nodiscard]] std::uint32_t member_count() const { return rule_->members.size + rule_->extras; }

  // Whether the recogniser picks a class for each element, as a key picks a member.
  [[nodiscard]] bool picks_classes() const { return is_array() && rule_->tallies.size != 0; }

  // The member that is being read or, in an array that picks no classes, comes next.
  [[nodiscard]] std::uint32_t current() const {
    return is_array() && !picks_classes() ? std::min(at_.count, rule_->members.size) : at_.member;
  }
  [[nodiscard]] std::uint32_t slot() const { return member(current()).slot; }

  [[nodiscard]] std::uint32_t next_ordered() const { return at_.next_ordered; }
  // Of a declared member.
  [[nodiscard]] bool has_member(std::uint32_t index) const {
    return index < rule_->ordered ? index < at_.next_ordered
                                  : is_unmarked(index) || has_mark(index - rule_->ordered);
  }
  [[nodiscard]] bool has_undeclared() const {
    return !is_array() && rule_->extras != 0 && has_mark(rule_->members.size - rule_->ordered);
  }
  // For an array that minds literals.
  [[nodiscard]] bool has_element(std::uint32_t literal) const {
    return is_unmarked(literal) || has_mark(literal - first_literal());
  }

  [[nodiscard]] std::uint32_t tally(std::uint32_t index) const {
    const grammar_tally& kept = tables_->tallies[rule_->tallies.first + index];
    const std::uint32_t marked =
        marks().word(*arena_, kept.offset / 32) >> kept.offset % 32 &
        static_cast<std::uint32_t>((std::uint64_t{1} << std::bit_width(kept.top)) - 1);
    return marked + (has_unmarked_ && marked != kept.top && counts_for(index) ? 1 : 0);
  }

  // The first of the declared members before `end` that is not written, or `none`.
  [[nodiscard]] std::uint32_t first_missing(std::uint32_t end) const {
    if (at_.next_ordered != rule_->ordered) return at_.next_ordered;
    for (std::uint32_t i = rule_->ordered; i < end; ++i) {
      if ((i - rule_->ordered) % 32 == 0 && marks().word(*arena_, (i - rule_->ordered) / 32) == ~0U) {
        i += 31;
      } else if (!has_member(i)) {
        return i;
      }
    }
    return none;
  }
  [[nodiscard]] bool lacks_required() const { return first_missing(rule_->required) != none; }
  [[nodiscard]] bool lacks_declared() const {
    return !is_array() && first_missing(rule_->members.size) != none;
  }

  // The count once the required members are all written.
  [[nodiscard]] std::uint32_t count_with_required() const {
    const std::uint32_t unordered = rule_->required - rule_->ordered;
    std::uint32_t count = at_.count + rule_->required - at_.next_ordered;
    for (std::uint32_t bit = 0; bit < unordered; bit += 32) {
      const std::uint32_t word = marks().word(*arena_, bit / 32) << (32 - std::min(32U, unordered - bit));
      count -= static_cast<std::uint32_t>(std::popcount(word));
    }
    return count - (has_unmarked_ && at_.member >= rule_->ordered && at_.member < rule_->required ? 1 : 0);
  }

  [[nodiscard]] bool can_close() const {
    if (at_.count < rule_->min_count || lacks_required()) return false;
    for (std::uint32_t i = 0; i != rule_->tallies.size; ++i) {
      if (tally(i) < tables_->tallies[rule_->tallies.first + i].min) return false;
    }
    return true;
  }

  // Not for an array that picks classes.
  [[nodiscard]] bool can_grow() const {
    if (at_.count >= rule_->max_count) return false;
    if (is_array()) return fits(current());
    if (lacks_required()) return true;
    for (std::uint32_t i = member_count(); i-- != rule_->required;) {
      if (offers(i)) return true;
    }
    return false;
  }

  // Whether an object's member, declared or not, or an array's class can come next.
  [[nodiscard]] bool offers(std::uint32_t index) const {
    if (index < rule_->ordered) return index == at_.next_ordered;
    const bool is_declared = index < rule_->members.size;
    if (is_array()    ? (is_declared ? member(index).key != at_.count : member(index).key > at_.count)
        : is_declared ? has_member(index)
                      : first_missing(rule_->before_undeclared) != none) {
      return false;
    }
    return fits(index) && (index < rule_->required || has_room_for(index));
  }

  // Whether `literal` can be the value being read, for a container that minds literals.
  [[nodiscard]] bool takes_value(std::uint32_t literal) const {
    if (is_array()) return !has_element(literal);
    return tables_->rules[tables_->literals[literal].meaning].min_depth <= depth_left_ + 1;
  }

  [[nodiscard]] open_container reading(std::uint32_t index) const {
    open_container next = *this;
    next.at_.member = index;
    return next;
  }

  // The container after the value being read, which is `literal` if it minds. Its cursor lacks the marks for
  // that value, since they may need room in the arena.
  [[nodiscard]] open_container after_value(std::uint32_t literal) const {
    open_container next = *this;
    ++next.at_.count;
    if (rule_->minds_literal && is_array()) next.at_.member = literal;
    if (rule_->minds_literal && !is_array())
      next.rule_ = &tables_->rules[next.at_.rule = tables_->literals[literal].meaning];
    const bool is_ordered = at_.member < rule_->ordered;
    next.at_.next_ordered += is_ordered ? 1 : 0;
    next.has_unmarked_ = !is_ordered && rule_->mark_bits != 0;
    return next;
  }

  [[nodiscard]] bool has_unmarked() const { return has_unmarked_; }

  // The marks with those of the last value, for a cursor from `after_value`.
  [[nodiscard]] std::uint64_t marks_with_last(item_arena& arena) const {
    container_marks next = marks();
    if (rule_->minds_literal) {
      next.increment(arena, at_.member - first_literal());
    } else if (!is_array() && (at_.member < rule_->members.size || !has_undeclared())) {
      next.increment(arena, std::min(at_.member, rule_->members.size) - rule_->ordered);
    }
    open_container before = *this;
    before.has_unmarked_ = false;
    for (std::uint32_t i = 0; i != rule_->tallies.size; ++i) {
      const grammar_tally& kept = tables_->tallies[rule_->tallies.first + i];
      if (counts_for(i) && before.tally(i) != kept.top) next.increment(arena, kept.offset);
    }
    return next.stored();
  }

  [[nodiscard]] known_plans& plans() const { return arena_->plans; }
  // An arena may serve the grammars of an answer and of calls.
  [[nodiscard]] std::uint64_t grammar_name() const { return reinterpret_cast<std::uintptr_t>(tables_); }
  [[nodiscard]] bool spend(std::uint32_t steps) const {
    arena_->meter.spend(steps);
    return true;
  }

 private:
  [[nodiscard]] container_marks marks() const { return {at_.marks, rule_->mark_bits}; }
  [[nodiscard]] bool has_mark(std::uint32_t bit) const {
    return (marks().word(*arena_, bit / 32) >> bit % 32 & 1) != 0;
  }
  [[nodiscard]] bool is_unmarked(std::uint32_t part) const { return has_unmarked_ && at_.member == part; }

  [[nodiscard]] std::uint32_t first_literal() const {
    return tables_->rules[tables_->rules_in(member(0).slot)[0]].literals.first;
  }

  [[nodiscard]] bool counts_for(std::uint32_t tally) const {
    const grammar_member& last = member(at_.member);
    return last.pool == tally || (tally < 32 && (last.counts_for >> tally & 1) != 0);
  }

  [[nodiscard]] bool fits(std::uint32_t index) const {
    return tables_->slots[member(index).slot].min_depth <= depth_left_;
  }

  [[nodiscard]] bool has_room_for(std::uint32_t index) const {
    if (rule_->tallies.size != 0) return has_keys_to_spare(index) || can_finish_after(index);
    return rule_->max_count == unbounded || count_with_required() < rule_->max_count;
  }

  // With no maximum, all that a member can take from an object's future is its key.
  [[nodiscard]] bool has_keys_to_spare(std::uint32_t index) const {
    if (is_array() || rule_->max_count != unbounded) return false;
    if (member(index).pool == none) return true;
    const grammar_tally& pool = tables_->tallies[rule_->tallies.first + member(index).pool];
    return pool.sizes.size != 0 &&
           tables_->sizes[pool.sizes.end() - 1].end > std::uint64_t{tally(member(index).pool)} + pool.needed;
  }

  [[nodiscard]] STRICTLY_NOINLINE bool can_finish_after(std::uint32_t index) const {
    arena_->meter.spend(10 + rule_->tallies.size);
    return owed_parts{*tables_, reading(index).after_value(none)}.price() == 0;
  }

  const grammar_tables* tables_;
  const item_arena* arena_;
  const grammar_rule* rule_;
  container_cursor at_;
  std::uint32_t depth_left_;
  bool has_unmarked_ = false;  // the value of `at_.member` has ended, and is not yet in the marks
};

}  // namespace strictly::detail
