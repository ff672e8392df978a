#pragma once

// A set's quotas overlap its parts in any way. A mask needs to know which quotas a part counts for as soon as
// it has ended, so this splits the values of each part into classes that count for the same ones.

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include <strictly/engine/json_schema/set_algebra.hpp>

namespace strictly::detail {

// For one container.
class part_sorter {
 public:
  explicit part_sorter(value_sets& sets) : sets_(sets) {}

  // The same arrays, with a choice that `sorts` for each element if they need that.
  set_draft sort_elements(set_id id) {
    set_draft array{sets_, id};
    table<set_quota> quotas;
    for (const set_quota& quota : sets_.copy_quotas(array.set)) {
      if (!quota.evaluates) quotas.add(quota);
    }
    for (const set_quota& quota : quotas) array.extend_prefix(quota.first);
    array.set.quotas = sets_.add_quotas(quotas.view());
    // An element can use up a value that a later one needs. To count what is left, their classes must be the
    // same or share nothing.
    const bool shares_values =
        array.set.unique && !array.parts.empty() && (array.set.min_count > 1 || !quotas.empty());
    if (quotas.empty() && !shares_values) return array;
    table<set_quota> tests = sets_.copy_quotas(array.set);
    const auto test_of = [&](std::uint32_t place) {
      const set_quota is_in_place{.values = array.at(place).target, .min = 0};
      const auto known = static_cast<std::uint32_t>(std::ranges::find(tests, is_in_place) - tests.begin());
      return known != tests.size() ? known : tests.add(is_in_place);
    };
    for (std::uint32_t place = 0; shares_values && place <= array.parts.size(); ++place) test_of(place);
    const table<set_part> shared = shares_values ? split(all::values, tests.view(), ~0U) : table<set_part>{};
    for (std::uint32_t place = 0; place <= array.parts.size(); ++place) {
      set_id& values = place == array.parts.size() ? array.set.target : array.parts[place].target;
      if (values == nothing) continue;
      std::uint32_t counted = 0;
      for (std::uint32_t i = 0; i != quotas.size(); ++i) counted |= quotas[i].first <= place ? bit(i) : 0;
      table<set_part> classes = shares_values ? table<set_part>{} : split(values, quotas.view(), counted);
      for (const set_part& one : shared) {
        if ((one.counts_for & bit(test_of(place))) != 0)
          classes.add({.target = one.target, .counts_for = one.counts_for & counted});
      }
      values = add_choice(std::move(classes));
    }
    return array;
  }

  // Where a declared member can meet a quota: the same objects, as those in which one does and those in which
  // an undeclared one must. Else `none`.
  set_id split_by_declared(set_id id) {
    const set_draft object{sets_, id};
    table<set_quota> quotas = sets_.copy_quotas(object.set);
    for (set_quota& quota : quotas) {
      if (quota.first != 0) continue;
      table<set_quota> others;
      for (const set_quota& other : quotas) {
        if (&other != &quota) others.add(other);
      }
      table<set_id> pieces;
      part_finder exempt{sets_, quota.except};
      for (set_part member : object.parts) {
        if (member.key != none || exempt.find(member.name) != none ||
            !has_string(sets_, quota.keys, member.name))
          continue;
        member.target = sets_.counting(member.target, quota);
        if (sets_.is_surely_empty(member.target)) continue;
        if (!std::exchange(member.required, true)) member.place = key_place::anywhere;
        pieces.add(with(id, others, &member));
      }
      if (pieces.empty()) continue;
      quota.first = 1;
      pieces.add(with(id, quotas, nullptr));
      return sets_.unite(pieces.view());
    }
    return none;
  }

  // Splits a class of undeclared keys, and their values, by the object's quotas.
  table<set_part> sort_members(const set_part& members, const value_set& object) {
    const table<set_quota> quotas = sets_.copy_quotas(object);
    table<set_part> by_key;
    by_key.add(members);
    for (std::uint32_t i = 0; i != quotas.size(); ++i) {
      for (const set_part& old : std::exchange(by_key, {})) {
        const auto add = [&](set_id keys, std::uint32_t counts_for) {
          if (keys != nothing)
            by_key.add({.target = old.target, .key = keys, .counts_for = old.counts_for | counts_for});
        };
        const set_id matching = intersect_strings(sets_, old.key, quotas[i].keys);
        table<set_id> others;
        add_key_difference(sets_, old.key, quotas[i].keys, others);
        for (const set_id keys : others) add(keys, 0);
        if (matching == nothing) continue;
        const table<set_part> exempt = sets_.copy_parts(quotas[i].except);
        add(subtract_names(sets_, matching, exempt.view()), bit(i));
        table<set_part> names;
        for (const std::string_view name : names_within(sets_, matching, exempt.view()))
          names.add({.name = name});
        if (!names.empty())
          add(as_language(sets_, sets_.add({.kind = node_kind::string_enum}, names.view())), 0);
      }
    }
    for (set_part& keys : by_key) {
      if (keys.counts_for != 0) keys.target = add_choice(split(keys.target, quotas.view(), keys.counts_for));
    }
    return by_key;
  }

 private:
  static constexpr std::uint32_t most_classes = 1024;  // of one container

  [[nodiscard]] std::uint32_t bit(std::uint32_t quota) const {
    if (quota >= max_quotas) refuse_size("conditions on its parts", max_quotas);
    return 1U << quota;
  }

  [[noreturn]] void refuse_size(const char* what, std::uint32_t most) const {
    sets_.refuse(schema_errc::too_large,
                 "one array or object has more than " + std::to_string(most) + ' ' + what);
  }

  // The classes of `values` by those of the quotas that have a bit in `chosen`.
  table<set_part> split(set_id values, slice<set_quota> quotas, std::uint32_t chosen) {
    table<set_part> classes;
    classes.add({.target = values});
    for (std::uint32_t i = 0; i != quotas.size(); ++i) {
      if ((chosen & bit(i)) == 0) continue;
      for (const set_part& old : std::exchange(classes, {})) {
        const set_id counting = sets_.counting(old.target, quotas[i]);
        const set_id others = sets_.counting(old.target, quotas[i], false);
        // A class that the quota does not split keeps its plainer set.
        const bool has_counting = !sets_.is_surely_empty(counting);
        const bool has_others = !has_counting || !sets_.is_surely_empty(others);
        if (has_counting)
          classes.add({.target = has_others ? counting : old.target, .counts_for = old.counts_for | bit(i)});
        if (has_others)
          classes.add({.target = has_counting ? others : old.target, .counts_for = old.counts_for});
      }
    }
    return classes;
  }

  set_id add_choice(table<set_part> classes) {
    // Each element keeps a class, so that its place is not lost.
    if (classes.empty()) classes.add({.target = nothing});
    if ((classes_ += classes.size()) > most_classes) refuse_size("kinds of part to count", most_classes);
    return sets_.add({.kind = node_kind::choice, .sorts = true}, classes.view());
  }

  set_id with(set_id object, const table<set_quota>& quotas, const set_part* member) {
    set_draft changed{sets_, object};
    changed.set.quotas = sets_.add_quotas(quotas.view());
    if (member != nullptr) changed.declare(*member);
    return changed.add_to(sets_);
  }

  value_sets& sets_;
  std::uint32_t classes_ = 0;
};

}  // namespace strictly::detail
