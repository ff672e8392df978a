#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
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
    for (std::uint32_t i = at.items.first; i != at.items.end(); ++i) best = std::min(best, of_item(i, at));
    return best;
  }

  // The same by one of the position's items.
  [[nodiscard]] cost of_item(std::uint32_t index, const position& at) const {
    return at.is_between_lexemes() ? of_container(index, at) + (at.needs_space ? 1 : 0)
                                   : of_scalar(arena_[index], at);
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
        if (json_.fills(value, p, at))
          best = std::min(best, after_member(p, json_.container_of(p, at), none, at));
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
                            : after_member(p, json_.container_of(p, at), none, at));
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
    // A container has an item for each class of its open part, and the hint names only one of them.
    for (std::uint32_t v = values.first; v != values.end(); ++v) {
      if (arena_[v].owner == none)
        arena_[v].ending_after = arena_[json_.hinted(arena_[v].rule, values)].ending_after;
    }
  }

 private:
  static position outer_position(const position& at) {
    return position{.depth_left = static_cast<std::uint16_t>(at.depth_left + 1)};
  }

  [[nodiscard]] cost outside(std::uint32_t container, const position& at) const {
    return after(arena_[container], outer_position(at));
  }

  // Long marks are named by their place in the arena, which a walk uses again for those that it makes.
  [[nodiscard]] bool has_new_marks(const open_container& container) const {
    return container.rule().mark_bits > container_marks::bits_in_cursor &&
           container.cursor().marks > old_items_;
  }

  // The parts that a container still needs, each after a comma.
  [[nodiscard]] cost contents(const open_container& container) const {
    const grammar_rule& rule = container.rule();
    if (rule.required == rule.ordered) return prices_.of_parts(tables_, container);
    // Each key that an object offers asks for the same sum, less its own member.
    const container_cursor& cursor = container.cursor();
    const std::array<std::uint64_t, 3> asked{cursor.rule, cursor.marks, container.depth_left()};
    if (std::exchange(last_asked_, asked) != asked || has_new_marks(container)) {
      arena_.meter.spend((rule.required - rule.ordered) / 4);
      last_unordered_ = prices_.of_unordered(open_container{tables_, arena_, cursor, container.depth_left()});
    }
    const bool is_written = container.has_unmarked() && cursor.member < rule.required;
    return last_unordered_ -
           (is_written ? prices_.of_member(rule, cursor.member, container.depth_left()) : 0) +
           prices_.of_parts(tables_, container);
  }

  [[nodiscard]] cost after_member(std::uint32_t index, const open_container& container, std::uint32_t literal,
                                  const position& at) const {
    return contents(container.after_value(literal)) + 1 + outside(index, at);
  }

  // From the value of the member being read on.
  [[nodiscard]] cost from_value(std::uint32_t index, const open_container& container,
                                const position& at) const {
    if (!container.rule().minds_literal) {
      return prices_.of_slot(container.slot(), at.depth_left) + after_member(index, container, none, at);
    }
    const cost key = 2 * prices_.separator() + prices_.of_literal(tables_, container.member(0).key);
    return contents(container) - key + 1 + outside(index, at);
  }

  [[nodiscard]] cost after_key(std::uint32_t index, std::uint32_t member, const position& at) const {
    return prices_.separator() + from_value(index, json_.container_of(index, at).reading(member), at) +
           surcharge(index, at);
  }

  [[nodiscard]] cost after_literal(std::uint32_t owner, std::uint32_t literal, const position& at) const {
    if (at.phase == json_phase::in_key) return after_key(owner, tables_.literals[literal].meaning, at);
    return after_member(owner, json_.container_of(owner, at), literal, at);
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
    const open_container container = json_.container_of(index, at);
    if (at.phase == json_phase::colon) return prices_.separator() + from_value(index, container, at);
    if (at.phase == json_phase::value && (!container.is_array() || container.picks_classes()))
      return from_value(index, container, at);
    // A comma calls for one more part.
    cost members =
        at.phase == json_phase::value
            ? prices_.of_elements(tables_, container,
                                  std::max(container.cursor().count + 1, container.rule().min_count))
            : contents(container);
    if (members == 0 && at.phase == json_phase::key) members = prices_.of_one_more(container);
    if (members != 0 && at.phase != json_phase::after_value)
      members += surcharge(index, at) - prices_.separator();
    return members + 1 + outside(index, at);
  }

  const recognizer& json_;
  const grammar_tables& tables_;
  item_arena& arena_;
  const ending_prices& prices_;
  std::uint32_t old_items_ = arena_.size();
  mutable std::array<std::uint64_t, 3> last_asked_{none};
  mutable cost last_unordered_ = 0;
};

}  // namespace strictly::detail
