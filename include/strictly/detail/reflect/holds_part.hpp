#pragma once

#include <algorithm>
#include <cstddef>

#include <iterator>
#include <memory>
#include <tuple>
#include <type_traits>
#include <variant>

#include <strictly/detail/reflect/wire.hpp>
#include <strictly/detail/shape/binding.hpp>

namespace strictly::detail {

template <class T>
bool holds_part(const T& whole, const void* part);

// The newest elements are the likeliest to be asked about, so they come first.
template <class Elements>
bool some_element_holds(const Elements& elements, const void* part) {
  const auto holds = [&](const auto& element) {
    if constexpr (requires { typename Elements::mapped_type; }) {
      return holds_part(element.first, part) || holds_part(element.second, part);
    } else {
      return holds_part<typename Elements::value_type>(element, part);
    }
  };
  if constexpr (requires { elements.data(); }) {
    if (lies_within(part, elements.data(), elements.size() * sizeof *elements.data())) return true;
  }
  if constexpr (requires { elements.rbegin(); }) {
    return std::any_of(elements.rbegin(), elements.rend(), holds);
  } else {
    return std::any_of(elements.begin(), elements.end(), holds);
  }
}

// Whether `part` is the address of `whole`, or of anything that it owns.
template <class T>
bool holds_part(const T& whole, const void* part) {
  constexpr wire_kind kind = wire_kind_of<T>;
  bool found = lies_within(part, std::addressof(whole), sizeof whole);
  [[maybe_unused]] const auto look_in = [&](const auto&... parts) {
    found = (found || ... || holds_part(parts, part));
  };
  if constexpr (kind == wire_kind::object) {
    mp11::mp_for_each<members_of<T>>([&](auto member) { look_in(whole.*member.pointer); });
  } else if constexpr (kind == wire_kind::tuple) {
    std::apply(look_in, whole);
  } else if constexpr (kind == wire_kind::variant) {
    std::visit(look_in, whole);
  } else if constexpr (kind == wire_kind::nullable) {
    if (whole) look_in(*whole);
  } else if constexpr (kind == wire_kind::any) {
    if (const auto* elements = whole.if_array()) found = found || some_element_holds(*elements, part);
    if (const auto* members = whole.if_object()) {
      for (const auto& member : *members) look_in(member.value());
    }
  } else if constexpr (kind != wire_kind::string && kind != wire_kind::converted &&
                       requires { whole.begin(); }) {
    found = found || some_element_holds(whole, part);
  }
  return found;
}

}  // namespace strictly::detail
