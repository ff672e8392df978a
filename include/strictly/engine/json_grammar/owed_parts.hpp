#pragma once

// The cheapest way for a container to reach its minimum count and meet its quotas. The same search says
// whether there is any way, which decides what the mask offers and how deep a rule is.

#include <algorithm>
#include <bit>
#include <cstdint>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/engine/json_grammar/known_plans.hpp>
#include <strictly/engine/json_grammar/tables.hpp>

namespace strictly::detail {

// By the indices of the grammar's tables. Without them, all that fits is free.
struct part_prices {
  const std::uint32_t* members = nullptr;
  const std::uint32_t* slots = nullptr;
  const std::uint32_t* optional_by_price =
      nullptr;  // the members of each object, with the optional ones sorted
};

// A container that has just opened, with the interface that `owed_parts` needs.
struct empty_container {
  const grammar_rule& its_rule;
  std::uint32_t depth;
  std::int64_t& steps_left;
  known_plans& known;

  [[nodiscard]] constexpr const grammar_rule& rule() const { return its_rule; }
  [[nodiscard]] constexpr std::uint32_t depth_left() const { return depth; }
  [[nodiscard]] constexpr std::uint32_t count_with_required() const { return its_rule.required; }
  static constexpr std::uint32_t next_ordered() { return 0; }
  static constexpr bool has_member(std::uint32_t /*index*/) { return false; }
  static constexpr bool has_element(std::uint32_t /*literal*/) { return false; }
  static constexpr std::uint32_t tally(std::uint32_t /*index*/) { return 0; }
  [[nodiscard]] constexpr known_plans& plans() const { return known; }
  static constexpr std::uint64_t grammar_name() { return 0; }
  // False once the search must give up.
  [[nodiscard]] constexpr bool spend(std::uint32_t steps) const { return (steps_left -= steps) >= 0; }
};

// For an object or an array with tallies. An object's required members are counted, but not priced.
template <class Container>
class owed_parts {
 public:
  constexpr owed_parts(const grammar_tables& tables, const Container& container, part_prices prices = {})
      : tables_(tables),
        container_(container),
        rule_(container.rule()),
        prices_(prices),
        count_(container.count_with_required()) {
    for (std::uint32_t i = 0; i != rule_.tallies.size; ++i) counted_.add(container.tally(i));
  }

  // `endless` if there is no way.
  constexpr cost price() {
    if (count_ > rule_.max_count || rule_.min_count > rule_.max_count) return endless;
    for (std::uint32_t i = 0; i != counted_.size(); ++i) {
      if (counted_[i] > tally(i).max) return endless;
    }
    return rule_.kind == rule_kind::array ? from_element(0) : from_extra(rule_.members.size);
  }

 private:
  // What some parts of one class cost each, and how many cost that.
  struct offer {
    cost price = endless;
    std::uint32_t count = 0;
  };

  [[nodiscard]] constexpr const grammar_member& member(std::uint32_t index) const {
    return tables_.member(rule_, index);
  }
  [[nodiscard]] constexpr const grammar_tally& tally(std::uint32_t index) const {
    return tables_.tallies[rule_.tallies.first + index];
  }
  [[nodiscard]] constexpr std::uint32_t end() const { return rule_.members.size + rule_.extras; }
  [[nodiscard]] constexpr std::uint32_t shortfall() const {
    return rule_.min_count - std::min(rule_.min_count, count_);
  }

  template <class Visit>
  static constexpr void for_each_bit(std::uint32_t bits, Visit visit) {
    for (; bits != 0; bits &= bits - 1) visit(static_cast<std::uint32_t>(std::countr_zero(bits)));
  }

  // The most that one of these quotas still lacks.
  [[nodiscard]] constexpr std::uint32_t lack(std::uint32_t quotas = ~0U) const {
    std::uint32_t most = 0;
    if (counted_.size() < 32) quotas &= (1U << counted_.size()) - 1;
    for_each_bit(quotas, [&](std::uint32_t i) {
      most = std::max(most, tally(i).min - std::min(tally(i).min, counted_[i]));
    });
    return most;
  }

  // How many more parts these quotas allow.
  [[nodiscard]] constexpr std::uint32_t room(std::uint32_t quotas) const {
    std::uint32_t least = unbounded;
    for_each_bit(quotas, [&](std::uint32_t i) {
      if (tally(i).max != unbounded) least = std::min(least, tally(i).max - counted_[i]);
    });
    return least;
  }

  // The cheapest parts of a class that are left once `taken` more of its pool are gone.
  [[nodiscard]] constexpr offer offer_of(std::uint32_t index, std::uint32_t taken = 0) const {
    const grammar_member& part = member(index);
    if (tables_.slots[part.slot].min_depth > container_.depth_left()) return {};
    const cost price = prices_.members == nullptr ? 0 : prices_.members[rule_.members.first + index];
    if (part.pool == none) return {price, unbounded};
    const grammar_tally& pool = tally(part.pool);
    if (pool.min_depth > container_.depth_left()) return {};
    if (pool.sizes.first == none) return {price, unbounded};
    const std::uint32_t used = counted_[part.pool] + taken;
    for (const size_run& run : tables_.sizes.subspan(pool.sizes.first, pool.sizes.size)) {
      if (run.end <= used) continue;
      const cost cheapest = prices_.members == nullptr ? run.size : prices_.slots[pool.slot];
      return {price + run.size - std::min<cost>(cheapest, run.size), run.end - used};
    }
    return {};
  }

  [[nodiscard]] constexpr cost price_of(std::uint32_t index, std::uint32_t count) const {
    cost total = 0;
    for (std::uint32_t taken = 0; taken != count;) {
      const offer next = offer_of(index, taken);
      if (next.count == 0) return endless;
      total += std::min(next.price * std::min(next.count, count - taken), endless);
      taken += std::min(next.count, count - taken);
    }
    return total;
  }

  // The price of `count` parts of a class and of what `rest` then finds owed.
  template <class Rest>
  constexpr cost with(std::uint32_t index, std::uint32_t count, Rest rest) {
    const cost own = price_of(index, count);
    if (own >= endless || !container_.spend(4)) return endless;
    const auto add = [&](std::uint32_t by) {
      count_ += by;
      for_each_bit(member(index).counts_for, [&](std::uint32_t i) { counted_[i] += by; });
      if (member(index).pool != none) counted_[member(index).pool] += by;
    };
    add(count);
    const cost total = own + rest();
    add(0 - count);
    return std::min(total, endless);
  }

  // Many choices of classes lead to the same counts, and so do many positions of a text.
  template <class Find>
  constexpr cost remembered(std::uint32_t index, Find find) {
    // What an object has to fill up with depends on the members that it has.
    if (rule_.kind == rule_kind::object && shortfall() != 0) return find();
    std::uint64_t state = stir(stir(container_.grammar_name(), rule_.members.first + index),
                               2 * container_.depth_left() + (prices_.members == nullptr ? 0 : 1));
    std::uint64_t owed = shortfall();
    for (std::uint32_t i = 0; i != counted_.size(); ++i) {
      state = stir(state, std::min(counted_[i], tally(i).top));
      owed += tally(i).min;
    }
    state = stir(stir(state, shortfall()),
                 std::min<std::uint64_t>(rule_.max_count - count_, owed + rule_.members.size));
    return container_.spend(1 + counted_.size()) ? container_.plans().price_of(state, find) : endless;
  }

  // Tries each class of an array's next element, as long as that is one of its first. Their members begin at
  // `first` or later.
  constexpr cost from_element(std::uint32_t first) {
    if (shortfall() == 0 && lack() == 0) return 0;
    while (first != rule_.members.size && member(first).key < count_) ++first;
    if (first == rule_.members.size) return from_extra(first);
    return remembered(first, [&] {
      cost best = endless;
      for (std::uint32_t i = first; i != rule_.members.size && member(i).key == count_ && best != 0; ++i) {
        if (count_ != rule_.max_count && room(member(i).counts_for) != 0)
          best = std::min(best, with(i, 1, [&] { return from_element(i); }));
      }
      return best;
    });
  }

  // Tries each useful number of parts for each class that counts for a quota.
  constexpr cost from_extra(std::uint32_t index) {
    while (index != end() && member(index).counts_for == 0) ++index;
    if (index == end()) return lack() == 0 ? fill() : endless;
    return remembered(index, [&] { return from_counted(index); });
  }

  constexpr cost from_counted(std::uint32_t index) {
    const std::uint32_t quotas = member(index).counts_for;
    std::uint32_t met_later = 0;
    for (std::uint32_t i = index + 1; i != end(); ++i) met_later |= member(i).counts_for;
    if (!container_.spend(1 + (end() - index) / 4)) return endless;
    const std::uint32_t useful = std::max(lack(quotas), room(quotas) == unbounded ? 0 : shortfall());
    const std::uint32_t least = lack(quotas & ~met_later);
    cost best = endless;
    for (std::uint64_t above = std::min({useful, room(quotas), rule_.max_count - count_}) + std::uint64_t{1};
         above > least && best != 0 && container_.spend(1); --above) {
      best = std::min(
          best, with(index, static_cast<std::uint32_t>(above - 1), [&] { return from_extra(index + 1); }));
    }
    return best;
  }

  // The optional member of this rank in price.
  [[nodiscard]] constexpr std::uint32_t optional_at(std::uint32_t rank) const {
    return prices_.members == nullptr ? rank : prices_.optional_by_price[rule_.members.first + rank];
  }

  // Makes up the minimum count with the cheapest of the parts that no quota limits.
  constexpr cost fill() { return fill(rule_.kind == rule_kind::array ? rule_.members.size : rule_.required); }

  constexpr cost fill(std::uint32_t rank) {
    if (shortfall() == 0) return 0;
    std::uint32_t extra = none;
    offer best;
    for (std::uint32_t i = rule_.members.size; i != end(); ++i) {
      const offer next = room(member(i).counts_for) == unbounded ? offer_of(i) : offer{};
      if (next.price < best.price) best = next, extra = i;
    }
    const std::uint32_t count = count_;
    const std::uint32_t first_rank = rank;
    cost total = 0;
    for (; rank != rule_.members.size && shortfall() != 0; ++rank) {
      const offer next = container_.has_member(optional_at(rank)) ? offer{} : offer_of(optional_at(rank));
      if (next.count == 0) continue;
      if (next.price > best.price) break;
      total += next.price;
      ++count_;
    }
    if (!container_.spend(rule_.extras + (rank - first_rank) / 2)) extra = none;
    if (shortfall() != 0)
      total += extra == none ? endless
                             : with(extra, std::min(best.count, shortfall()), [&] { return fill(rank); });
    count_ = count;
    return std::min(total, endless);
  }

  const grammar_tables& tables_;
  const Container& container_;
  const grammar_rule& rule_;
  part_prices prices_;
  std::uint32_t count_;
  table<std::uint32_t> counted_;  // by tally
};

}  // namespace strictly::detail
