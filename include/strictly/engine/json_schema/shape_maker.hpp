#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include <strictly/detail/shape/storage.hpp>
#include <strictly/engine/json_schema/alternative_joiner.hpp>
#include <strictly/engine/json_schema/literals.hpp>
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
      case node_kind::choice: add_targets(set.parts.size > 8 ? joiner_.join(id) : id); break;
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
    if (largest < overflow_edge(binary64).value.exponent - 1) return;
    for (const magnitude_range& side : range_of(rule).sides) refuse_overflow(side.greatest);
  }

  void add_targets(set_id id) {
    for (const set_part& part : sets_.copy_parts(id))
      out_.edges.add({.target = node_of(part.target), .required = part.required});
  }

  // Refuses what the mask cannot enforce, unless it never arises.
  void refuse_unless_empty(set_id id, shape_node& node, std::string_view cause) {
    if (!sets_.is_surely_empty(id)) sets_.refuse(schema_errc::unsupported, cause);
    node.kind = node_kind::choice;
  }

  void make_array(set_id id, shape_node& node) {
    const value_set set = sets_[id];
    set_id rest = set.target;
    if (set.unique) {
      rest = set.parts.size == 0 ? distinct_literals(rest) : none;
      if (rest == none) {
        return refuse_unless_empty(id, node,
                                   "a mask can keep elements apart only if they come from a fixed list");
      }
    }
    add_targets(id);
    if (rest != nothing) node.target = node_of(rest);
  }

  // The same values, each once and in one spelling; `none` if they are not all listed scalars.
  set_id distinct_literals(set_id id) {
    literal_list values{sets_};
    for (const set_id one : sets_.alternatives(sets_.resolve(id))) {
      if (!is_listed(sets_, one)) return none;
      for (const set_part& value : sets_.parts_of(one)) values.add(sets_[one].kind, {.name = value.name});
    }
    table<set_id> lists;
    values.add_sets_to(lists);
    return sets_.unite(lists.view());
  }

  void make_object(set_id id, shape_node& node) {
    const value_set set = sets_[id];
    std::uint32_t required = 0;
    for (const set_part& part : sets_.copy_parts(id)) {
      if (part.required) ++required;
      if (!part.required && sets_.resolve(part.target) == nothing) continue;
      set_id keys = none;
      if (part.key != none) {
        keys = subtract_names(sets_, part.key, sets_.parts_of(id));
        if (keys == nothing) continue;
        if (set.min_count > required + 1) {
          out_.edges.truncate(node.edges.first);
          return refuse_unless_empty(id, node, "a repeated key could make up the count");
        }
      }
      out_.edges.add({.name = part.name,
                      .target = node_of(part.target),
                      .key = keys == none ? none : node_of(keys),
                      .required = part.required});
    }
  }

  value_sets& sets_;
  alternative_joiner joiner_{sets_};
  shape_storage out_;
  table<set_id> queue_;  // the set of each node
  table<node_id> nodes_of_;
};

}  // namespace strictly::detail
