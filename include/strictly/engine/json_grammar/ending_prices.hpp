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
#include <strictly/engine/json_grammar/owed_parts.hpp>
#include <strictly/engine/json_grammar/tables.hpp>

namespace strictly::detail {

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
    std::uint32_t deepest_pool = 0;
    for (const grammar_tally& pool : tables.tallies) deepest_pool = std::max(deepest_pool, pool.min_depth);
    // Near the depth limit the shortest value may not fit, so each depth has prices until they settle.
    for (std::uint32_t depth = 0; depth <= max_depth; ++depth) {
      layer next = price_layer(tables, scalars);
      if (depth > deepest_pool + (deepest_pool != 0 ? 1 : 0) && next.rules == layers_.back().rules) break;
      layers_.add(std::move(next));
      if (memory() > 4 * decode_limits::prices) throw_too_large();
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

  // With its comma, and with its key and colon in an object.
  [[nodiscard]] cost of_member(const grammar_rule& rule, std::uint32_t index,
                               std::uint32_t depth_left) const {
    return at(depth_left).members[rule.members.first + index];
  }

  // Of an object's required members that are not ordered, and are missing.
  template <class Container>
  [[nodiscard]] cost of_unordered(const Container& object) const {
    cost total = 0;
    for (std::uint32_t i = object.rule().ordered; i != object.rule().required; ++i) {
      if (!object.has_member(i)) total += of_member(object.rule(), i, object.depth_left());
    }
    return total;
  }

  // Of the other parts that a container needs before it can close, each after a comma.
  template <class Container>
  [[nodiscard]] cost of_parts(const grammar_tables& tables, const Container& container) const {
    const grammar_rule& rule = container.rule();
    if (rule.kind == rule_kind::array && rule.tallies.size == 0)
      return of_elements(tables, container, rule.min_count);
    const layer& prices = at(container.depth_left());
    if (rule.minds_literal) return prices.members[rule.members.first];
    const std::uint32_t next = container.next_ordered();
    const cost ordered = next == rule.ordered ? 0 : prices.ordered_from[rule.members.first + next];
    if (rule.tallies.size == 0 && rule.min_count <= rule.required) return ordered;
    const part_prices parts{prices.members.data(), prices.slots.data(), prices.optional_by_price.data()};
    return ordered + owed_parts{tables, container, parts}.price();
  }

  // Of the elements that an array without tallies needs to hold `at_least`, each after a comma.
  template <class Container>
  [[nodiscard]] cost of_elements(const grammar_tables& tables, const Container& array,
                                 std::uint32_t at_least) const {
    const grammar_rule& rule = array.rule();
    std::uint32_t count = array.count_with_required();
    if (count >= at_least) return 0;
    if (at_least > rule.max_count ||
        !array.spend(std::min(at_least, rule.members.size) / 2 + (rule.minds_literal ? 2 * at_least : 0)))
      return endless;
    cost total = 0;
    for (; count != at_least && count < rule.members.size; ++count)
      total += of_member(rule, count, array.depth_left());
    if (count == at_least) return total;
    if (!rule.minds_literal)
      return total + (at_least - count) * of_member(rule, rule.members.size, array.depth_left());
    for (std::uint32_t i = tables.rules[tables.rules_in(tables.member(rule, 0).slot)[0]].literals.first;
         count != at_least; ++i) {
      if (array.has_element(cheapest_first_[i])) continue;
      total += separator_ + of_literal(tables, cheapest_first_[i]);
      ++count;
    }
    return total;
  }

  // Of the cheapest member that an object offers, after a comma. It lacks no required one.
  template <class Container>
  [[nodiscard]] cost of_one_more(const Container& object) const {
    const grammar_rule& rule = object.rule();
    const layer& prices = at(object.depth_left());
    cost best = endless;
    for (std::uint32_t i = rule.members.size; i != object.member_count(); ++i) {
      if (object.offers(i)) best = std::min(best, of_member(rule, i, object.depth_left()));
    }
    for (std::uint32_t rank = rule.required; rank != rule.members.size && object.spend(1); ++rank) {
      const std::uint32_t i = prices.optional_by_price[rule.members.first + rank];
      if (object.offers(i)) return std::min(best, of_member(rule, i, object.depth_left()));
    }
    return best;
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
    std::vector<std::uint32_t> members;       // with comma, key and colon
    std::vector<std::uint32_t> ordered_from;  // the sum of an object's ordered members from this one on
    std::vector<std::uint32_t> optional_by_price;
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

  // Of all that a container needs, by the last layer.
  [[nodiscard]] cost of_contents(const grammar_tables& tables, const grammar_rule& rule) {
    known_plans plans;
    const empty_container container{rule, layers_.size() - 1, steps_left_, plans};
    const cost contents = of_unordered(container) + of_parts(tables, container);
    if (steps_left_ < 0) throw_too_large();
    return contents;
  }

  [[noreturn]] static void throw_too_large() {
    throw std::invalid_argument{
        "strictly: bad decode_options: this grammar is too large and deep for wind_down"};
  }

  [[nodiscard]] cost price_container(const grammar_tables& tables, const grammar_rule& rule) {
    if (layers_.empty() || rule.min_depth > layers_.size()) return endless;
    const cost contents = of_contents(tables, rule);
    return contents == 0 ? 2 : 2 + contents - separator_;
  }

  layer price_layer(const grammar_tables& tables, const std::vector<std::uint32_t>& scalars) {
    layer next{scalars, {}, std::vector<std::uint32_t>(tables.members.size()), {}, {}};
    next.ordered_from = next.optional_by_price = next.members;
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
      for (std::uint32_t i = rule.members.first;
           rule.kind == rule_kind::array && i != rule.members.end() + rule.extras; ++i)
        next.members[i] = clamp(separator_ + next.slots[tables.members[i].slot]);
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
    std::uint32_t* const members = prices.members.data() + rule.members.first;
    cost ordered = 0;
    for (std::uint32_t i = rule.members.size + rule.extras; i-- != 0;) {
      const grammar_member& member = tables.member(rule, i);
      const cost key = i < rule.members.size ? of_literal(tables, member.key) : prices.rules[member.key];
      members[i] = clamp(2 * separator_ + key + prices.slots[member.slot]);
      if (i < rule.ordered) prices.ordered_from[rule.members.first + i] = clamp(ordered += members[i]);
    }
    std::uint32_t* const ranks = prices.optional_by_price.data() + rule.members.first;
    std::iota(ranks, ranks + rule.members.size, 0U);
    std::sort(ranks + rule.required, ranks + rule.members.size,
              [&](std::uint32_t a, std::uint32_t b) { return members[a] < members[b]; });
  }

  // A tag's member is priced as the whole contents of the cheapest object that it can name.
  void price_tag(const grammar_tables& tables, const grammar_rule& rule) {
    const index_range tags = tables.rules[tables.rules_in(tables.member(rule, 0).slot)[0]].literals;
    cost best = endless;
    for (std::uint32_t i = tags.first; i != tags.end(); ++i) {
      const grammar_rule& tagged = tables.rules[tables.literals[i].meaning];
      if (tagged.min_depth > layers_.size()) continue;
      best = std::min(best, of_contents(tables, tagged));
    }
    layers_.back().members[rule.members.first] = clamp(best);
  }

  std::vector<std::uint32_t> spelling_costs_;
  cost separator_;
  std::int64_t steps_left_ = 100 * decode_limits::prices;
  std::vector<std::uint32_t> cheapest_first_;  // each list of literals, in order of price
  table<layer> layers_;                        // by the depth left
};

}  // namespace strictly::detail
