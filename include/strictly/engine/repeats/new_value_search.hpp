#pragma once

// Whether a value that may still repeat an earlier one can be finished as a new one. The search follows the
// text only while that doubt lasts, so it never visits more than the earlier values lead it to. What it
// learns of places that are used up is kept, so a long array costs no more for each element than a short one.
//
// Under wind-down the ending must also fit a budget. The price of a position is then the larger of the
// recogniser's own and one more than that of its cheapest continuation, so some byte always lowers it.

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include <strictly/engine/json_grammar/ending_costs.hpp>
#include <strictly/engine/repeats/continuations.hpp>

namespace strictly::detail {

// Whether a number, after so many more digits, can still become more values than the history holds.
inline bool has_digits_to_spare(const distinct_reader& reader, const item& number, const position& at,
                                std::uint32_t digits) {
  const number_language& language = reader.json().number_of(number);
  std::int64_t room = language.digit_room(number.number);
  if (room == none) return false;
  if (!language.range().integer || reader.storage_at(at) != number_storage::any) {
    const int told_apart = reader.storage_at(at) == number_storage::float32
                               ? std::numeric_limits<float>::digits10
                               : std::numeric_limits<double>::digits10;
    room = std::min<std::int64_t>(room, told_apart - number.number.digits);
  }
  std::uint64_t values = 1;
  for (room -= digits; room > 0 && values <= reader.history().now().log_size; --room) values *= 10;
  return values > reader.history().now().log_size;
}

// For a token that ends at `at`, or after so many more digits. One item with endless ways is enough to go on,
// but it may not be the cheapest.
inline doubt doubt_at(const distinct_reader& reader, const position& at, std::uint32_t digits = 0) {
  if (at.is_between_lexemes()) return doubt::always;
  const recognizer& json = reader.json();
  doubt least = doubt::always;
  doubt most = doubt::never;
  for (std::uint32_t i = at.items.first; i != at.items.end(); ++i) {
    const item& scalar = json.arena()[i];
    const doubt own = scalar.kind == item_kind::string ? doubt_in_string(json.grammar(), scalar, 0)
                      : scalar.kind == item_kind::number && has_digits_to_spare(reader, scalar, at, digits)
                          ? doubt::near_budget
                          : doubt::always;
    least = std::min(least, own);
    most = std::max(most, own);
  }
  return least == doubt::always ? least : std::min(most, doubt::under_budget);
}

class new_value_search {
 public:
  // With `costs`, the ending may take `spare` tokens more than the recogniser says.
  new_value_search(distinct_reader& reader, const ending_costs* costs, cost spare)
      : reader_(reader), history_(reader.history()), costs_(costs), limit_(spare) {}

  // Leaves the reader as it was.
  bool can_finish(position at) {
    const std::optional<std::uint64_t> search = name_of_search(at);
    if (search && history_.has_succeeded(*search)) return true;
    limit_ = costs_ == nullptr ? 0 : std::min(limit_ + costs_->of(at), endless - 1);
    const distinct_reader::bookmark start = reader_.here();
    bool is_found = enter(at, 0);
    while (!is_found && !path_.empty()) {
      if (cost size = 0; path_.back().ways.next(at, size)) {
        is_found = enter(at, path_.back().spent + (costs_ == nullptr ? 0 : size));
      } else {
        leave();
      }
    }
    reader_.go_back(start);
    if (search && is_found) history_.note_success(*search);
    return is_found;
  }

 private:
  // A position on the way, with costs counted from the start of the search.
  struct step {
    continuations ways;
    cost spent;
    cost plain;    // of the ending, if repeats were allowed
    cost nearest;  // no ending through the ways tried so far is cheaper
    std::uint32_t visit;
  };

  // All that the answer depends on. Long marks are known only by their place in the arena, which is used
  // again.
  [[nodiscard]] std::optional<std::uint64_t> name_of_search(const position& at) const {
    if (!at.is_between_lexemes()) return std::nullopt;
    std::uint64_t name =
        stir(stir(history_.now().contents, history_.now().path), costs_ == nullptr ? endless : limit_);
    for (std::uint32_t i = at.items.first; i != at.items.end(); ++i) {
      const open_container open = reader_.json().container_of(i, at);
      if (open.rule().mark_bits > container_marks::bits_in_cursor) return std::nullopt;
      name = stir(stir(name, open.cursor().marks),
                  std::uint64_t{open.cursor().count} << 32 | open.next_ordered());
    }
    return stir(name, at.needs_space ? 1 : 0);
  }

  // Returns whether an ending from here surely fits.
  bool enter(const position& at, cost spent) {
    const cost plain = spent + (costs_ == nullptr ? 0 : costs_->of(at));
    if (plain <= limit_ &&
        (!history_.may_repeat() || (costs_ == nullptr && doubt_at(reader_, at) != doubt::always)))
      return true;
    if (plain <= limit_ && is_at_doubted_key(at) && has_sure_key(at, spent)) return true;
    const std::optional<std::uint64_t> place = plain <= limit_ ? place_of(at) : std::nullopt;
    if (const cost least = plain + (place ? history_.known_detour(*place) : 0); least > limit_) {
      note_bound(least);
      return false;
    }
    const std::optional<std::uint64_t> name = reader_.name_in_any_order(at);
    const std::uint32_t visit = name ? visits_.find_or_add(stir(*name, spent)) : none;
    if (visit < nearest_of_visits_.size()) {
      note_bound(nearest_of_visits_[visit]);
      return false;
    }
    if (name) nearest_of_visits_.push_back(0);
    path_.push_back({{reader_, at}, spent, plain, 2 * endless, visit});
    if (costs_ != nullptr && path_.back().ways.is_in_strings()) rule_out_characters(at, spent);
    return false;
  }

  [[nodiscard]] bool is_at_doubted_key(const position& at) const {
    return reader_.json().level_of(at) == history_.now().doubted_level &&
           (at.phase == json_phase::key || at.phase == json_phase::in_key);
  }

  // A declared key is no repeat, and the price of a member that is owed allows for the keys that are gone.
  [[nodiscard]] bool has_sure_key(const position& at, cost spent) const {
    return distinct_reader::any_item(at.items, [&](std::uint32_t i) {
      const item& one = reader_.json().arena()[i];
      const bool is_sure = at.phase == json_phase::key ? !reader_.json().container_of(i, at).can_close()
                                                       : one.kind == item_kind::literal;
      return is_sure && (costs_ == nullptr || spent + costs_->of_item(i, at) <= limit_);
    });
  }

  // Spares a string its hundreds of ways if even one more character and the quote are too many.
  void rule_out_characters(const position& at, cost spent) {
    cost least = endless;
    for (std::uint32_t i = at.items.first; i != at.items.end(); ++i)
      least = std::min(least, spent + 2 + costs_->after(reader_.json().arena()[i], at));
    if (least <= limit_) return;
    path_.back().ways.allow_only_quote();
    note_bound(least);
  }

  void leave() {
    const step last = path_.back();
    path_.pop_back();
    if (last.visit != none) nearest_of_visits_[last.visit] = last.nearest;
    const std::optional<std::uint64_t> place = place_of(last.ways.from());
    // With several rules, the price of what follows differs among them from one element to the next.
    if (place && (costs_ == nullptr || history_.now().has_one_rule))
      history_.learn_detour(*place, std::min(last.nearest - last.plain, endless));
    note_bound(last.nearest);
  }

  void note_bound(cost least) {
    if (!path_.empty()) path_.back().nearest = std::min(path_.back().nearest, least);
  }

  // Names a position, if the same text leads to the same choices in each later element or key.
  [[nodiscard]] std::optional<std::uint64_t> place_of(const position& at) const {
    std::uint64_t place =
        stir(history_.now().path, 4 * static_cast<unsigned>(at.phase) + (at.needs_space ? 2U : 0U) +
                                      (costs_ != nullptr ? 1U : 0U));
    if (!is_at_doubted_key(at)) return place;
    // Which keys an object offers changes as it fills.
    if (at.phase == json_phase::key || (costs_ != nullptr && at.items.size != 1)) return std::nullopt;
    for (std::uint32_t i = at.items.first; i != at.items.end(); ++i) {
      const item& key = reader_.json().arena()[i];
      if (key.kind != item_kind::string) return std::nullopt;
      place = stir(place, key.rule);
    }
    return place;
  }

  distinct_reader& reader_;
  value_history& history_;
  const ending_costs* costs_;
  cost limit_;
  std::vector<step> path_;
  hash_index visits_;  // the positions that have a name in any order
  std::vector<cost> nearest_of_visits_;
};

}  // namespace strictly::detail
