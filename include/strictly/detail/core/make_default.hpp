#pragma once

#include <cstddef>
#include <utility>
#include <variant>

namespace strictly::detail {

// A value-initialised `T`. Asked about a nested class with member initialisers inside its enclosing class,
// the standard traits say that it has no default constructor, and remember that. From then on an optional, a
// pair or a variant refuses to make one, but takes one that is made here.
template <class T>
T make_default() {
  if constexpr (requires { T(); }) {
    return T();
  } else if constexpr (requires { std::variant_size<T>::value; }) {
    return T(std::in_place_index<0>, make_default<std::variant_alternative_t<0, T>>());
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return T{make_default<std::tuple_element_t<I, T>>()...};
    }(std::make_index_sequence<std::tuple_size_v<T>>{});
  } else {
    static_assert(sizeof(T) == 0, "strictly: a type that is parsed needs a default constructor");
  }
}

}  // namespace strictly::detail
