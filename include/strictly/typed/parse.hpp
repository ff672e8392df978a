#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <strictly/reflect/shape_of.hpp>
#include <strictly/schema/choices.hpp>
#include <strictly/typed/binding.hpp>
#include <strictly/typed/outcome.hpp>
#include <strictly/typed/parse_error.hpp>
#include <strictly/typed/reader.hpp>

namespace strictly {
namespace detail::typed {

template <class T, class Identity>
const expectation& expectation_of() {
  static const expectation once{std::make_shared<const prepared_shape>(shape_of<T, Identity>), is_wrapped<T>};
  return once;
}

template <class T, class Identity>
expectation expectation_of(const choices<T, Identity>& lists) {
  return {std::make_shared<const prepared_shape>(lists.shape(), lists.owner()), is_wrapped<T>};
}

template <class T, class Identity>
slot root_slot(T& value) {
  static_assert(std::is_default_constructible_v<T>,
                "strictly: a type that is parsed needs a default constructor");
  if constexpr (Identity::is_supported) {
    return slot_of(value);
  } else {
    return {};
  }
}

template <class T, class Identity>
outcome<T> parse_as(const expectation& expected, std::string_view text, parse_options options) {
  T value = T();
  reader filler{expected, root_slot<T, Identity>(value), options};
  if (!filler.read(text, true)) return {*filler.failure(), {std::string{text}}};
  return {std::move(value), {std::string{text}}};
}

}  // namespace detail::typed

// Reads text that `schema<T>` describes, in any valid spelling, and checks every constraint. Gives a `T` or
// an `error` whose code is a `parse_errc`.
template <class T, class Identity = detail::identity_of<T>>
outcome<T> parse(std::string_view text, parse_options options = {}) {
  return detail::typed::parse_as<T, Identity>(detail::typed::expectation_of<T, Identity>(), text, options);
}

// The same, with some strings limited to lists.
template <class T, class Identity = detail::identity_of<T>>
outcome<T> parse(std::string_view text, const choices<T, Identity>& lists, parse_options options = {}) {
  return detail::typed::parse_as<T, Identity>(detail::typed::expectation_of(lists), text, options);
}

}  // namespace strictly
