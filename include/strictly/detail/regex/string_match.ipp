#pragma once

#include <algorithm>

#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/regex/string_language.hpp>
#include <strictly/detail/regex/string_match.hpp>

namespace strictly::detail {

STRICTLY_DECL std::expected<std::size_t, string_problem> first_mismatch(const string_rule& rule,
                                                                        slice<std::string> texts) {
  const language_result made = make_string_language(rule);
  if (made.problem) return std::unexpected{made.problem};
  const auto fits = [&](const std::string& text) {
    return is_valid_utf8(text) && made.language->matches(text);
  };
  return static_cast<std::size_t>(std::ranges::find_if_not(texts, fits) - texts.begin());
}

}  // namespace strictly::detail
