#pragma once

#include <string_view>
#include <utility>

#include <strictly/detail/reflect/binding_of.hpp>
#include <strictly/engine/parse/reading.hpp>
#include <strictly/outcome.hpp>
#include <strictly/parse_options.hpp>
#include <strictly/typed/choices.hpp>
#include <strictly/typed/grammar_of.hpp>

namespace strictly {
namespace detail {

// A type that is not supported has failed the build already, and gets no second error here.
template <class T, class Identity>
destination root_destination(T& value) {
  if constexpr (Identity::is_supported) {
    return destination_of(value);
  } else {
    return {};
  }
}

template <class T, class Identity>
outcome<T> parse_as(const grammar& rules, bool is_wrapped, std::string_view text, parse_options options) {
  outcome<T> result{std::in_place};
  const destination root = root_destination<T, Identity>(*std::get_if<0>(&result));
  if (auto failure = read_whole(rules, {root, is_wrapped}, text, options))
    result.template emplace<3>(std::move(*failure));
  result.details().text = text;
  return result;
}

}  // namespace detail

// Reads text that `schema<T>` describes, in any valid spelling, and checks every constraint. Gives a `T`, or
// an `error` whose code is a `parse_errc`. It takes time in line with the text's length.
template <class T, class Identity = detail::identity_of<T>>
outcome<T> parse(std::string_view text, parse_options options = {}) {
  return detail::parse_as<T, Identity>(grammar_of<T, Identity>, detail::is_wrapped<T>, text, options);
}

// The same, with some strings limited to lists.
template <class T, class Identity = detail::identity_of<T>>
outcome<T> parse(std::string_view text, const choices<T, Identity>& lists, parse_options options = {}) {
  return detail::parse_as<T, Identity>(lists.get_grammar(), detail::is_wrapped<T>, text, options);
}

}  // namespace strictly
