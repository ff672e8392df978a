#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include <strictly/annotate.hpp>
#include <strictly/detail/reflect/annotation_layers.hpp>
#include <strictly/detail/reflect/possible_values.hpp>
#include <strictly/detail/reflect/shape_draft.hpp>
#include <strictly/detail/reflect/variant_tags.hpp>

namespace strictly::detail {

class shape_builder;

using add_function = node_id (*)(shape_builder&, layer_range);

// A member, an enumerator, an alternative or an element of a tuple.
struct part_row {
  const char* name = nullptr;
  const char* subject = nullptr;
  add_function add = nullptr;
};

// At a third of what std::string_view's own count costs in constant evaluation.
constexpr std::string_view view_of(const char* text) {
  std::size_t size = 0;
  while (text[size] != '\0') ++size;
  return {text, size};
}

struct described_type {
  node_kind kind = node_kind::object;
  const char* key = nullptr;
  std::string_view name{};
  std::span<const part_row> parts;
  std::span<const std::span<const annotation>> annotations;  // of its bases, then its own
  const std::string_view* values = nullptr;                  // of `constants`: the JSON text of each part
};

// All that making a shape takes beyond asking a type what it is. It is no template, so it costs a build the
// same for one type as for a hundred.
class shape_builder {
 public:
  shape_draft draft;
  annotation_layers options;
  type_place place{};  // of the member being added

  // The node that a type without annotations got before, or `none`.
  constexpr node_id find(const char* key) {
    for (const known_type *at = known_.begin(), *const last = known_.end(); at != last; ++at) {
      if (same_key(at->key, key)) return at->node;
    }
    return none;
  }

  constexpr void remember(const char* key, node_id node) { known_.add({key, node}); }

  constexpr node_id fail(type_fault fault) {
    draft.fail(fault, place);
    return draft.nodes.add({.kind = node_kind::boolean});
  }

  constexpr node_id add_simple(node_kind kind, layer_range layers) {
    return draft.nodes.add({.kind = kind, .description = options.description_in(layers)});
  }

  constexpr node_id add_string(layer_range layers) {
    const node_id id = add_simple(node_kind::string, layers);
    string_rule rule;
    draft.fail(options.narrow_by(rule, layers), place);
    if (options.constrain(layers)) {
      draft.nodes[id].rule = draft.strings.add(rule);
      draft.string_places.add(place);
    }
    return id;
  }

  constexpr node_id add_number(number_storage storage, layer_range layers) {
    const node_id id = add_simple(node_kind::number, layers);
    number_rule rule{.integer = is_integer_storage(storage), .storage = storage};
    draft.fail(options.narrow_by(rule, layers), place);
    draft.nodes[id].rule = draft.numbers.add(rule);
    draft.number_places.add(place);
    return id;
  }

  constexpr node_id add_nullable(node_id value) {
    if (admits_null(draft, value)) return fail(type_fault::null_twice);
    if (null_ == none) null_ = add_simple(node_kind::null, {});
    return add_pair(node_kind::choice, {.target = value}, {.target = null_});
  }

  // `counted` is the node whose values must differ, if any must.
  constexpr node_id add_array(shape_node array, layer_range layers, node_id counted = none) {
    array.kind = node_kind::array;
    array.description = options.description_in(layers);
    options.narrow_by(array, layers);
    if (array.min_count > array.max_count ||
        (counted != none && array.min_count > count_values(draft, counted))) {
      return fail(type_fault::unsatisfiable);
    }
    has_required_elements_ = has_required_elements_ || array.min_count != 0;
    return draft.nodes.add(array);
  }

  constexpr node_id add_map(add_function add_key, add_function add_value, bool unique, layer_range layers) {
    const node_id key = add_key(*this, {});
    const node_id value = add_value(*this, options.items_in(layers));
    const node_id entry = add_pair(
        node_kind::object, {.name = "key", .description = unique ? "Unique in this list" : "", .target = key},
        {.name = "value", .target = value});
    return add_array({.target = entry}, layers, unique ? key : none);
  }

  constexpr node_id add_keyed_map(add_function add_key, add_function add_value, layer_range layers) {
    const node_id key = resolve(draft, add_key(*this, {}));
    const node_id value = add_nullable(add_value(*this, options.items_in(layers)));
    const shape_node keys = draft.nodes[key];
    node_id id = none;
    if (keys.kind != node_kind::boolean) {
      const index_range range = draft.add_edges(keys.edges.size);
      for (std::uint32_t i = 0; i != range.size; ++i) {
        draft.edges[range.first + i] = draft.edges[keys.edges.first + i];
        draft.edges[range.first + i].target = value;
      }
      id = draft.nodes.add({.kind = node_kind::object, .edges = range});
    } else {
      id = add_pair(node_kind::object, {.name = "false", .target = value}, {.name = "true", .target = value});
    }
    draft.nodes[id].description = options.description_in(layers);
    return id;
  }

  // A tuple as an `object`, or a variant as a `choice`.
  constexpr node_id add_parts(node_kind kind, std::span<const part_row> parts, layer_range layers) {
    const index_range range = draft.add_edges(static_cast<std::uint32_t>(parts.size()));
    std::uint32_t edge = range.first;
    for (const part_row& part : parts) {
      const node_id target = part.add(*this, {});
      draft.edges[edge++] = {.name = view_of(part.name), .target = target};
    }
    if (kind == node_kind::choice) variants_.add(range);
    return draft.nodes.add({.kind = kind, .edges = range, .description = options.description_in(layers)});
  }

  constexpr node_id add_described(const described_type& type, layer_range layers) {
    node_id id = find(type.key);
    if (id == none) id = define(type);
    // A described class that looks like a container or a pointer is offered their options.
    if (options.constrain(layers)) draft.fail(type_fault::idle_annotation, place);
    const std::string_view description = options.description_in(layers);
    if (description.empty()) return id;
    return draft.nodes.add({.kind = node_kind::reference, .target = id, .description = description});
  }

  // For a type that is not described, such as a variant or one that travels as another.
  constexpr node_id add_annotated(add_function add, std::string_view type,
                                  std::span<const annotation> annotations, layer_range layers) {
    std::string_view name;
    for (const annotation& given : annotations) {
      if (given.role == annotation_role::member) draft.fail(type_fault::unlisted_subject, {type});
      if (given.as_numbers) draft.fail(type_fault::idle_annotation, {type});
      if (given.role != annotation_role::type) continue;
      layers = options.with_layer(layers, given);
      if (!given.name.empty()) name = given.name;
    }
    const node_id id = add(*this, layers);
    if (name.empty()) return id;
    // A node that has a name is another type's too.
    if (!draft.nodes[resolve(draft, id)].name.empty()) draft.fail(type_fault::idle_annotation, {type});
    draft.nodes[id].name = name;
    return id;
  }

  constexpr void finish(node_id root, std::string_view name, bool wraps) {
    if (draft.problem.fault != type_fault::ok) return;
    // Inner variants ended first, so they have their tags when an outer one is looked at.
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

  // The annotations of one part form a chain, with a derived type's first.
  struct chain_link {
    const annotation* given = nullptr;
    std::uint32_t next = 0;
  };

  // Names and describes the edge, and returns what constrains its value.
  constexpr layer_range apply_chain(const table<chain_link>& links, std::uint32_t link, shape_edge& edge) {
    const std::uint32_t first = options.size();
    for (bool is_renamed = false; link != 0; link = links[link].next) {
      const annotation& given = *links[link].given;
      if (!given.name.empty() && !std::exchange(is_renamed, true)) edge.name = given.name;
      if (edge.description.empty()) edge.description = given.description;
      if (given.constrains) options.add(given);
    }
    return options.since(first);
  }

  constexpr node_id define(const described_type& type) {
    const auto count = static_cast<std::uint32_t>(type.parts.size());
    const part_row* const parts = type.parts.data();
    shape_node node{.kind = type.kind, .edges = draft.add_edges(count), .name = type.name};
    if (count == 0 && type.kind != node_kind::object) draft.fail(type_fault::no_enumerators, {type.name});

    table<std::uint32_t> heads(count);
    table<chain_link> links(1);
    std::uint32_t cursor = 0;  // annotations mostly come in order, so each search starts at the last find
    for (const std::span<const annotation>& list : type.annotations) {
      for (const annotation *given = list.data(), *const last = given + list.size(); given != last; ++given) {
        if (given->role == annotation_role::type && &list == &type.annotations.back()) {
          if (given->as_numbers && type.kind == node_kind::object)
            draft.fail(type_fault::idle_annotation, {type.name});
          if (!given->name.empty()) node.name = given->name;
          if (!given->description.empty()) node.description = given->description;
        }
        if (given->role != annotation_role::member) continue;
        std::uint32_t tried = 0;
        for (; tried != count && !same_key(parts[cursor].subject, given->subject); ++tried)
          cursor = (cursor + 1) % count;
        if (tried == count) draft.fail(type_fault::unlisted_subject, {type.name});
        if (tried != count) heads[cursor] = links.add({given, heads[cursor]});
      }
    }

    const node_id id = draft.nodes.add(node);
    remember(type.key, id);
    const type_place outer = std::exchange(place, {type.name});
    table<const char*> subjects(count);
    for (std::uint32_t i = 0; i != count; ++i) {
      place.member = view_of(parts[i].name);
      shape_edge edge{.name = place.member};
      const layer_range layers = heads[i] == 0 ? layer_range{} : apply_chain(links, heads[i], edge);
      if (type.kind == node_kind::object) edge.target = parts[i].add(*this, layers);
      // A number means nothing to a model, so its name describes it if nothing else does.
      if (type.kind == node_kind::constants)
        edge = {type.values[i], edge.description.empty() ? edge.name : edge.description};
      draft.edges[node.edges.first + i] = edge;
      subjects[i] = parts[i].subject;
    }
    place = outer;
    draft.members.add({node.edges, std::move(subjects)});
    if (const std::uint32_t repeat = draft.find_repeated_name(node.edges); repeat != none) {
      draft.fail(type_fault::repeated_name, {type.name, draft.edges[repeat].name});
    }
    return id;
  }

  constexpr node_id add_pair(node_kind kind, const shape_edge& first, const shape_edge& second) {
    const index_range range = draft.add_edges(2);
    draft.edges[range.first] = first;
    draft.edges[range.first + 1] = second;
    return draft.nodes.add({.kind = kind, .edges = range});
  }

  table<known_type> known_;
  table<index_range> variants_;
  node_id null_ = none;
  bool has_required_elements_ = false;
};

}  // namespace strictly::detail
