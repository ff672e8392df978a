#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include <strictly/detail/core/make_default.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/reflect/describe.hpp>
#include <strictly/travels_as.hpp>

namespace boost::json {
class value;
}

namespace strictly::detail {

// How a C++ type "travels", that is, what JSON stands for it, and which node it becomes in a shape.
enum class wire_kind : std::uint8_t {
  unsupported,
  null,         // std::monostate, std::nullptr_t
  boolean,      //
  integer,      //
  floating,     //
  string,       // a `string`, or a `string_enum` where run-time choices limit it
  enumeration,  // a `string_enum`, or `constants` if `as_numbers`; edge i is `enumerator_values<T>[i]`
  nullable,     // optional and owning pointers: a `choice` of the element and null
  sequence,     // an `array` of `element_of<T>`
  fixed_array,  // the same, of one size
  set,          // the same, `unique`
  map,          // an `array` of objects {"key":K,"value":V}
  keyed_map,    // a map whose keys can be listed: an `object`; edge i is `key_values<K>[i]`, null if absent
  tuple,        // an `object`; edge i is `std::get<i>`
  variant,      // a `choice`; edge i is alternative i, inside an object {"NAME":...} if the edge has a name
  object,       // an `object`; edge i is `members_of<T>` number i
  converted,    // as `travels_as<T>::type`
  any,          // boost::json::value
};

// Containers and pointers are known by their members, so that no user pays for headers that they do not use.
template <class T>
concept container = requires(T& values) {
  typename T::value_type;
  values.begin();
  values.end();
  values.clear();
};

template <class T>
concept owning_pointer = requires(T& pointer, typename T::element_type* element) {
  pointer.reset(element);
  *pointer;
};

// The reader makes elements with `new`, so only a default deleter may release them. Such a deleter is
// recognised by converting to its form for const elements.
template <class Deleter>
inline constexpr bool is_default_delete = false;
template <template <class> class Deleter, class T>
inline constexpr bool is_default_delete<Deleter<T>> = std::is_convertible_v<Deleter<T>, Deleter<const T>>;

template <class T>
concept has_own_deleter =
    requires { typename T::deleter_type; } && !is_default_delete<typename T::deleter_type>;

template <class T>
concept has_unique_keys = requires(T& values, typename T::value_type&& value) {
  typename T::key_type;
  values.insert(std::move(value)).second;
};

template <class T>
concept character = std::is_same_v<T, char> || std::is_same_v<T, wchar_t> || std::is_same_v<T, char8_t> ||
                    std::is_same_v<T, char16_t> || std::is_same_v<T, char32_t>;

template <class T>
concept converted = requires { typename travels_as<T>::type; };

template <class T>
concept has_listed_values = std::is_same_v<T, bool> || (std::is_enum_v<T> && !converted<T>);

template <class T>
consteval wire_kind container_kind() {
  if constexpr (requires { typename T::mapped_type; }) {
    // As an object with one member for each possible key, the map cannot repeat a key under a mask.
    const bool keyed = has_unique_keys<T> && has_listed_values<typename T::key_type>;
    return keyed ? wire_kind::keyed_map : wire_kind::map;
  } else if constexpr (requires { typename T::key_type; }) {
    return has_unique_keys<T> ? wire_kind::set : wire_kind::sequence;
  } else if constexpr (character<typename T::value_type> || !requires(T& values) { values.front(); }) {
    return wire_kind::unsupported;
  } else {
    return wire_kind::sequence;
  }
}

template <class T>
consteval wire_kind structural_kind() {
  if constexpr (std::is_const_v<T> || std::is_volatile_v<T> || character<T>) {
    return wire_kind::unsupported;
  } else if constexpr (std::is_same_v<T, bool>) {
    return wire_kind::boolean;
  } else if constexpr (std::is_integral_v<T>) {
    return sizeof(T) <= sizeof(std::uint64_t) ? wire_kind::integer : wire_kind::unsupported;
  } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
    return wire_kind::floating;
  } else if constexpr (std::is_same_v<T, std::monostate> || std::is_null_pointer_v<T>) {
    return wire_kind::null;
  } else if constexpr (std::is_same_v<T, boost::json::value>) {
    return wire_kind::any;
  } else if constexpr (container<T>) {
    return container_kind<T>();
  } else {
    return owning_pointer<T> && !has_own_deleter<T> ? wire_kind::nullable : wire_kind::unsupported;
  }
}

// The kind of a type, going only by what the language and libraries say of it. This must not ask whether the
// type is described. An annotation needs the kind of members whose types are described further down in the
// file, and the compiler would remember the early answer "no".
template <class T>
inline constexpr wire_kind builtin_kind = structural_kind<T>();
template <>
inline constexpr wire_kind builtin_kind<std::string> = wire_kind::string;
template <class T>
inline constexpr wire_kind builtin_kind<std::optional<T>> = wire_kind::nullable;
template <class T, std::size_t N>
inline constexpr wire_kind builtin_kind<std::array<T, N>> = wire_kind::fixed_array;
template <class First, class Second>
inline constexpr wire_kind builtin_kind<std::pair<First, Second>> = wire_kind::tuple;
template <class... T>
inline constexpr wire_kind builtin_kind<std::tuple<T...>> = wire_kind::tuple;
template <class... T>
inline constexpr wire_kind builtin_kind<std::variant<T...>> = wire_kind::variant;

template <class T>
consteval wire_kind classify() {
  if constexpr (converted<T>) {
    return wire_kind::converted;
  } else if constexpr (described_class<T>) {
    return wire_kind::object;
  } else if constexpr (described_enum<T>) {
    return wire_kind::enumeration;
  } else {
    return builtin_kind<T>;
  }
}

template <class T>
inline constexpr wire_kind wire_kind_of = classify<T>();

template <class T>
struct element {
  using type = typename T::value_type;
};

template <class T>
  requires requires { typename T::element_type; }
struct element<T> {
  using type = std::remove_const_t<typename T::element_type>;
};

// What a nullable, a sequence, an array or a set holds.
template <class T>
using element_of = typename element<T>::type;

// How many elements a sequence can ever hold, where its type says so.
template <class T>
consteval std::uint32_t capacity_of() {
  if constexpr (!requires { T::max_size(); }) {
    return unbounded;
  } else if constexpr (requires { T::static_capacity; }) {
    return static_cast<std::uint32_t>(T::static_capacity);  // Boost's `max_size` is not constexpr
  } else {
    return T::max_size() < unbounded ? static_cast<std::uint32_t>(T::max_size()) : unbounded;
  }
}

// Gives a nullable a value-initialised element.
template <class T>
element_of<T>& make_element(T& holder) {
  if constexpr (requires { typename T::element_type; }) {
    auto* const made = new element_of<T>(make_default<element_of<T>>());
    holder.reset(made);
    return *made;
  } else if constexpr (requires { holder.emplace(); }) {
    return holder.emplace();
  } else {
    return holder.emplace(make_default<element_of<T>>());
  }
}

template <class Enum, class Descriptors = own_members<Enum>>
inline constexpr std::array<Enum, 0> enumerator_values{};
template <class Enum, class... Descriptors>
inline constexpr std::array<Enum, sizeof...(Descriptors)>
    enumerator_values<Enum, mp11::mp_list<Descriptors...>>{Descriptors::value...};

// The keys of a `keyed_map`.
template <class Key>
inline constexpr auto key_values = enumerator_values<Key>;
template <>
inline constexpr std::array<bool, 2> key_values<bool>{false, true};

template <class T>
consteval bool needs_wrapper() {
  constexpr wire_kind kind = wire_kind_of<T>;
  if constexpr (kind == wire_kind::converted) {
    return needs_wrapper<typename travels_as<T>::type>();
  } else {
    return kind != wire_kind::object && kind != wire_kind::tuple && kind != wire_kind::keyed_map;
  }
}

// Strict mode wants an object at the root, so any other `T` travels there as {"value":T}.
template <class T>
inline constexpr bool is_wrapped = needs_wrapper<T>();

}  // namespace strictly::detail
