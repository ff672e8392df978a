#pragma once

// Under wind-down, whitespace, free text and lists give way early, so that the values after them have room to
// be what the model means. A reserve is that room: how many tokens a value may need beyond its shortest
// spelling.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <strictly/engine/json_grammar/containers.hpp>
#include <strictly/engine/json_grammar/ending_prices.hpp>

namespace strictly::detail {

class ending_reserves {
 public:
  // `spacing` is the room for the whitespace around one member.
  ending_reserves(const grammar_data& grammar, const ending_prices& prices, cost digits_per_token,
                  cost spacing)
      : digits_per_token_(digits_per_token),
        spacing_(spacing),
        rules_(grammar.tables.rules.size()),
        slots_(grammar.tables.slots.size()),
        from_member_(grammar.tables.members.size()) {
    const grammar_tables& tables = grammar.tables;
    // Slots are numbered parents first. The second pass serves the parts that are shared or recursive.
    for (int pass = 0; pass != 2; ++pass) {
      std::vector<bool> is_done(rules_.size());
      for (auto slot = static_cast<std::uint32_t>(slots_.size()); slot-- != 0;) {
        for (const std::uint32_t id : tables.rules_in(slot)) {
          if (prices.of_rule(id, none) >= endless) continue;
          if (!is_done[id]) rules_[id] = capped(of_rule(grammar, prices, id));
          is_done[id] = true;
          slots_[slot] = std::max(slots_[slot],
                                  capped(prices.of_rule(id, none) + rules_[id] - prices.of_slot(slot, none)));
        }
      }
    }
  }

  [[nodiscard]] cost of_slot(std::uint32_t slot) const { return slots_[slot]; }

  // Of the declared members and required elements that a container lacks, beside the one being read if any.
  [[nodiscard]] cost of_rest(const grammar_tables& tables, const open_container& open,
                             bool is_reading) const {
    const grammar_rule& rule = open.rule();
    if (open.is_array()) return from(tables, rule, open.cursor().count + (is_reading ? 1 : 0));
    const std::uint32_t current = is_reading ? open.current() : none;
    cost total = from(tables, rule, open.next_ordered() + (current < rule.ordered ? 1 : 0));
    for (std::uint32_t i = rule.ordered; i != rule.members.size && open.spend(i % 4 == 0 ? 1 : 0); ++i) {
      if (i == current || open.has_member(i)) total -= from(tables, rule, i) - from(tables, rule, i + 1);
    }
    return total;
  }

  [[nodiscard]] std::size_t memory() const {
    return 4 * (rules_.size() + slots_.size() + from_member_.size());
  }

 private:
  // A longer number or patterned string is rare, and room for it would be taken from every text before it.
  static constexpr std::uint32_t usual_length = 16;

  // Of a container's members or required elements, from the one at `index` on.
  [[nodiscard]] cost from(const grammar_tables& tables, const grammar_rule& rule, std::uint32_t index) const {
    cost total = index < rule.members.size ? from_member_[rule.members.first + index] : 0;
    const std::uint32_t first_extra = std::max(index, rule.members.size);
    if (rule.kind == rule_kind::array && rule.min_count > first_extra) {
      total += cost{rule.min_count - first_extra} * slots_[tables.member(rule, rule.members.size).slot];
    }
    return total;
  }

  static std::uint32_t capped(cost reserve) {
    return static_cast<std::uint32_t>(std::min<cost>(reserve, 1 << 16));
  }

  cost of_rule(const grammar_data& grammar, const ending_prices& prices, std::uint32_t id) {
    const grammar_tables& tables = grammar.tables;
    const grammar_rule& rule = tables.rules[id];
    cost longest = 0;
    if (rule.kind == rule_kind::number) {
      longest = longest_number(grammar.numbers[rule.language].range());
    } else if (rule.kind == rule_kind::string) {
      const string_language& language = *grammar.strings[rule.language];
      if (!language.dfa()) return 0;
      return std::min({language.dfa()->longest(), language.max_length()}) == language.shortest_ending(0, 0)
                 ? 0
                 : usual_length;
    } else if (rule.kind == rule_kind::literals) {
      for (std::uint32_t i = rule.literals.first; i != rule.literals.end(); ++i)
        longest = std::max(longest, prices.of_literal(tables, i));
    } else if (rule.kind == rule_kind::object && rule.minds_literal) {
      const index_range tags = tables.rules[tables.rules_in(tables.member(rule, 0).slot)[0]].literals;
      for (std::uint32_t i = tags.first; i != tags.end(); ++i) {
        const std::uint32_t tagged = tables.literals[i].meaning;
        if (prices.of_rule(tagged, none) < endless)
          longest = std::max(longest, prices.of_rule(tagged, none) + rules_[tagged]);
      }
    } else {
      sum_members(tables, prices, rule);
      return from(tables, rule, 0);
    }
    return longest - std::min(longest, prices.of_rule(id, none));
  }

  [[nodiscard]] cost longest_number(const number_range& range) const {
    const int whole_digits =
        std::max({range.sides[0].greatest.exponent, range.sides[1].greatest.exponent, 1});
    const cost digits =
        range.integer ? std::min(static_cast<std::uint32_t>(whole_digits), usual_length) : usual_length;
    return (digits + digits_per_token_ - 1) / digits_per_token_ + (range.integer ? 0 : 2) +
           (range.sides[1].empty() ? 0 : 1);
  }

  void sum_members(const grammar_tables& tables, const ending_prices& prices, const grammar_rule& rule) {
    cost total = 0;
    for (std::uint32_t i = rule.members.size; i-- != 0;) {
      const grammar_member& member = tables.member(rule, i);
      const cost price = prices.of_slot(member.slot, none);
      const cost reserve = price < endless ? slots_[member.slot] : 0;
      total += reserve + (reserve != 0 ? spacing_ : 0);
      if (rule.kind == rule_kind::object && i >= rule.required && price < endless) {
        total += 2 * prices.separator() + prices.of_literal(tables, member.key) + price;
      }
      from_member_[rule.members.first + i] = ending_prices::clamp(total);
    }
  }

  cost digits_per_token_;
  cost spacing_;
  std::vector<std::uint32_t> rules_;
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint32_t> from_member_;
};

struct budget_prices {
  ending_prices shortest;
  ending_reserves reserves;
};

}  // namespace strictly::detail
