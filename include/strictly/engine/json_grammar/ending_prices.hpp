#pragma once

// What the shortest value of each rule costs, in tokens. Literals cost what the vocabulary needs to spell
// them and every other byte costs one, so from any position some token lowers the cost by at least one.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <stdexcept>
#include <utility>
#include <vector>

#include <strictly/decode_limits.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/engine/json_grammar/grammar_data.hpp>
#include <strictly/engine/json_grammar/tables.hpp>

namespace strictly::detail {

using cost = std::uint64_t;
inline constexpr cost endless = cost{1} << 30;

class ending_prices {
 public:
  // `spelling_costs` has, for each byte of the grammar's spellings, the cost of its literal from there on.
  ending_prices(const grammar_data& grammar, std::vector<std::uint32_t> spelling_costs, cost separator,
                std::uint32_t max_depth)
      : spelling_costs_(std::move(spelling_costs)),
        separator_(separator),
        cheapest_first_(grammar.tables.literals.size()) {
    const grammar_tables& tables = grammar.tables;
    std::iota(cheapest_first_.begin(), cheapest_first_.end(), 0U);
    std::vector<std::uint32_t> scalars;
    for (const grammar_rule& rule : tables.rules) scalars.push_back(clamp(price_scalar(grammar, rule)));
    // Near the depth limit the shortest value may not fit, so each depth has prices until they settle.
    for (std::uint32_t depth = 0; depth <= max_depth; ++depth) {
      layer next = price_layer(tables, scalars);
      if (depth != 0 && next.rules == layers_.back().rules) break;
      layers_.add(std::move(next));
      if (memory() > 4 * decode_limits::prices)
        throw std::invalid_argument{
            "strictly: bad decode_options: this grammar is too large and deep for wind_down"};
    }
  }

  // Of a comma or a colon.
  [[nodiscard]] cost separator() const { return separator_; }
  [[nodiscard]] cost of_rule(std::uint32_t rule, std::uint32_t depth_left) const {
    return at(depth_left).rules[rule];
  }
  [[nodiscard]] cost of_slot(std::uint32_t slot, std::uint32_t depth_left) const {
    return at(depth_left).slots[slot];
  }

  [[nodiscard]] cost of_literal(const grammar_tables& tables, std::uint32_t literal,
                                std::uint32_t offset = 0) const {
    const index_range spelling = tables.literals[literal].spelling;
    return offset == spelling.size ? 0 : spelling_costs_[spelling.first + offset];
  }

  // Of an array's elements from `count` up to `at_least`, each after a comma.
  template <class IsUsed>
  [[nodiscard]] cost of_elements(const grammar_tables& tables, const grammar_rule& rule, std::uint32_t count,
                                 std::uint32_t at_least, std::uint32_t depth_left, IsUsed is_used) const {
    if (at_least > rule.max_count) return endless;
    cost total = 0;
    for (; count < at_least && count < rule.members.size; ++count) {
      total += separator_ + of_slot(tables.member(rule, count).slot, depth_left);
    }
    if (count >= at_least) return total;
    const std::uint32_t slot = tables.member(rule, rule.members.size).slot;
    if (!rule.minds_literal) return total + (at_least - count) * (separator_ + of_slot(slot, depth_left));
    for (std::uint32_t i = tables.rules[tables.rules_in(slot)[0]].literals.first; count != at_least; ++i) {
      if (is_used(cheapest_first_[i])) continue;
      total += separator_ + of_literal(tables, cheapest_first_[i]);
      ++count;
    }
    return total;
  }

  // Of an object's members from `member` on, each after a comma, when it has `count` and needs `at_least`.
  [[nodiscard]] cost of_members(const grammar_tables& tables, const grammar_rule& rule, std::uint32_t member,
                                std::uint32_t count, std::uint32_t at_least, std::uint32_t depth_left) const {
    const layer& prices = at(depth_left);
    if (rule.minds_literal) return prices.members[rule.members.first];
    cost total = 0;
    if (member != rule.members.size) {
      const grammar_member& next = tables.member(rule, member);
      total = prices.required_from[rule.members.first + member];
      count += next.required_after + (next.next_required == member ? 1 : 0);
    }
    if (count >= at_least) return total;
    cost extra = endless;
    for (std::uint32_t i = 0; i != rule.extras; ++i) {
      extra = std::min<cost>(extra, prices.members[rule.members.end() + i]);
    }
    // Takes the optional members in order of price, until an undeclared one is cheaper.
    for (std::uint32_t rank = rule.members.first; rank != rule.members.end() && count != at_least; ++rank) {
      const std::uint32_t i = prices.optional_by_price[rank];
      if (i == none || prices.members[rule.members.first + i] > extra) break;
      if (i < member) continue;
      total += prices.members[rule.members.first + i];
      ++count;
    }
    return total + (at_least - count) * extra;
  }

  [[nodiscard]] std::size_t memory() const {
    const layer& one = layers_[0];
    return 4 * (spelling_costs_.size() + cheapest_first_.size() +
                layers_.size() * (one.rules.size() + one.slots.size() + 3 * one.members.size()));
  }

  static std::uint32_t clamp(cost value) { return static_cast<std::uint32_t>(std::min(value, endless)); }

 private:
  struct layer {
    std::vector<std::uint32_t> rules;
    std::vector<std::uint32_t> slots;
    std::vector<std::uint32_t> members;  // with comma, key and colon
    std::vector<std::uint32_t> required_from;
    std::vector<std::uint32_t> optional_by_price;  // of each object, padded with `none`
  };

  [[nodiscard]] const layer& at(std::uint32_t depth_left) const {
    return layers_[std::min(depth_left, layers_.size() - 1)];
  }

  cost price_scalar(const grammar_data& grammar, const grammar_rule& rule) {
    if (rule.kind == rule_kind::string)
      return cost{2} + grammar.strings[rule.language]->shortest_ending(0, 0);
    if (rule.kind == rule_kind::number) return grammar.numbers[rule.language].shortest_ending({});
    if (rule.kind != rule_kind::literals || rule.literals.size == 0) return endless;
    std::uint32_t* const first = cheapest_first_.data() + rule.literals.first;
    std::sort(first, first + rule.literals.size, [&](std::uint32_t a, std::uint32_t b) {
      return of_literal(grammar.tables, a) < of_literal(grammar.tables, b);
    });
    return of_literal(grammar.tables, *first);
  }

  [[nodiscard]] cost price_container(const grammar_tables& tables, const grammar_rule& rule) const {
    if (layers_.empty() || rule.min_depth > layers_.size()) return endless;
    const std::uint32_t inside = layers_.size() - 1;
    const cost contents =
        rule.kind == rule_kind::array
            ? of_elements(tables, rule, 0, rule.min_count, inside, [](std::uint32_t) { return false; })
            : of_members(tables, rule, 0, 0, rule.min_count, inside);
    return contents == 0 ? 2 : 2 + contents - separator_;
  }

  layer price_layer(const grammar_tables& tables, const std::vector<std::uint32_t>& scalars) {
    layer next{scalars, {}, std::vector<std::uint32_t>(tables.members.size()), {}, {}};
    next.required_from = next.members;
    next.optional_by_price.assign(tables.members.size(), none);
    for (std::size_t i = 0; i != tables.rules.size(); ++i) {
      if (tables.rules[i].kind >= rule_kind::array)
        next.rules[i] = clamp(price_container(tables, tables.rules[i]));
    }
    for (std::uint32_t slot = 0; slot != tables.slots.size(); ++slot) {
      std::uint32_t best = endless;
      for (const std::uint32_t rule : tables.rules_in(slot)) best = std::min(best, next.rules[rule]);
      next.slots.push_back(best);
    }
    for (const grammar_rule& rule : tables.rules) {
      if (rule.kind == rule_kind::object && !rule.minds_literal) price_members(tables, rule, next);
    }
    layers_.add(std::move(next));
    for (const grammar_rule& rule : tables.rules) {
      if (rule.kind == rule_kind::object && rule.minds_literal) price_tag(tables, rule);
    }
    next = std::move(layers_.back());
    layers_.truncate(layers_.size() - 1);
    return next;
  }

  void price_members(const grammar_tables& tables, const grammar_rule& rule, layer& prices) const {
    cost required = 0;
    std::uint32_t* const optional = prices.optional_by_price.data() + rule.members.first;
    std::uint32_t optional_count = 0;
    for (std::uint32_t i = rule.members.size + rule.extras; i-- != 0;) {
      const grammar_member& member = tables.member(rule, i);
      const cost key = i < rule.members.size ? of_literal(tables, member.key) : prices.rules[member.key];
      const cost price = 2 * separator_ + key + prices.slots[member.slot];
      if (i < rule.members.size && member.next_required == i) required += price;
      if (i < rule.members.size && member.next_required != i) optional[optional_count++] = i;
      prices.members[rule.members.first + i] = clamp(price);
      prices.required_from[rule.members.first + i] = clamp(required);
    }
    const std::uint32_t* const members = prices.members.data() + rule.members.first;
    std::sort(optional, optional + optional_count,
              [&](std::uint32_t a, std::uint32_t b) { return members[a] < members[b]; });
  }

  // A tag's member is priced as the whole contents of the cheapest object that it can name.
  void price_tag(const grammar_tables& tables, const grammar_rule& rule) {
    const index_range tags = tables.rules[tables.rules_in(tables.member(rule, 0).slot)[0]].literals;
    cost best = endless;
    for (std::uint32_t i = tags.first; i != tags.end(); ++i) {
      const grammar_rule& tagged = tables.rules[tables.literals[i].meaning];
      if (tagged.min_depth > layers_.size()) continue;
      best = std::min(best, of_members(tables, tagged, 0, 0, tagged.min_count, none));
    }
    layers_.back().members[rule.members.first] = clamp(best);
  }

  std::vector<std::uint32_t> spelling_costs_;
  cost separator_;
  std::vector<std::uint32_t> cheapest_first_;  // each list of literals, in order of price
  table<layer> layers_;                        // by the depth left
};

}  // namespace strictly::detail
