#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <strictly/annotate.hpp>
#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/reflect/omitted_members.hpp>
#include <strictly/detail/reflect/shape_builder.hpp>
#include <strictly/detail/reflect/type_name.hpp>
#include <strictly/detail/reflect/wire.hpp>

// The templates that ask a type what it is and hand the answers to a `shape_builder`.

namespace strictly::detail {

// Adds the nodes of `T` under the given annotations, and returns the topmost.
template <class T>
constexpr node_id add_type(shape_builder& builder, const annotation_layers& layers);

// Its address identifies a type in code that is not a template.
template <class T>
inline constexpr char type_key = 0;

// The advice that best fits a type that cannot travel.
template <class T>
consteval std::string_view fault_of_unsupported() {
  if constexpr (std::is_const_v<T> || std::is_volatile_v<T>) {
    return type_fault::read_only;
  } else if constexpr (character<std::remove_cv_t<std::remove_pointer_t<std::decay_t<T>>>> ||
                       requires { requires character<typename T::value_type>; }) {
    return type_fault::text_type;
  } else if constexpr (std::is_array_v<T>) {
    return type_fault::c_array;
  } else if constexpr (std::is_pointer_v<T> || requires { typename T::deleter_type; }) {
    return type_fault::raw_pointer;
  } else if constexpr (std::is_enum_v<T>) {
    return type_fault::undescribed_enum;
  } else if constexpr (requires { typename T::period; }) {
    return type_fault::chrono_type;
  } else {
    const bool is_users = std::is_class_v<T> && !spelling_of<T>().starts_with("std::");
    return is_users ? type_fault::undescribed_class : type_fault::unsupported;
  }
}

template <class T>
constexpr slice<annotation> annotation_span() {
  if constexpr (is_annotated<T>) {
    return {annotations_of<T>.entries, annotations_of<T>.size};
  } else {
    return {};
  }
}

constexpr bool has_option(slice<annotation> annotations, bool annotation::* option) {
  for (const annotation& given : annotations) {
    if (given.*option) return true;
  }
  return false;
}

// Checks that the description of `Class`, which is `T` or one of its bases, covers all its members.
template <class T, class Class>
constexpr void check_class(shape_builder& builder) {
  if constexpr (!described_class<Class>) {
    if (!std::is_empty_v<Class>) builder.draft.fail(type_fault::undescribed_class, {name_of<Class>()});
  } else if constexpr (!std::is_convertible_v<T*, Class*>) {
    builder.draft.fail(type_fault::bad_base, {name_of<T>(), name_of<Class>()});
  } else if constexpr (omits_members<Class>()) {
    if (!has_option(annotation_span<Class>(), &annotation::omits_members)) {
      builder.draft.fail(type_fault::omitted_member, {name_of<Class>()});
    }
  }
}

// Here and below, a list of parts ends with an empty row, because an array cannot be of size zero.
template <class T, class... Classes, class... Members>
constexpr node_id add_class(shape_builder& builder, const annotation_layers& layers,
                            mp11::mp_list<Classes...> /*lineage*/, mp11::mp_list<Members...> /*members*/) {
  const part_row parts[] = {
      {Members::name, &subject_key<Members::pointer>, &add_type<member_type<Members>>}..., {}};
  const slice<annotation> annotations[] = {annotation_span<Classes>()...};
  const node_id id = builder.add_described(
      {node_kind::object, &type_key<T>, name_of<T>(), {parts, sizeof...(Members)}, annotations}, layers);
  // This comes after the members, because a C array among them would be mistaken for omitted members.
  (check_class<T, Classes>(builder), ...);
  return id;
}

template <auto Enumerator>
struct enumerator_value_writer {
  static constexpr void write(text_sink& out) {
    append_decimal(out, to_decimal(+static_cast<std::underlying_type_t<decltype(Enumerator)>>(Enumerator)));
  }
};

template <class T, class... Enumerators>
constexpr node_id add_enum(shape_builder& builder, const annotation_layers& layers,
                           mp11::mp_list<Enumerators...> /*listed*/) {
  const part_row parts[] = {{Enumerators::name, &subject_key<Enumerators::value>}..., {}};
  const slice<annotation> annotations[] = {annotation_span<T>()};
  described_type type{
      node_kind::string_enum, &type_key<T>, name_of<T>(), {parts, sizeof...(Enumerators)}, annotations};
  if constexpr (has_option(annotation_span<T>(), &annotation::as_numbers)) {
    const std::string_view values[] = {static_text<enumerator_value_writer<Enumerators::value>>..., {}};
    type.kind = node_kind::constants;
    type.values = values;
    return builder.add_described(type, layers);
  } else {
    return builder.add_described(type, layers);
  }
}

// The name of element `I` of a pair or a tuple, or of alternative `I` of a variant.
template <class T, std::size_t I>
consteval const char* part_name() {
  if constexpr (wire_kind_of<T> == wire_kind::variant) {
    return numbered_name<"option-", I + 1>.data();
  } else if constexpr (requires { typename T::first_type; }) {
    return I == 0 ? "first" : "second";
  } else {
    return numbered_name<"", I>.data();
  }
}

template <class T, std::size_t... I>
constexpr node_id add_parts(shape_builder& builder, const annotation_layers& layers,
                            std::index_sequence<I...> /*indices*/) {
  const part_row parts[] = {{.name = part_name<T, I>(), .add = &add_type<mp11::mp_at_c<T, I>>}..., {}};
  const node_kind kind = wire_kind_of<T> == wire_kind::variant ? node_kind::choice : node_kind::object;
  return builder.add_parts(kind, {parts, sizeof...(I)}, layers);
}

// A mask would take two names of one value for two distinct elements or keys. Values mostly ascend, and one
// that is the greatest so far needs no search.
template <class T>
constexpr void refuse_aliases(shape_builder& builder) {
  if constexpr (wire_kind_of<T> == wire_kind::enumeration) {
    const T* const values = enumerator_values<T>.data();
    for (std::size_t i = 1, greatest = 0; i < enumerator_values<T>.size(); ++i) {
      if (values[i] > values[greatest]) greatest = i;
      for (std::size_t j = 0; greatest != i && j != i; ++j) {
        if (values[j] == values[i]) return builder.draft.fail(type_fault::aliased_enumerators, builder.place);
      }
    }
  }
}

template <class T>
constexpr node_id add_converted(shape_builder& builder, const annotation_layers& layers) {
  using wire = typename travels_as<T>::type;
  if constexpr (requires { travels_as<T>::constraints; }) {
    static_assert(std::is_same_v<decltype(travels_as<T>::constraints), const options<wire>>,
                  "strictly: the constraints of travels_as must be a strictly::options<type>");
    return add_type<wire>(builder, on_top_of(wire_annotations_of<T>.entries[0], layers));
  }
  return add_type<wire>(builder, layers);
}

template <class T>
constexpr node_id add_new_type(shape_builder& builder, [[maybe_unused]] const annotation_layers& layers) {
  constexpr wire_kind kind = wire_kind_of<T>;
  if constexpr (kind == wire_kind::null) {
    return builder.add_simple(node_kind::null, layers);
  } else if constexpr (kind == wire_kind::boolean) {
    return builder.add_simple(node_kind::boolean, layers);
  } else if constexpr (kind == wire_kind::any) {
    return builder.add_simple(node_kind::any, layers);
  } else if constexpr (kind == wire_kind::integer || kind == wire_kind::floating) {
    return builder.add_number(storage_of<T>, layers);
  } else if constexpr (kind == wire_kind::string) {
    return builder.add_string(layers);
  } else if constexpr (kind == wire_kind::enumeration) {
    return add_enum<T>(builder, layers, own_members<T>{});
  } else if constexpr (kind == wire_kind::object) {
    return add_class<T>(builder, layers, typename lineage<T>::type{}, members_of<T>{});
  } else if constexpr (kind == wire_kind::nullable) {
    return builder.add_nullable(add_type<element_of<T>>(builder, layers));
  } else if constexpr (kind == wire_kind::sequence) {
    const node_id element = add_type<element_of<T>>(builder, items_in(layers));
    return builder.add_array({.is_unordered = requires {
                                typename T::key_type;
                              }, .target = element, .max_count = capacity_of<T>()}, layers);
  } else if constexpr (kind == wire_kind::fixed_array) {
    constexpr auto size = static_cast<std::uint32_t>(std::tuple_size_v<T>);
    const node_id element = add_type<element_of<T>>(builder, items_in(layers));
    return builder.add_array({.target = element, .min_count = size, .max_count = size}, layers);
  } else if constexpr (kind == wire_kind::set) {
    refuse_aliases<element_of<T>>(builder);
    const node_id element = add_type<element_of<T>>(builder, items_in(layers));
    return builder.add_array({.unique = true, .is_unordered = true, .target = element}, layers, element);
  } else if constexpr (kind == wire_kind::map) {
    return builder.add_map(&add_type<typename T::key_type>, &add_type<typename T::mapped_type>,
                           has_unique_keys<T>, layers);
  } else if constexpr (kind == wire_kind::keyed_map) {
    refuse_aliases<typename T::key_type>(builder);
    return builder.add_keyed_map(&add_type<typename T::key_type>, &add_type<typename T::mapped_type>, layers);
  } else if constexpr (kind == wire_kind::tuple || kind == wire_kind::variant) {
    return add_parts<T>(builder, layers, std::make_index_sequence<mp11::mp_size<T>::value>{});
  } else if constexpr (kind == wire_kind::converted) {
    return add_converted<T>(builder, layers);
  } else {
    return builder.fail(fault_of_unsupported<T>());
  }
}

template <class T>
constexpr node_id add_type(shape_builder& builder, const annotation_layers& layers) {
  // All uses of a type without annotations share one node.
  node_id id = layers.empty() ? builder.find(&type_key<T>) : none;
  if (id != none) return id;
  constexpr wire_kind kind = wire_kind_of<T>;
  if constexpr (kind != wire_kind::object && kind != wire_kind::enumeration && is_annotated<T>) {
    id = builder.add_annotated(&add_new_type<T>, name_of<T>(), annotation_span<T>(), layers);
  } else {
    id = add_new_type<T>(builder, layers);
  }
  if (layers.empty()) builder.remember(&type_key<T>, id);
  return id;
}

template <class T>
constexpr shape_draft draft_of() {
  shape_builder builder;
  builder.place = {name_of<T>()};
  builder.finish(add_type<T>(builder, {}), name_of<T>(), is_wrapped<T>);
  return std::move(builder.draft);
}

}  // namespace strictly::detail
