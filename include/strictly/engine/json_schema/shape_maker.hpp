#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include <strictly/detail/shape/storage.hpp>
#include <strictly/engine/json_schema/alternative_joiner.hpp>
#include <strictly/engine/json_schema/literals.hpp>
#include <strictly/engine/json_schema/part_classes.hpp>
#include <strictly/engine/json_schema/set_algebra.hpp>

namespace strictly::detail {

// Makes a node of each set that the root leads to, resolving them as it goes.
class shape_maker {
 public:
  explicit shape_maker(value_sets& sets) : sets_(sets) {
    const std::uint32_t expected = sets.json.count() / 4 + 4;
    out_.source = sets.json.source();
    out_.nodes.reserve(expected);
    out_.edges.reserve(expected);
    queue_.reserve(expected);
    nodes_of_.reserve(2 * expected + 16);
  }

  shape_storage make(set_id root, table<value_id>& origins) {
    node_of(root);
    for (std::uint32_t next = 0; next != queue_.size(); ++next) out_.nodes.add(make_node(queue_[next]));
    origins = std::move(queue_);
    for (std::uint32_t& set : origins) set = sets_[set].origin;
    return std::move(out_);
  }

 private:
  node_id node_of(set_id pending) {
    const set_id id = sets_.resolve(pending);
    while (nodes_of_.size() <= id) nodes_of_.add(none);
    if (nodes_of_[id] == none) nodes_of_[id] = queue_.add(id);
    return nodes_of_[id];
  }

  shape_node make_node(set_id id) {
    const value_set set = sets_[id];
    const value_sets::scope blamed{sets_, set.origin};
    sets_.budget.spend(2 + std::uint64_t{set.parts.size});
    shape_node node{.kind = set.kind,
                    .unique = set.unique,
                    .sorts = set.sorts,
                    .edges = {out_.edges.size(), 0},
                    .min_count = set.min_count,
                    .max_count = set.max_count};
    switch (set.kind) {
      case node_kind::number:
        refuse_overflow(sets_.numbers[set.rule]);
        node.rule = out_.numbers.add(sets_.numbers[set.rule]);
        break;
      case node_kind::string:
        if (set.rule != none) node.rule = out_.strings.add(sets_.strings[set.rule]);
        break;
      case node_kind::boolean:
        if (set.parts.size == 2) break;
        node.kind = node_kind::constants;
        [[fallthrough]];
      case node_kind::constants:
      case node_kind::string_enum:
        for (const set_part& value : sets_.parts_of(id)) {
          if (set.kind == node_kind::constants)
            refuse_overflow(parse_decimal(value.name).value_or(decimal{}));
          out_.edges.add({.name = value.name});
          if (value.target != none) out_.edges.add({.name = sets_.json.text(value.target)});
        }
        break;
      case node_kind::choice: add_targets(set.parts.size > 8 && !set.sorts ? joiner_.join(id) : id); break;
      case node_kind::array: make_array(id, node); break;
      case node_kind::object: make_object(id, node); break;
      default: break;
    }
    node.edges.size = out_.edges.size() - node.edges.first;
    return node;
  }

  // The mask must write no number that the answer cannot hold.
  void refuse_overflow(decimal number) const {
    number.negative = false;
    if (compare(number, overflow_edge(binary64).value) > 0)
      sets_.refuse(schema_errc::unsupported, "it calls for a number that is too large for a double");
  }

  void refuse_overflow(const number_rule& rule) const {
    const int largest =
        std::max({rule.minimum.value.exponent, rule.maximum.value.exponent, rule.multiple_of.exponent});
    if (rule.excluded.empty() && largest < overflow_edge(binary64).value.exponent - 1) return;
    for (const magnitude_range& side : range_of(rule).sides) refuse_overflow(side.greatest);
  }

  void add_targets(set_id id) {
    for (const set_part& part : sets_.copy_parts(id))
      out_.edges.add(
          {.target = node_of(part.target), .required = part.required, .counts_for = part.counts_for});
  }

  void add_quotas(const value_set& set, shape_node& node) {
    node.quotas = {out_.quotas.size(), set.quotas.size};
    for (const set_quota& quota : sets_.copy_quotas(set)) out_.quotas.add({quota.min, quota.max});
  }

  void make_array(set_id id, shape_node& node) {
    const set_draft array = part_sorter{sets_}.sort_elements(id);
    add_quotas(array.set, node);
    for (const set_part& part : array.parts)
      out_.edges.add({.target = node_of(part.target), .required = part.required});
    const bool is_plain_set = array.set.unique && array.parts.empty() && node.quotas.size == 0;
    if (array.set.target != nothing)
      node.target = node_of(is_plain_set ? distinct_literals(array.set.target) : array.set.target);
  }

  // The same values. If they are all listed scalars, each is there once and in one spelling.
  set_id distinct_literals(set_id id) {
    literal_list values{sets_};
    for (const set_id one : sets_.alternatives(sets_.resolve(id))) {
      if (!is_listed(sets_, one)) return id;
      for (const set_part& value : sets_.parts_of(one)) values.add(sets_[one].kind, {.name = value.name});
    }
    table<set_id> lists;
    values.add_sets_to(lists);
    return sets_.unite(lists.view());
  }

  void make_object(set_id id, shape_node& node) {
    const value_set set = sets_[id];
    part_sorter sorter{sets_};
    if (const set_id split = set.quotas.size == 0 ? none : sorter.split_by_declared(id); split != none) {
      node = {.kind = node_kind::reference, .edges = node.edges, .target = node_of(split)};
      return;
    }
    add_quotas(set, node);
    for (set_part part : sets_.copy_parts(id)) {
      if (!part.required && sets_.resolve(part.target) == nothing) continue;
      if (part.key == none) {
        out_.edges.add({.name = part.name,
                        .target = node_of(part.target),
                        .required = part.required,
                        .place = part.place});
      } else if ((part.key = subtract_names(sets_, part.key, sets_.parts_of(id))) != nothing) {
        for (const set_part& keys : sorter.sort_members(part, set))
          out_.edges.add({.target = node_of(keys.target), .key = node_of(keys.key), .required = false});
      }
    }
  }

  value_sets& sets_;
  alternative_joiner joiner_{sets_};
  shape_storage out_;
  table<set_id> queue_;  // the set of each node
  table<node_id> nodes_of_;
};

}  // namespace strictly::detail
