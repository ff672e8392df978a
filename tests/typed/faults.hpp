#pragma once

#include <string>
#include <variant>

#include <strictly/typed/parse.hpp>

namespace strictly::test {

// An error's place and kind, such as "/steps/2/output missing_member"; else "value" or the other cause.
template <class T>
std::string verdict_of(const outcome<T>& result) {
  constexpr const char* names[] = {"",
                                   "syntax",
                                   "unexpected_end",
                                   "bad_unicode",
                                   "too_deep",
                                   "wrong_type",
                                   "missing_member",
                                   "unknown_member",
                                   "repeated_member",
                                   "duplicate",
                                   "wrong_count",
                                   "bad_string",
                                   "bad_number",
                                   "not_listed",
                                   "no_alternative",
                                   "bad_conversion"};
  const auto* failure = std::get_if<error>(&result);
  if (failure == nullptr) return result ? "value" : result.cause();
  const bool is_parse_error = failure->code.category() == make_error_code(parse_errc::syntax).category();
  return failure->path + " " + (is_parse_error ? names[failure->code.value()] : failure->message);
}

template <class T>
std::string verdict(std::string_view text) {
  return verdict_of(parse<T>(text));
}

// The text of a root that is no object.
inline std::string wrapped(std::string_view value) {
  return std::string{"{\"value\":"}.append(value).append("}");
}

}  // namespace strictly::test
