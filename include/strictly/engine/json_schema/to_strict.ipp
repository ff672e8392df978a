#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/emit/schema_writer.hpp>
#include <strictly/detail/shape/storage.hpp>
#include <strictly/engine/json_schema/schema_reader.hpp>
#include <strictly/json_schema.hpp>

namespace strictly::detail {

// Makes a shape such as a type has: closed objects whose members are all required, and arrays of one schema.
class strict_shape_maker {
 public:
  explicit strict_shape_maker(const schema_document& json) : json_(json), sets_(json) {
    sets_.loosened = &loosened_;
  }

  strict_schema convert(dialect target) {
    node_id root = use(sets_.root());
    if (root == none) json_.refuse(schema_errc::unsatisfiable, 0, "no value is valid against it");
    if (out_.nodes[root].kind == node_kind::reference) {
      out_.nodes[out_.nodes[root].target].description = out_.nodes[root].description;
      root = out_.nodes[root].target;
    }
    const bool is_wrapped = out_.nodes[root].kind != node_kind::object;
    const shape_edge wrapper{.name = "value", .target = root};
    if (is_wrapped) root = out_.add_node(node_kind::object, {&wrapper, 1});
    std::string text;
    append_schema(text,
                  {out_.nodes.view(), out_.edges.view(), sets_.numbers.view(), sets_.strings.view(), root},
                  target);
    return {std::move(text), is_wrapped, pointers_to(loosened_), pointers_to(narrowed_)};
  }

 private:
  // Each once, in the order of the text.
  std::vector<std::string> pointers_to(table<value_id>& places) {
    std::ranges::sort(places);
    std::vector<std::string> pointers;
    for (const value_id place : std::span{places.begin(), std::unique(places.begin(), places.end())}) {
      sets_.budget.spend(pointers.emplace_back(json_.pointer(place)).size() / 16);
    }
    return pointers;
  }

  // The schema that a set came from, or 0.
  [[nodiscard]] value_id schema_of(set_id id) const {
    const value_set set = sets_[id];
    if (set.kind == node_kind::reference && set.parts.size != 0)
      return schema_of(sets_.operands_of(id)[0] / 2);
    return set.origin == 0 || json_.kind(set.origin) == json_kind::object ? set.origin
                                                                          : json_.parent(set.origin);
  }

  [[nodiscard]] std::string_view description_of(set_id id) const {
    const value_id text = id <= all::nulls ? none : json_.find(schema_of(id), "description");
    return json_.is(text, json_kind::string) ? json_.text(text) : std::string_view{};
  }

  // The node for a member or an element, with its description; `none` if it has no value.
  node_id use(set_id pending) {
    const value_sets::scope blamed{sets_, pending <= all::nulls ? sets_.budget.keyword : schema_of(pending)};
    const node_id id = node_of(sets_.resolve(pending));
    const std::string_view description = description_of(pending);
    if (id == none || description.empty() || description == out_.nodes[id].description) return id;
    if (!is_shareable(out_.nodes[id].kind)) {
      out_.nodes[id].description = description;
      return id;
    }
    return out_.nodes.add({.kind = node_kind::reference, .target = id, .description = description});
  }

  // Other nodes are made anew for each use.
  static bool is_shareable(node_kind kind) {
    return kind == node_kind::object || kind == node_kind::array || kind == node_kind::string_enum;
  }

  node_id node_of(set_id id) {
    sets_.budget.spend(4);
    if (sets_.is_surely_empty(id)) return none;
    const value_set set = sets_[id];
    if (set.kind == node_kind::choice || set.kind == node_kind::any) return make_choice(id);
    if (id == all::objects || id == all::arrays) narrowed_.add(sets_.budget.keyword);
    if (!is_shareable(set.kind)) return make_scalar(id);
    while (nodes_of_.size() <= id) nodes_of_.add(none);
    if (nodes_of_[id] != none) return share(nodes_of_[id], id);
    const node_id node = nodes_of_[id] =
        out_.nodes.add({.kind = set.kind, .description = description_of(id)});
    unfinished_.add(id);
    const bool has_values = set.kind != node_kind::object || make_object(id, node);
    if (set.kind == node_kind::array) make_array(id, node);
    unfinished_.take_back();
    // Where it has been used inside itself, it is too late to leave it out.
    if (!has_values && !out_.nodes[node].name.empty())
      sets_.refuse(schema_errc::unsatisfiable, "a required member has no value");
    if (!has_values) {
      sets_.sets[id].is_probed = sets_.sets[id].is_empty = true;
      return none;
    }
    if (set.kind == node_kind::string_enum) out_.nodes[node].edges = add_names(id);
    return node;
  }

  // A node that is used twice goes under `$defs`, by the name that it has in the original.
  node_id share(node_id node, set_id id) {
    if (!out_.nodes[node].name.empty()) return node;
    sets_.budget.spend(std::uint64_t{++shared_} * 4);
    const value_id schema = schema_of(id);
    out_.nodes[node].name = schema == 0                 ? "root"
                            : json_.key(schema).empty() ? "value"
                                                        : json_.key(schema).substr(0, 64);
    return node;
  }

  index_range add_names(set_id id) {
    const index_range names{out_.edges.size(), sets_[id].parts.size};
    sets_.budget.spend(2 * std::uint64_t{names.size});
    for (const set_part& value : sets_.parts_of(id)) out_.edges.add({.name = value.name});
    return names;
  }

  node_id make_scalar(set_id id) {
    const value_set set = sets_[id];
    if (set.has_two_rules || (set.kind == node_kind::number && !sets_.numbers[set.rule].excluded.empty()))
      loosened_.add(schema_of(id));
    if (set.kind == node_kind::constants || (set.kind == node_kind::boolean && set.parts.size == 1)) {
      return out_.nodes.add({.kind = node_kind::constants, .edges = add_names(id)});
    }
    if (set.kind == node_kind::string && set.rule != none)
      sets_.budget.spend(rule_of(sets_, id).pattern.size() / 16);
    return out_.nodes.add({.kind = set.kind, .rule = set.rule});
  }

  node_id add_choice(const table<shape_edge>& edges) {
    if (edges.size() < 2) return edges.empty() ? none : edges[0].target;
    return out_.add_node(node_kind::choice, edges.view());
  }

  node_id make_choice(set_id id) {
    const table<set_id> alternatives = sets_.alternatives(id);
    const auto has = [&](set_id one) { return std::ranges::contains(alternatives, one); };
    const bool is_untyped = (has(all::objects) || has(all::arrays)) && has(all::booleans) && has(all::nulls);
    // A schema with `properties` or `items` and no `type` admits scalars too, but its author meant the
    // container. One that holds itself keeps them, since it might have no other way to end.
    const bool means_container =
        is_untyped && std::ranges::any_of(alternatives, [&](set_id one) {
          const bool is_container = type_of(sets_, one) == all::objects || type_of(sets_, one) == all::arrays;
          return one > all::nulls && is_container && !std::ranges::contains(unfinished_, one);
        });
    const auto choice_above = [&](set_id last_dropped) {
      table<shape_edge> edges;
      for (const set_id one : alternatives) {
        const bool is_open = is_untyped && one <= last_dropped;
        if (is_open) narrowed_.add(sets_.budget.keyword);
        const node_id node = is_open ? none : node_of(one);
        if (node != none) edges.add({.target = node});
      }
      return add_choice(edges);
    };
    const node_id containers = means_container ? choice_above(all::nulls) : none;
    return containers != none ? containers : choice_above(all::arrays);
  }

  void make_array(set_id id, node_id node) {
    const set_draft array{sets_, id};
    if (!array.parts.empty()) loosened_.add(schema_of(id));
    const bool is_tuple = !array.parts.empty() && array.set.target == all::values;
    if (is_tuple && array.set.max_count > array.parts.size()) narrowed_.add(schema_of(id));
    table<shape_edge> elements;
    for (std::uint32_t i = 0; i != array.parts.size() + (is_tuple ? 0 : 1); ++i) {
      if (const node_id element = use(array.at(i).target); element != none) elements.add({.target = element});
    }
    const node_id element = elements.empty() ? node_of(all::nulls) : add_choice(elements);
    out_.nodes[node].target = element;
    out_.nodes[node].unique = array.set.unique;
    out_.nodes[node].min_count = array.set.min_count;
    out_.nodes[node].max_count = elements.empty() ? 0
                                 : is_tuple       ? std::max(array.parts.size(), array.set.min_count)
                                                  : array.set.max_count;
  }

  // Returns false if a required member turns out to have no value.
  bool make_object(set_id id, node_id node) {
    const set_draft object{sets_, id};
    if (object.set.min_count != 0 || object.set.max_count != unbounded) loosened_.add(schema_of(id));
    table<shape_edge> members;
    for (const set_part& part : object.parts) {
      sets_.budget.spend(part.name.size() / 8 + description_of(part.target).size() / 16);
      const bool is_map = part.key != none && (part.target != all::values || object.parts.size() == 1);
      if (is_map && id != all::objects) narrowed_.add(schema_of(id));
      node_id value = part.key == none ? use(part.target) : none;
      if (value == none && part.required) return false;
      if (value == none) continue;
      if (!part.required && !admits_null(value)) value = or_null(value);
      const bool is_described_use = out_.nodes[value].kind == node_kind::reference;
      members.add({.name = part.name,
                   .description = is_described_use ? out_.nodes[value].description : std::string_view{},
                   .target = is_described_use ? out_.nodes[value].target : value});
    }
    out_.nodes[node].edges = {out_.edges.size(), members.size()};
    out_.edges.append(members.data(), members.size());
    return true;
  }

  [[nodiscard]] bool admits_null(node_id id) const {
    const shape_node& node = out_.nodes[id];
    if (node.kind != node_kind::choice) return node.kind == node_kind::null;
    return std::ranges::any_of(out_.view().edges_of(node),
                               [&](const shape_edge& one) { return admits_null(one.target); });
  }

  node_id or_null(node_id value) {
    const bool is_use = !is_shareable(out_.nodes[value].kind);
    const std::string_view description = is_use ? std::exchange(out_.nodes[value].description, {}) : "";
    table<shape_edge> edges;
    edges.add({.target = out_.nodes[value].kind == node_kind::reference ? out_.nodes[value].target : value});
    edges.add({.target = node_of(all::nulls)});
    const node_id nullable = add_choice(edges);
    out_.nodes[nullable].description = description;
    return nullable;
  }

  const schema_document& json_;
  schema_reader sets_;
  table<value_id> loosened_;
  table<value_id> narrowed_;
  shape_storage out_;
  table<node_id> nodes_of_;
  table<set_id> unfinished_;
  std::uint32_t shared_ = 0;
};

}  // namespace strictly::detail

STRICTLY_DECL strictly::strict_schema strictly::to_strict(std::string_view json_schema, dialect target) {
  return detail::strict_shape_maker{detail::schema_document{json_schema}}.convert(target);
}
