#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <strictly/annotate.hpp>
#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/reflect/annotation_layers.hpp>
#include <strictly/detail/reflect/possible_values.hpp>
#include <strictly/detail/reflect/shape_draft.hpp>
#include <strictly/detail/reflect/variant_tags.hpp>

namespace strictly::detail {

class shape_builder;

// An instance of `add_type`.
using add_function = node_id (*)(shape_builder&, const annotation_layers&);

// A member, an enumerator, an alternative or an element of a tuple.
struct part_row {
  const char* name = nullptr;
  const char* subject = nullptr;  // the `subject_key` by which annotations refer to it
  add_function add = nullptr;
};

// The constructor of std::string_view takes three times as many steps of constant evaluation to find the end.
constexpr std::string_view view_of(const char* text) {
  std::size_t size = 0;
  while (text[size] != '\0') ++size;
  return {text, size};
}

// What the templates of add_type.hpp found out about a described class or enum.
struct described_type {
  node_kind kind = node_kind::object;
  const char* key = nullptr;  // its `type_key`
  std::string_view name{};
  slice<part_row> parts;
  slice<slice<annotation>> annotations;      // of its bases, then its own
  const std::string_view* values = nullptr;  // of `constants`: the JSON text of each part
};

// Does all the work of making a shape, apart from asking a type what it is. It is not a template, so the
// compiler reads it once for any number of types. Each `add_` function returns the node that it adds.
class shape_builder {
 public:
  shape_draft draft;
  type_place place{};  // of the member being added

  // The node that a type without annotations got before, or `none`.
  constexpr node_id find(const char* key) {
    for (const known_type *at = known_.begin(), *const last = known_.end(); at != last; ++at) {
      if (same_key(at->key, key)) return at->node;
    }
    return none;
  }

  constexpr void remember(const char* key, node_id node) { known_.add({key, node}); }

  // Records the fault and returns a node that stands in, so that the walk over the type can go on.
  constexpr node_id fail(std::string_view fault) {
    draft.fail(fault, place);
    return draft.nodes.add({.kind = node_kind::boolean});
  }

  constexpr node_id add_simple(node_kind kind, const annotation_layers& layers) {
    return draft.nodes.add({.kind = kind, .description = description_in(layers)});
  }

  constexpr node_id add_string(const annotation_layers& layers) {
    const node_id id = add_simple(node_kind::string, layers);
    string_rule rule;
    draft.fail(narrow_by_all(rule, layers), place);
    if (has_constraints(layers)) {
      draft.nodes[id].rule = draft.strings.add(rule);
      draft.string_places.add(place);
    }
    return id;
  }

  constexpr node_id add_number(number_storage storage, const annotation_layers& layers) {
    const node_id id = add_simple(node_kind::number, layers);
    number_rule rule{.integer = is_integer_storage(storage), .storage = storage};
    draft.fail(narrow_by_all(rule, layers), place);
    draft.nodes[id].rule = draft.numbers.add(rule);
    draft.number_places.add(place);
    return id;
  }

  constexpr node_id add_nullable(node_id value) {
    if (admits_null(draft, value)) return fail(type_fault::null_twice);
    if (null_ == none) null_ = add_simple(node_kind::null, {});
    return draft.add_node(node_kind::choice, {{{.target = value}, {.target = null_}}});
  }

  // For a set or a map, `distinct` is the node of the elements or keys, which must all differ.
  constexpr node_id add_array(shape_node array, const annotation_layers& layers, node_id distinct = none) {
    array.kind = node_kind::array;
    array.description = description_in(layers);
    narrow_by_all(array, layers);
    if (array.min_count > array.max_count ||
        (distinct != none && array.min_count > count_values(draft, distinct))) {
      return fail(type_fault::unsatisfiable);
    }
    has_required_elements_ = has_required_elements_ || array.min_count != 0;
    return draft.nodes.add(array);
  }

  // A map as an array of entries.
  constexpr node_id add_map(add_function add_key, add_function add_value, bool unique,
                            const annotation_layers& layers) {
    const node_id key = add_key(*this, {});
    const node_id value = add_value(*this, items_in(layers));
    const node_id entry =
        draft.add_node(node_kind::object,
                       {{{.name = "key", .description = unique ? "Unique in this list" : "", .target = key},
                         {.name = "value", .target = value}}});
    draft.nodes[entry].is_keyed = unique;
    return add_array({.is_keyed = unique, .is_unordered = true, .target = entry}, layers,
                     unique ? key : none);
  }

  // A map whose keys can be listed, as an object with a member for each key.
  constexpr node_id add_keyed_map(add_function add_key, add_function add_value,
                                  const annotation_layers& layers) {
    const node_id key = resolve(draft, add_key(*this, {}));
    const node_id value = add_nullable(add_value(*this, items_in(layers)));
    table<shape_edge> members;
    if (draft.nodes[key].kind == node_kind::boolean) {
      members.add({.name = "false"});
      members.add({.name = "true"});
    }
    members.append(draft.edges.data() + draft.nodes[key].edges.first, draft.nodes[key].edges.size);
    for (shape_edge& member : members) member.target = value;
    const node_id id = draft.add_node(node_kind::object, members.view());
    draft.nodes[id].description = description_in(layers);
    return id;
  }

  // A tuple as an `object`, or a variant as a `choice`.
  constexpr node_id add_parts(node_kind kind, slice<part_row> parts, const annotation_layers& layers) {
    const index_range range = draft.add_edges(static_cast<std::uint32_t>(parts.size()));
    std::uint32_t edge = range.first;
    for (const part_row& part : parts) {
      const node_id target = part.add(*this, {});
      draft.edges[edge++] = {.name = view_of(part.name), .target = target};
    }
    if (kind == node_kind::choice) variants_.add(range);
    return draft.nodes.add({.kind = kind, .edges = range, .description = description_in(layers)});
  }

  constexpr node_id add_described(const described_type& type, const annotation_layers& layers) {
    node_id id = find(type.key);
    if (id == none) id = define(type);
    // `field` offers the options of a container or pointer to a described class that looks like one. They
    // cannot apply.
    if (has_constraints(layers)) draft.fail(type_fault::idle_annotation, place);
    const std::string_view description = description_in(layers);
    if (description.empty()) return id;
    return draft.nodes.add({.kind = node_kind::reference, .target = id, .description = description});
  }

  // For a type that is not described, such as a variant or one that travels as another.
  constexpr node_id add_annotated(add_function add, std::string_view type, slice<annotation> annotations,
                                  const annotation_layers& outer) {
    annotation_layers layers;
    std::string_view name;
    for (const annotation& given : annotations) {
      if (given.role == annotation_role::member) draft.fail(type_fault::unlisted_subject, {type});
      if (given.as_numbers) draft.fail(type_fault::idle_annotation, {type});
      if (given.role != annotation_role::type) continue;
      layers.add(&given);
      if (!given.name.empty()) name = given.name;
    }
    layers.append(outer.data(), outer.size());
    const node_id id = add(*this, layers);
    if (name.empty()) return id;
    // A node that already has a name belongs to another type, which must not be renamed.
    if (!draft.nodes[resolve(draft, id)].name.empty()) draft.fail(type_fault::idle_annotation, {type});
    draft.nodes[id].name = name;
    return id;
  }

  // Makes the checks that need the whole shape, and sets its root. `wraps` puts the root in {"value":...}.
  constexpr void finish(node_id root, std::string_view name, bool wraps) {
    if (!draft.problem.cause.empty()) return;
    // Inner variants come first in the list, so they have their tags when an outer one is examined.
    for (const index_range alternatives : variants_) tag_alternatives(draft, alternatives);
    if (has_required_elements_) refuse_endless_types(draft);
    draft.root = resolve(draft, root);
    const std::string_view own_name = draft.nodes[draft.root].name;
    if (wraps) draft.root = draft.add_object_of_one("value", root);
    draft.nodes[draft.root].name = own_name.empty() ? name : own_name;
  }

 private:
  struct known_type {
    const char* key = nullptr;
    node_id node = none;
  };

  // This stands before its callers, or Clang would find it undefined in a constant expression.
  static constexpr void relabel(auto& node_or_edge, const annotation& given) {
    if (!given.name.empty()) node_or_edge.name = given.name;
    if (!given.description.empty()) node_or_edge.description = given.description;
  }

  // Applies the names and descriptions in a type's annotations to its node and edges. Returns, for each part,
  // the annotations that constrain it.
  constexpr table<annotation_layers> apply_annotations(const described_type& type, shape_node& node) {
    const std::uint32_t count = node.edges.size;
    const part_row* const parts = type.parts.data();
    table<annotation_layers> constraints(count);
    std::uint32_t part = 0;  // annotations mostly come in order, so each search starts at the last match
    for (const slice<annotation>& list : type.annotations) {
      for (const annotation *given = list.data(), *const last = given + list.size(); given != last; ++given) {
        if (given->role == annotation_role::type && &list == &type.annotations.back()) {
          if (given->as_numbers && type.kind == node_kind::object)
            draft.fail(type_fault::idle_annotation, {type.name});
          relabel(node, *given);
        } else if (given->role == annotation_role::member) {
          std::uint32_t tried = 0;
          for (; tried != count && !same_key(parts[part].subject, given->subject); ++tried)
            part = (part + 1) % count;
          if (tried == count) {
            draft.fail(type_fault::unlisted_subject, {type.name});
            continue;
          }
          relabel(draft.edges[node.edges.first + part], *given);
          if (given->constrains) constraints[part].add(given);
        }
      }
    }
    return constraints;
  }

  // Adds a described type when it is first met.
  constexpr node_id define(const described_type& type) {
    const auto count = static_cast<std::uint32_t>(type.parts.size());
    const part_row* const parts = type.parts.data();
    shape_node node{.kind = type.kind, .edges = draft.add_edges(count), .name = type.name};
    if (count == 0 && type.kind != node_kind::object) draft.fail(type_fault::no_enumerators, {type.name});
    const table<annotation_layers> constraints = apply_annotations(type, node);

    // The node is known before its members are added, so that they can refer back to it.
    const node_id id = draft.nodes.add(node);
    remember(type.key, id);
    const type_place outer = std::exchange(place, {type.name});
    table<const char*> subjects(count);
    for (std::uint32_t i = 0; i != count; ++i) {
      place.member = view_of(parts[i].name);
      const node_id target = type.kind == node_kind::object ? parts[i].add(*this, constraints[i]) : none;
      shape_edge& edge = draft.edges[node.edges.first + i];
      edge.target = target;
      if (edge.name.empty()) edge.name = place.member;
      // A number means nothing to a model, so the enumerator's name describes it if nothing else does.
      if (type.kind == node_kind::constants)
        edge = {type.values[i], edge.description.empty() ? edge.name : edge.description};
      subjects[i] = parts[i].subject;
    }
    place = outer;
    draft.members.add({node.edges, std::move(subjects)});
    if (const std::uint32_t repeat = draft.find_repeated_name(node.edges); repeat != none) {
      draft.fail(type_fault::repeated_name, {type.name, draft.edges[repeat].name});
    }
    return id;
  }

  table<known_type> known_;
  table<index_range> variants_;
  node_id null_ = none;
  bool has_required_elements_ = false;
};

}  // namespace strictly::detail
