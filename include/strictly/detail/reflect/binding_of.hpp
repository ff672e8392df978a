#pragma once

// The `binding` of each kind of type in wire.hpp: the table of functions through which the reader fills it.

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <strictly/detail/core/make_default.hpp>
#include <strictly/detail/reflect/add_type.hpp>
#include <strictly/detail/reflect/wire.hpp>
#include <strictly/detail/shape/binding.hpp>

namespace strictly::detail {

template <class T>
consteval binding make_binding();

consteval binding identified(binding table, const char* identity) {
  table.identity = identity;
  return table;
}

template <class T>
inline constexpr binding binding_of = identified(make_binding<T>(), &type_key<T>);

// The binding of a null, after it has emptied its optional or pointer. Nothing more is stored.
inline constexpr binding no_value{};

template <class T>
destination destination_of(T& object) {
  return {std::addressof(object), &binding_of<T>};
}

template <class T>
T& object_at(void* object) {
  return *static_cast<T*>(object);
}

template <class T>
number_fault assign_scalar(void* object, const arrival& value) {
  T& target = object_at<T>(object);
  if constexpr (std::is_same_v<T, bool>) {
    target = value.text == "true";
  } else if constexpr (std::is_enum_v<T>) {
    target = enumerator_values<T>[value.listed];
  } else if constexpr (std::is_arithmetic_v<T>) {
    return read_number(*value.rule, value.text, target);
  } else if (value.text.size() > target.capacity()) {
    target = T{value.text};  // `assign` would round the capacity up
  } else {
    target.assign(value.text);
  }
  return number_fault::none;
}

inline void grow_string(void* object, std::string_view text) {
  auto& target = object_at<std::string>(object);
  target.append(text.substr(target.size()));
}

// A default member initialiser may have put elements into the container.
template <class T>
number_fault clear_container(void* object, const arrival& /*bracket*/) {
  object_at<T>(object).clear();
  return number_fault::none;
}

struct member_place {
  std::ptrdiff_t offset;
  const binding* type;

  member_place(const void* whole, const void* member, const binding* bound)
      : offset(static_cast<const char*>(member) - static_cast<const char*>(whole)), type(bound) {}

  [[nodiscard]] destination in(destination whole) const {
    return {static_cast<char*>(whole.object) + offset, type};
  }
};

// A member pointer does not give its offset at compile time, so offsets are measured on the first object.
template <class T, class Members = members_of<T>>
struct struct_parts;

template <class T, class... Members>
struct struct_parts<T, mp11::mp_list<Members...>> {
  static destination find(destination whole, [[maybe_unused]] std::uint32_t place, std::string_view /*key*/) {
    if constexpr (sizeof...(Members) == 0) {
      return whole;
    } else {
      static const member_place places[] = {{whole.object,
                                             std::addressof(static_cast<T*>(whole.object)->*Members::pointer),
                                             &binding_of<member_type<Members>>}...};
      return places[place].in(whole);
    }
  }
};

template <std::size_t I, class Variant>
destination engage_alternative(Variant& whole) {
  if constexpr (requires { whole.template emplace<I>(); }) {
    return destination_of(whole.template emplace<I>());
  } else {
    return destination_of(whole.template emplace<I>(make_default<std::variant_alternative_t<I, Variant>>()));
  }
}

// What is read before it goes into a set or a map. A map's `value_type` will not do, since its key is const.
template <class T>
struct entry {
  using type = typename T::value_type;
};

template <class T>
  requires requires { typename T::mapped_type; }
struct entry<T> {
  using type = std::pair<typename T::key_type, typename T::mapped_type>;
};

// Reads a value into a temporary `Staged`, and then hands it to `Commit`, which returns false for `Fault`.
template <class T, class Staged, bool (*Commit)(T&, Staged&), parse_errc Fault>
struct staged_binding {
  static bool commit(void* target, void* staged) {
    return Commit(object_at<T>(target), object_at<Staged>(staged));
  }

  static destination make() { return destination_of(*new Staged(make_default<Staged>())); }
  static void destroy(void* staged) { delete static_cast<Staged*>(staged); }

  static constexpr staging stage{&make, &commit, &destroy, Fault};
  static constexpr binding table{.size = sizeof(T), .stage = &stage};
};

template <class T, class Entry>
bool insert_entry(T& values, Entry& added) {
  if constexpr (has_unique_keys<T>) {
    return values.insert(std::move(added)).second;
  } else {
    values.insert(values.end(), std::move(added));
    return true;
  }
}

template <class T, class Elements>
bool assign_elements(T& values, Elements& elements) {
  values.assign(std::make_move_iterator(elements.begin()), std::make_move_iterator(elements.end()));
  return true;
}

template <class T, class Wire>
bool convert(T& target, Wire& wire) {
  auto made = travels_as<T>::from_wire(std::move(wire));
  if constexpr (std::is_same_v<decltype(made), std::optional<T>>) {
    if (!made) return false;
    target = std::move(*made);
  } else {
    target = std::move(made);
  }
  return true;
}

// A `keyed_map` gets an entry only when the value turns out not to be null. Until then the key must be
// remembered, so each key has a binding of its own, and the binding's index in `tables` gives the key.
template <class T>
struct listed_key_binding {
  static destination engage(destination map, std::uint32_t place, std::string_view /*key*/) {
    if (place != 0) return {map.object, &no_value};
    using mapped = typename T::mapped_type;
    const auto key = keys[static_cast<std::size_t>(map.type - tables.data())];
    if constexpr (requires { mapped(); }) {
      return destination_of(object_at<T>(map.object)[key]);
    } else {
      return destination_of(object_at<T>(map.object).emplace(key, make_default<mapped>()).first->second);
    }
  }

  static constexpr auto keys = key_values<typename T::key_type>;
  static constexpr std::array<binding, keys.size()> tables = [] {
    std::array<binding, keys.size()> made{};
    made.fill({.size = sizeof(T), .part = &engage});
    return made;
  }();
};

template <class T>
concept grows_at_back = requires(T& values) { std::addressof(values.emplace_back()); };

template <class T>
destination part_of(destination whole, [[maybe_unused]] std::uint32_t place, std::string_view /*key*/) {
  constexpr wire_kind kind = wire_kind_of<T>;
  [[maybe_unused]] T& object = object_at<T>(whole.object);
  if constexpr (kind == wire_kind::nullable) {
    if (place == 0) return destination_of(make_element(object));
    object.reset();
    return {whole.object, &no_value};
  } else if constexpr (std::is_same_v<T, std::tuple<>>) {
    return whole;
  } else if constexpr (kind == wire_kind::tuple) {
    return mp11::mp_with_index<mp11::mp_size<T>>(place,
                                                 [&](auto i) { return destination_of(std::get<i>(object)); });
  } else if constexpr (kind == wire_kind::variant) {
    return mp11::mp_with_index<mp11::mp_size<T>>(place,
                                                 [&](auto i) { return engage_alternative<i>(object); });
  } else if constexpr (kind == wire_kind::fixed_array) {
    return destination_of(object.data()[place]);
  } else if constexpr (kind == wire_kind::keyed_map) {
    return {whole.object, &listed_key_binding<T>::tables[place]};
  } else if constexpr (grows_at_back<T>) {
    // Most arrays are short, and this saves them from growing twice.
    if constexpr (requires {
                    object.capacity();
                    object.reserve(1);
                  } && sizeof(element_of<T>) <= 128 && capacity_of<T>() == unbounded) {
      if (place == 0) object.reserve(4);
    }
    if constexpr (requires { element_of<T>(); }) {
      return destination_of(object.emplace_back());
    } else {
      return destination_of(object.emplace_back(make_default<element_of<T>>()));
    }
  } else {
    using staged = typename entry<T>::type;
    return {whole.object, &staged_binding<T, staged, &insert_entry<T, staged>, parse_errc::duplicate>::table};
  }
}

// This is defined in json_binding.hpp, so that only its users compile Boost.JSON's headers.
template <class Value>
struct json_binding;

template <class T>
consteval binding make_binding() {
  constexpr wire_kind kind = wire_kind_of<T>;
  if constexpr (kind == wire_kind::unsupported || kind == wire_kind::null) {
    return {.size = sizeof(T)};
  } else if constexpr (kind == wire_kind::string) {
    return {.size = sizeof(T), .assign = &assign_scalar<T>, .grow = &grow_string};
  } else if constexpr (kind == wire_kind::converted) {
    using wire = typename travels_as<T>::type;
    return staged_binding<T, wire, &convert<T, wire>, parse_errc::bad_conversion>::table;
  } else if constexpr (std::is_scalar_v<T>) {
    return {.size = sizeof(T), .assign = &assign_scalar<T>};
  } else if constexpr (kind == wire_kind::any) {
    static_assert(
        requires { sizeof(json_binding<T>); },
        "strictly: to read a boost::json::value, include <strictly/typed/json.hpp> first");
    return json_binding<T>::table;
  } else if constexpr (kind == wire_kind::object) {
    return {.size = sizeof(T), .part = &struct_parts<T>::find, .has_fixed_parts = true};
  } else if constexpr (kind == wire_kind::tuple || kind == wire_kind::fixed_array) {
    return {.size = sizeof(T), .part = &part_of<T>, .has_fixed_parts = true};
  } else if constexpr (kind == wire_kind::nullable || kind == wire_kind::variant) {
    return {.size = sizeof(T), .part = &part_of<T>};
  } else if constexpr (requires(T& values) { values.before_begin(); }) {
    using elements = std::vector<element_of<T>>;
    return staged_binding<T, elements, &assign_elements<T, elements>, parse_errc::bad_conversion>::table;
  } else {
    return {.size = sizeof(T), .assign = &clear_container<T>, .part = &part_of<T>};
  }
}

}  // namespace strictly::detail
