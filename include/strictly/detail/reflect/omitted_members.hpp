#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <strictly/detail/reflect/describe.hpp>

// Finds out whether the macro that describes a struct leaves something out. An aggregate takes one
// initializer for each base and member, so if it takes more than the macro lists, the list is incomplete.
// There is no such test for other classes.

namespace strictly::detail {

struct any_initializer {
  template <class T>
  operator T() const;
};

template <class Derived>
struct empty_base_initializer {
  template <class T>
    requires(std::is_empty_v<T> && std::is_base_of_v<T, Derived>)
  operator T() const;
};

template <std::size_t>
using initializer_at = any_initializer;

template <class T, std::size_t... I>
consteval bool takes_initializers(std::index_sequence<I...>) {
  return requires { T{initializer_at<I>{}...}; };
}

template <class T>
consteval bool omits_members() {
  constexpr std::size_t bases = mp11::mp_size<typename listing<T>::bases>::value;
  constexpr std::size_t listed_count = bases + mp11::mp_size<own_members<T>>::value;
  if constexpr (!std::is_aggregate_v<T>) {
    return false;
  } else if constexpr (!takes_initializers<T>(std::make_index_sequence<listed_count + 1>{})) {
    return false;
  } else if constexpr (bases == 0 && requires { T{empty_base_initializer<T>{}}; }) {
    // An empty base, such as a mix-in of operators, holds no data, so it may be left out.
    return takes_initializers<T>(std::make_index_sequence<listed_count + 2>{});
  } else {
    return true;
  }
}

}  // namespace strictly::detail
