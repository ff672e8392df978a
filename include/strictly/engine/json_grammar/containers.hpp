#pragma once

// What an open array or object can take next, such that it can still be closed within the depth limit.

#include <algorithm>
#include <cstdint>

#include <strictly/engine/json_grammar/position.hpp>
#include <strictly/engine/json_grammar/tables.hpp>

namespace strictly::detail {

class open_container {
 public:
  open_container(const grammar_tables& tables, const container_cursor& cursor, std::uint32_t depth_left)
      : tables_(tables), rule_(tables.rules[cursor.rule]), at_(cursor), depth_left_(depth_left) {}

  [[nodiscard]] const grammar_rule& rule() const { return rule_; }
  [[nodiscard]] const container_cursor& cursor() const { return at_; }
  [[nodiscard]] bool is_array() const { return rule_.kind == rule_kind::array; }
  [[nodiscard]] const grammar_member& member(std::uint32_t index) const {
    return tables_.member(rule_, index);
  }

  // Of the value that is being read or comes next.
  [[nodiscard]] std::uint32_t slot() const {
    return member(is_array() ? std::min(at_.count, rule_.members.size) : at_.member).slot;
  }

  [[nodiscard]] std::uint32_t next_required() const {
    return at_.member == rule_.members.size ? at_.member : member(at_.member).next_required;
  }
  [[nodiscard]] bool lacks_required() const { return !is_array() && next_required() != rule_.members.size; }
  [[nodiscard]] bool lacks_declared() const { return !is_array() && at_.member != rule_.members.size; }
  [[nodiscard]] bool can_close() const { return at_.count >= rule_.min_count && !lacks_required(); }

  [[nodiscard]] bool can_grow() const {
    if (at_.count >= rule_.max_count) return false;
    if (is_array()) return tables_.slots[slot()].min_depth <= depth_left_;
    if (lacks_required()) return true;
    for (std::uint32_t i = at_.member; i != rule_.members.size + rule_.extras; ++i) {
      if (offers(i)) return true;
    }
    return false;
  }

  // Whether an object's member, declared or not, can come next.
  [[nodiscard]] bool offers(std::uint32_t index) const {
    if (index >= rule_.members.size) return !lacks_required() && at_.count < rule_.max_count && fits(index);
    if (index < at_.member || index > next_required() || !fits(index)) return false;
    const std::uint32_t at_least = at_.count + 1 + member(index).required_after;
    return at_least <= rule_.max_count && (at_least >= rule_.min_count || can_fill_after(index));
  }

  // Whether `literal` can be the value being read, for a container that minds.
  [[nodiscard]] bool takes_value(const item_arena& arena, std::uint32_t literal) const {
    if (!is_array()) return tables_.rules[tables_.literals[literal].meaning].min_depth <= depth_left_ + 1;
    if (at_.used == none) return true;
    const std::uint32_t bit = literal - elements().first;
    return (arena[at_.used + bit / item::bit_count].bits[bit % item::bit_count / 32] >> bit % 32 & 1) == 0;
  }

  // The list that an array without repeats draws from.
  [[nodiscard]] index_range elements() const { return tables_.rules[tables_.rules_in(slot())[0]].literals; }

  // The cursor after the value being read, leaving aside which literals are used.
  [[nodiscard]] container_cursor after_value(std::uint32_t literal) const {
    container_cursor next = at_;
    ++next.count;
    if (is_array()) return next;
    if (rule_.minds_literal) next.rule = tables_.literals[literal].meaning;
    next.member = std::min(at_.member + 1, rule_.members.size);
    return next;
  }

 private:
  [[nodiscard]] bool fits(std::uint32_t index) const {
    return tables_.slots[member(index).slot].min_depth <= depth_left_;
  }

  [[nodiscard]] bool can_fill_after(std::uint32_t index) const {
    std::uint32_t count = at_.count + 1;
    for (std::uint32_t i = index + 1; i != rule_.members.size + rule_.extras; ++i) {
      if (fits(i) && (i >= rule_.members.size || ++count >= rule_.min_count)) return true;
    }
    return false;
  }

  const grammar_tables& tables_;
  const grammar_rule& rule_;
  container_cursor at_;
  std::uint32_t depth_left_;
};

}  // namespace strictly::detail
