#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <strictly/detail/number/number_language.hpp>
#include <strictly/detail/number/number_reader.hpp>

namespace number_tests {

using namespace strictly::detail;

inline decimal exactly(std::string_view text) { return parse_decimal(text).value(); }

inline std::string text_of(const decimal& value) {
  std::string text;
  append_decimal(text, value);
  return text;
}

// A rule from an interval such as "[-2.5,0.75)" or "(0,)".
inline number_rule rule_of(std::string_view interval, number_storage storage = number_storage::any,
                           std::string_view step = "0") {
  const auto bound = [](std::string_view text, bool inclusive) {
    if (text.empty()) return number_bound{};
    return number_bound{inclusive ? bound_kind::inclusive : bound_kind::exclusive, exactly(text)};
  };
  const std::size_t comma = interval.find(',');
  return {.storage = storage,
          .minimum = bound(interval.substr(1, comma - 1), interval.front() == '['),
          .maximum = bound(interval.substr(comma + 1, interval.size() - comma - 2), interval.back() == ']'),
          .multiple_of = exactly(step)};
}

inline number_rule as_integer(number_rule rule) {
  rule.integer = true;
  return rule;
}

inline std::optional<number_cursor> cursor_after(const number_language& language, std::string_view text) {
  number_cursor cursor;
  for (const char byte : text) {
    if (!language.advance(cursor, byte)) return std::nullopt;
  }
  return cursor;
}

inline bool mask_accepts(const number_language& language, std::string_view text) {
  const auto cursor = cursor_after(language, text);
  return cursor && language.can_end(*cursor);
}

}  // namespace number_tests
