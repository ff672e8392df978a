#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>

#include <string>
#include <string_view>
#include <utility>

#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/regex/string_language.hpp>
#include <strictly/detail/shape/shape.hpp>
#include <strictly/engine/json_schema/work_budget.hpp>

namespace strictly::detail {

using set_id = std::uint32_t;

// The sets that every `value_sets` starts with.
namespace all {
inline constexpr set_id values = 1;
inline constexpr set_id objects = 2;
inline constexpr set_id arrays = 3;
inline constexpr set_id strings = 4;
inline constexpr set_id numbers = 5;
inline constexpr set_id booleans = 6;
inline constexpr set_id nulls = 7;
}  // namespace all
inline constexpr set_id nothing = 0;

// A member, element, alternative or literal of a set, as `shape_edge` is of a node.
struct set_part {
  std::string_view name{};  // a number is in its plainest spelling, so that equal numbers have equal names
  set_id target = none;     // of a number: the `value_id` of the schema's own spelling, if that may be used
  set_id key = none;        // the strings that undeclared keys come from; a declared name overrides it
  bool required = false;
  bool placed = false;     // named by `properties`, which sets the order, and not just mentioned
  bool evaluated = false;  // in the sense of `unevaluatedProperties` and `unevaluatedItems`
  key_place place = key_place::in_order;  // if it is required, or comes to be
  std::uint32_t counts_for = 0;           // as in `shape_edge`
};

// How many of an array's elements or an object's members must have some of the values.
struct set_quota {
  set_id values = all::values;
  bool is_negated = false;  // the parts that count are those *not* in `values`
  std::uint32_t min = 1;    // an object's quota asks for one member, with no maximum
  std::uint32_t max = unbounded;
  // No earlier element counts. For an object, 1 says that no declared member does.
  std::uint32_t first = 0;
  set_id keys = none;      // only members with such a key count,
  set_id except = none;    // and none that this object set declares
  bool evaluates = false;  // it marks its elements for `unevaluatedItems`

  friend bool operator==(const set_quota&, const set_quota&) = default;
};

enum class set_state : std::uint8_t {
  resolved,
  schema,       // pending: the values valid against `origin`
  combination,  // pending: the values in all of the operands, which `parts` indexes
  resolving,
};

// A set of JSON values, as `shape_node` is. `null` and `boolean` list their values as `constants` does.
struct value_set {
  node_kind kind = node_kind::reference;
  set_state state = set_state::resolved;
  bool unique = false;
  bool rest_evaluated = false;
  bool sorts = false;
  bool has_two_rules = false;  // of these strings' patterns or formats, their rule states only one
  index_range parts{};
  index_range quotas{};
  set_id target = nothing;
  std::uint32_t rule = none;
  std::uint32_t min_count = 0;
  std::uint32_t max_count = unbounded;
  value_id origin = 0;  // the schema or keyword to blame
  std::uint32_t visit = 0;
  bool is_probed = false;
  bool is_empty = false;
};

// The sets of values that a schema speaks of. Members and elements stay pending until someone needs them,
// and equal combinations share an id: that is what lets recursive schemas be intersected. Alternatives and
// key sets are always resolved.
class value_sets {
 public:
  // An operand of a combination: twice a set's id, plus one for its complement.
  using operand = std::uint32_t;

  explicit value_sets(const schema_document& source) : json(source), budget(source) {
    sets.reserve(json.count() / 2 + 16);
    parts.reserve(json.count() / 2 + 16);
    add({.kind = node_kind::choice});
    add({.kind = node_kind::any});
    add({.kind = node_kind::object}, std::array{set_part{.target = all::values, .key = all::strings}});
    add({.kind = node_kind::array, .target = all::values});
    add({.kind = node_kind::string});
    add({.kind = node_kind::number, .rule = numbers.add({})});
    add({.kind = node_kind::boolean}, std::array{set_part{"true"}, set_part{"false"}});
    add({.kind = node_kind::null}, std::array{set_part{"null"}});
  }
  value_sets(const value_sets&) = delete;
  value_sets& operator=(const value_sets&) = delete;
  virtual ~value_sets() = default;

  // Sets and parts are handed out by value, as their tables move when they grow.
  value_set operator[](set_id id) const { return sets[id]; }
  [[nodiscard]] table<set_part> copy_parts(set_id id) {
    table<set_part> copy;
    budget.spend(sets[id].parts.size);
    copy.append(parts.data() + sets[id].parts.first, sets[id].parts.size);
    return copy;
  }
  // Valid until the next set is added.
  [[nodiscard]] slice<set_part> parts_of(set_id id) const {
    return parts.view().subspan(sets[id].parts.first, sets[id].parts.size);
  }

  [[nodiscard]] table<set_quota> copy_quotas(const value_set& set) {
    table<set_quota> copy;
    budget.spend(set.quotas.size);
    copy.append(quotas.data() + set.quotas.first, set.quotas.size);
    return copy;
  }
  index_range add_quotas(slice<set_quota> list) {
    const index_range added{quotas.size(), static_cast<std::uint32_t>(list.size())};
    budget.spend(2 * list.size());
    quotas.append(list.data(), added.size);
    return added;
  }
  // Those of `id` that count for a quota, or else those that do not.
  set_id counting(set_id id, const set_quota& quota, bool counts = true) {
    return counts == quota.is_negated ? but_not(id, quota.values) : both(id, quota.values);
  }

  [[nodiscard]] slice<operand> operands_of(set_id id) const {
    return operands.view().subspan(sets[id].parts.first, sets[id].parts.size);
  }

  set_id add(value_set set, slice<set_part> its_parts = {}) {
    budget.spend(2 + 2 * its_parts.size());
    set.parts = {parts.size(), static_cast<std::uint32_t>(its_parts.size())};
    set.is_probed = set.is_empty = false;
    if (set.origin == 0) set.origin = budget.keyword;
    parts.append(its_parts.data(), set.parts.size);
    return sets.add(set);
  }

  // The union of resolved sets.
  set_id unite(slice<set_id> members) {
    const std::uint32_t first = parts.size();
    for (const set_id member : members) {
      if (member != nothing) parts.add({.target = member});
    }
    const index_range added{first, parts.size() - first};
    budget.spend(2 + 2 * members.size());
    if (added.size > 1) return sets.add({.kind = node_kind::choice, .parts = added});
    const set_id only = added.size == 0 ? nothing : parts[first].target;
    parts.truncate(first);
    return only;
  }
  set_id either(set_id a, set_id b) { return a == b ? a : unite(std::array{a, b}); }

  // Intersection and difference, left pending.
  set_id both(set_id a, set_id b) {
    if (a == b || b == all::values || a == nothing) return a;
    return a == all::values || b == nothing ? b : combine(a, 2 * b);
  }
  set_id but_not(set_id a, set_id b) {
    if (a == b || b == all::values || a == nothing) return nothing;
    return b == nothing ? a : combine(a, 2 * b + 1);
  }

  set_id resolve(set_id id) {
    const value_set set = sets[id];
    if (set.state == set_state::resolved) return set.kind == node_kind::reference ? set.target : id;
    if (set.state == set_state::resolving) {
      refuse(schema_errc::invalid, "it refers back to itself with no member or element in between");
    }
    const scope inner{*this, set.origin};
    sets[id].state = set_state::resolving;
    try {
      const set_id result = expand(set);
      sets[id].state = set_state::resolved;
      return sets[id].target = result;
    } catch (const undecided&) {
      sets[id].state = set.state;
      throw;
    }
  }

  // The sets, none of them a choice, whose union is this resolved one.
  table<set_id> alternatives(set_id id) {
    table<set_id> found;
    table<set_id> waiting;
    waiting.add(id);
    for (++visit_; !waiting.empty();) {
      const set_id next = waiting.take_back();
      budget.spend(2);
      if (std::exchange(sets[next].visit, visit_) == visit_) continue;
      if (next == all::values) {
        for (set_id basic = all::nulls; basic != all::values; --basic) waiting.add(basic);
      } else if (sets[next].kind == node_kind::choice) {
        for (std::uint32_t i = sets[next].parts.end(); i != sets[next].parts.first;)
          waiting.add(parts[--i].target);
      } else {
        found.add(next);
      }
    }
    return found;
  }

  // True only with a proof. What cannot be resolved yet, or lies too deep, may have values.
  bool is_surely_empty(set_id id) {
    if (id <= all::nulls) return id == nothing;
    if (probes_ == deepest_probe || sets[id].state == set_state::resolving) return false;
    if (sets[id].is_probed && sets[id].state != set_state::resolved) return false;
    ++probes_;
    bool is_empty = false;
    try {
      const set_id resolved = resolve(id);
      if (!std::exchange(sets[resolved].is_probed, true)) sets[resolved].is_empty = lacks_a_part(resolved);
      is_empty = sets[resolved].is_empty;
    } catch (const undecided&) {
      budget.spend(steps_per_exception);
      sets[id].is_probed = true;
    }
    --probes_;
    return is_empty;
  }

  // Refuses the keyword at hand. A probe only gives up: the set may never be needed.
  [[noreturn]] void refuse(schema_errc code, std::string_view cause) const {
    if (probes_ != 0) throw undecided{};
    json.refuse(code, budget.keyword, cause);
  }

  // One level of applicators, and the keyword to blame within it.
  class scope {
   public:
    scope(value_sets& owner, value_id keyword) : owner_(owner), outer_(owner.budget.keyword) {
      if (owner.depth_ == 2 * schema_limits::applicator_nesting) {
        owner.refuse(schema_errc::too_large, "subschemas apply through each other more than " +
                                                 std::to_string(schema_limits::applicator_nesting) + " deep");
      }
      ++owner.depth_;
      owner.budget.keyword = keyword;
    }
    scope(const scope&) = delete;
    scope& operator=(const scope&) = delete;
    ~scope() {
      --owner_.depth_;
      owner_.budget.keyword = outer_;
    }

   private:
    value_sets& owner_;
    value_id outer_;
  };

  const schema_document& json;
  work_budget budget;
  bool minds_evaluation = false;  // an `unevaluated` keyword has been met
  bool subtracts_containers = false;
  table<value_set> sets;
  table<set_part> parts;
  table<set_quota> quotas;
  table<operand> operands;
  table<number_rule> numbers;
  table<string_rule> strings;  // each with its `language`
  hash_index stated_strings;   // the sets that `pattern`, `format` and lengths make
  table<std::shared_ptr<const string_language>> languages;
  table<table<char>> spellings;  // of numbers, where the source has another

 private:
  struct undecided {};
  static constexpr std::uint32_t deepest_probe = 16;
  static constexpr std::uint32_t steps_per_exception = 500;

  // Turns a pending set into a resolved one.
  virtual set_id expand(const value_set& pending) = 0;

  bool lacks_a_part(set_id id) {
    const value_set set = sets[id];
    if (set.kind == node_kind::choice) {
      return std::ranges::all_of(alternatives(id), [&](set_id one) { return is_surely_empty(one); });
    }
    for (std::uint32_t i = set.parts.first; i != set.parts.end(); ++i) {
      if (parts[i].required && is_surely_empty(parts[i].target)) return true;
    }
    for (const set_quota& quota : copy_quotas(set)) {
      if (quota.min != 0 && lacks_values_for(set, quota)) return true;
    }
    return set.kind == node_kind::array && set.min_count > set.parts.size && is_surely_empty(set.target);
  }

  bool lacks_values_for(const value_set& set, const set_quota& quota) {
    const bool is_array = set.kind == node_kind::array;
    for (std::uint32_t i = is_array ? quota.first : 0; i < set.parts.size; ++i) {
      if (!is_surely_empty(counting(parts[set.parts.first + i].target, quota))) return false;
    }
    return !is_array || is_surely_empty(counting(set.target, quota));
  }

  // Operands keep their order, which decides the order of keys. Without repeats there are finitely many
  // lists.
  set_id combine(set_id first, operand second) {
    table<operand> list;
    for (const operand outer : {2 * first, second}) {
      const bool is_flat =
          outer % 2 == 1 || sets[outer / 2].parts.size == 0 || sets[outer / 2].kind != node_kind::reference;
      for (const operand inner : is_flat ? slice<operand>{&outer, 1} : operands_of(outer / 2)) {
        budget.spend(2 + list.size() / 8);
        if (std::ranges::contains(list, inner ^ 1)) return nothing;
        if (!std::ranges::contains(list, inner)) list.add(inner);
      }
    }
    std::uint64_t hash = 0;
    for (const operand one : list) hash = mix_hash(hash, one);
    const set_id known =
        combinations_.find(hash, [&](set_id id) { return std::ranges::equal(list, operands_of(id)); });
    if (known != none) return known;
    budget.spend(4);
    combinations_.add(hash, sets.size());
    operands.append(list.data(), list.size());
    return sets.add({.state = set_state::combination,
                     .parts = {operands.size() - list.size(), list.size()},
                     .origin = budget.keyword});
  }

  hash_index combinations_;
  std::uint32_t visit_ = 0;
  std::uint32_t depth_ = 0;
  std::uint32_t probes_ = 0;
};

// Finds a set's parts by name.
class part_finder {
 public:
  part_finder(value_sets& sets, set_id id) : sets_(sets), range_(sets[id].parts) {}

  // An index into `value_sets::parts`, or `none`.
  std::uint32_t find(std::string_view name) {
    const auto is_named = [&](std::uint32_t i) {
      return sets_.parts[i].name == name && sets_.parts[i].key == none;
    };
    sets_.budget.spend(1 + name.size() / 64);
    // An index pays only after several searches of a long list.
    if (range_.size <= 16 || ++searches_ < 8) {
      sets_.budget.spend(range_.size / 8);
      for (std::uint32_t i = range_.first; i != range_.end(); ++i) {
        if (is_named(i)) return i;
      }
      return none;
    }
    for (std::uint32_t i = range_.first; searches_ == 8 && i != range_.end(); ++i) {
      sets_.budget.spend(1 + sets_.parts[i].name.size() / 64);
      index_.add(hash_text(sets_.parts[i].name), i);
    }
    return index_.find(hash_text(name), is_named);
  }

 private:
  value_sets& sets_;
  index_range range_;
  hash_index index_;
  std::uint32_t searches_ = 0;
};

}  // namespace strictly::detail
