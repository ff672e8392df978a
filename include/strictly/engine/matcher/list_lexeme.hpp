#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <strictly/engine/json_grammar/recognizer.hpp>
#include <strictly/engine/lexeme/memo.hpp>

namespace strictly::detail {

// A long list of literals. It belongs to one grammar, and what follows depends on the literal chosen.
struct list_lexeme {
  using cursor = literal_cursor;
  static constexpr std::uint64_t byte_steps() { return 2; }

  struct key {
    grammar_identity grammar;
    std::array<std::uint32_t, 6> place;

    friend bool operator==(const key&, const key&) = default;
  };

  const recognizer& json;
  const item& scalar;
  const position& at;

  // Which literals an owner still wants is not part of the key, so it must have taken none out of order.
  static bool can_serve(const recognizer& json, const item& scalar) {
    return scalar.owner == none || json.arena()[scalar.owner].container.marks == 0;
  }

  [[nodiscard]] cursor start() const { return scalar.literal; }

  step_result advance(cursor& range, char byte) const {
    if (json.is_whole(range)) return step_result::undecided;
    item next = scalar;
    next.literal = range;
    if (!json.advance_literal(next, at, byte)) return step_result::refused;
    range = next.literal;
    return json.is_whole(range) ? step_result::undecided : step_result::taken;
  }

  static std::uint32_t shortest_ending(const cursor& /*range*/) { return 0; }  // not used under a budget
  static std::string_view spelling_after(char /*byte*/) { return {}; }

  [[nodiscard]] key store() const {
    key made{json.grammar().identity, {scalar.literal.first, scalar.literal.end, scalar.literal.offset}};
    if (scalar.owner == none) return made;
    const container_cursor& owner = json.arena()[scalar.owner].container;
    const grammar_rule& rule = json.tables().rules[owner.rule];
    made.place[3] = owner.next_ordered;
    made.place[4] = rule.min_count == 0 && rule.max_count == unbounded ? 0 : owner.count;
    made.place[5] = at.depth_left + 1U;
    return made;
  }
  [[nodiscard]] std::uint64_t hash() const { return hash_of_words(store()); }
  [[nodiscard]] bool is(const key& other) const { return store() == other; }
};

}  // namespace strictly::detail
