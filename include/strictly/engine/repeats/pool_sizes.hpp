#pragma once

// Lists the cheapest values of each pool, as many as its container can need. That tells whether there are
// enough, as there are not for four distinct integers from 1 to 3; how deep they are; and what the n-th costs
// when the others may be gone.

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/inlining.hpp>
#include <strictly/engine/json_grammar/depths.hpp>
#include <strictly/engine/json_grammar/ending_costs.hpp>
#include <strictly/engine/repeats/continuations.hpp>
#include <strictly/engine/repeats/string_sizes.hpp>

namespace strictly::detail {

// A size must hold under all options, so it counts each byte as a token and a space after each separator.
inline ending_prices prices_in_bytes(const grammar_data& grammar) {
  std::vector<std::uint32_t> bytes_left(grammar.tables.spellings.size());
  for (const grammar_literal& literal : grammar.tables.literals) {
    for (std::uint32_t i = literal.spelling.first; i != literal.spelling.end(); ++i)
      bytes_left[i] = literal.spelling.end() - i;
  }
  return {grammar, std::move(bytes_left), 2, deepest_nesting};
}

class value_lister {
 public:
  value_lister(const grammar_data& grammar, const ending_prices& prices, item_arena& arena,
               std::uint32_t slot, std::uint32_t depth)
      : reader_({grammar,
                 {.whitespace = whitespace_style::spaced,
                  .max_depth = static_cast<std::uint16_t>(depth),
                  .root = slot},
                 arena},
                history_),
        prices_(prices),
        least_(prices.of_slot(slot, depth)) {
    arena.truncate(0);
    arena.plans.clear();  // the depths and sizes have changed
    history_.open_container('[');
  }

  // The sizes of `wanted` distinct values, or of all that there are, from the least.
  std::vector<std::uint32_t> list(std::size_t wanted) {
    // The bound grows by one at first, which finds the cheapest, and later faster, which finds any.
    cost growth = 1;
    for (cost bound = least_, round = 0; bound < endless && sizes_.size() != wanted;
         growth *= ++round > 6 ? 2 : 1)
      bound = std::max(list_within(bound, wanted), std::min(bound + growth, endless - 1));
    std::ranges::sort(sizes_);
    return std::move(sizes_);
  }

 private:
  struct step {
    continuations ways;
    cost spent;
    cost peak;  // the most that a text on the way here seemed to need in all
  };

  // Returns the least size that it passed over.
  cost list_within(cost bound, std::size_t wanted) {
    const ending_costs costs{reader_.json(), prices_};
    cost passed_over = endless;
    hash_index visits;
    std::vector<step> path{{{reader_, reader_.json().start()}, 0, least_}};
    while (!path.empty() && sizes_.size() != wanted) {
      position at;
      cost spent = 0;
      if (!path.back().ways.next(at, spent)) {
        path.pop_back();
        continue;
      }
      spent += path.back().spent;
      const cost peak = std::max(path.back().peak, spent + costs.of(at));
      if (peak > bound) {
        passed_over = std::min(passed_over, peak);
      } else if (at.phase != json_phase::done) {
        const std::optional<std::uint64_t> name = reader_.name_in_any_order(at);
        if (const std::uint32_t known = visits.size();
            !name || visits.find_or_add(stir(*name, spent)) == known)
          path.push_back({{reader_, at}, spent, peak});
      } else if (seen_.find_or_add(history_.parts_so_far()) == sizes_.size()) {
        sizes_.push_back(static_cast<std::uint32_t>(peak));
      }
    }
    return passed_over;
  }

  value_history history_;
  distinct_reader reader_;
  const ending_prices& prices_;
  cost least_;
  hash_index seen_;
  std::vector<std::uint32_t> sizes_;
};

// A pool's values may hold containers with pools of their own, which are flatter. So pools are measured in
// order of depth, and one that lacks values at its depth waits for the next.
class pool_measurer {
 public:
  // The tables of `grammar` are those of `draft`, and stay so.
  pool_measurer(grammar_draft& draft, grammar_data& grammar) : draft_(draft), grammar_(grammar) {
    arena_.meter.restart(static_cast<std::uint64_t>(draft.steps_left));
  }

  void run() {
    try {
      for (std::uint32_t depth = 0; (depth = next_depth()) != none && !draft_.too_large;) {
        arena_.meter.spend(4 * std::uint64_t{draft_.rules.size() + draft_.members.size()});
        const ending_prices prices = prices_in_bytes(grammar_);
        for (std::uint32_t i = 0; i != draft_.tallies.size(); ++i) {
          if (is_pending(i) && depth_of_pool(i) == depth) measure(i, prices);
        }
        settle_depths_again();
      }
    } catch (const past_limit&) {
      draft_.too_large = true;
    } catch (const std::invalid_argument&) {  // the prices are too many
      draft_.too_large = true;
    }
  }

 private:
  [[nodiscard]] bool is_pending(std::uint32_t pool) const {
    return draft_.tallies[pool].slot != none && draft_.tallies[pool].sizes.first == none;
  }

  // The keys of a map lie one level further in than its entries.
  [[nodiscard]] std::uint32_t nesting_of(std::uint32_t pool) const {
    return grammar_.source.nodes[draft_.tally_nodes[pool]].is_keyed ? 1 : 0;
  }

  [[nodiscard]] std::uint32_t depth_of_pool(std::uint32_t pool) const {
    const std::uint32_t flattest = draft_.slots[draft_.tallies[pool].slot].min_depth;
    return flattest == none ? none : std::max(draft_.tallies[pool].min_depth, flattest + nesting_of(pool));
  }

  [[nodiscard]] std::uint32_t next_depth() const {
    std::uint32_t least = none;
    for (std::uint32_t i = 0; i != draft_.tallies.size(); ++i) {
      if (is_pending(i)) least = std::min(least, depth_of_pool(i));
    }
    return least;
  }

  void measure(std::uint32_t index, const ending_prices& prices) {
    draft_.last_filled = draft_.tally_nodes[index];
    grammar_tally& pool = draft_.tallies[index];
    pool.min_depth = depth_of_pool(index);
    // The alternatives of a choice often draw on the same pool.
    const auto [known, is_new] =
        measured_.try_emplace({pool.slot, pool.needed, pool.top, pool.min_depth - nesting_of(index)}, index);
    if (!is_new && !is_pending(known->second)) {
      pool.sizes = draft_.tallies[known->second].sizes;
    } else if (const std::optional<std::vector<size_run>> runs = sizes_of(index, prices)) {
      pool.sizes = {draft_.sizes.size(), static_cast<std::uint32_t>(runs->size())};
      draft_.sizes.append(runs->data(), pool.sizes.size);
      grammar_.tables = draft_.view();
    } else {
      ++pool.min_depth;
    }
  }

  // Empty if the pool has more values further down.
  std::optional<std::vector<size_run>> sizes_of(std::uint32_t index, const ending_prices& prices) {
    const grammar_tally& pool = draft_.tallies[index];
    const slice<std::uint32_t> rules = grammar_.tables.rules_in(pool.slot);
    if (const grammar_rule& only = draft_.rules[rules[0]];
        rules.size() == 1 && only.kind == rule_kind::string) {
      return sizes_of_strings(*grammar_.strings[only.language], pool.needed, pool.top, arena_.meter);
    }
    const auto list = [&](std::uint32_t depth, std::size_t wanted) {
      return value_lister{grammar_, prices, arena_, pool.slot, depth}.list(wanted);
    };
    const std::vector<std::uint32_t> sizes = list(pool.min_depth - nesting_of(index), pool.top);
    if (sizes.size() != pool.top && pool.min_depth < deepest_nesting && has_containers(pool.slot) &&
        list(deepest_nesting, sizes.size() + 1).size() != sizes.size()) {
      return std::nullopt;
    }
    std::vector<size_run> runs;
    for (std::uint32_t i = 0; i != sizes.size(); ++i) {
      if (i + 1 == sizes.size() || sizes[i + 1] != sizes[i]) runs.push_back({i + 1, sizes[i]});
    }
    return runs;
  }

  [[nodiscard]] bool has_containers(std::uint32_t slot) const {
    return (draft_.slots[slot].starts & (byte_kind::open_array | byte_kind::open_object)) != 0;
  }

  // Depths can only have grown, which `settle_depths` finds only by starting over.
  void settle_depths_again() {
    for (grammar_slot& slot : draft_.slots) slot.min_depth = none;
    for (grammar_rule& rule : draft_.rules) {
      if (rule.kind >= rule_kind::array) rule.min_depth = none;
    }
    settle_depths(draft_);
  }

  grammar_draft& draft_;
  grammar_data& grammar_;
  item_arena arena_;
  std::map<std::array<std::uint32_t, 4>, std::uint32_t> measured_;  // a pool, by all that its sizes depend on
};

// Sets `draft.too_large` past the limit on its work.
STRICTLY_COLD inline void measure_pools(grammar_draft& draft, grammar_data& grammar) {
  pool_measurer{draft, grammar}.run();
}

}  // namespace strictly::detail
