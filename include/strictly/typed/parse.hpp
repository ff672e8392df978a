#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/detail/reflect/binding_of.hpp>
#include <strictly/detail/reflect/shape_of.hpp>
#include <strictly/engine/parse/expectation.hpp>
#include <strictly/engine/parse/reader.hpp>
#include <strictly/outcome.hpp>
#include <strictly/parse_options.hpp>
#include <strictly/typed/choices.hpp>

namespace strictly {
namespace detail {

template <class T, class Identity>
destination root_destination(T& value) {
  if constexpr (Identity::is_supported) {
    return destination_of(value);
  } else {
    return {};
  }
}

// Keeps a copy of the text in `details`.
STRICTLY_NOINLINE inline std::optional<error> read_whole(const expectation& expected, destination root,
                                                         std::string_view text, parse_options options,
                                                         outcome_details& details) {
  reader filler{expected, root, options};
  filler.read(text, true);
  details.text = std::string{text};
  return filler.failure();
}

template <class T, class Identity>
outcome<T> parse_as(const expectation& expected, std::string_view text, parse_options options) {
  outcome<T> result{std::in_place};
  const destination root = root_destination<T, Identity>(*std::get_if<0>(&result));
  if (auto failure = read_whole(expected, root, text, options, result.details()))
    result.template emplace<3>(std::move(*failure));
  return result;
}

}  // namespace detail

// Reads text that `schema<T>` describes, in any valid spelling, and checks every constraint. Gives a `T` or
// an `error` whose code is a `parse_errc`.
template <class T, class Identity = detail::identity_of<T>>
outcome<T> parse(std::string_view text, parse_options options = {}) {
  return detail::parse_as<T, Identity>(detail::expectation_of<T, Identity>(), text, options);
}

// The same, with some strings limited to lists.
template <class T, class Identity = detail::identity_of<T>>
outcome<T> parse(std::string_view text, const choices<T, Identity>& lists, parse_options options = {}) {
  return detail::parse_as<T, Identity>(detail::expectation_of(lists), text, options);
}

}  // namespace strictly
