#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <strictly/detail/providers/rules.hpp>
#include <strictly/detail/regex/code_point_set.hpp>
#include <strictly/detail/shape/shape.hpp>

// Which constraints a node states, and which of them a provider takes with the values that they have.

namespace strictly::detail {

constexpr bool has_escape(std::string_view pattern, std::string_view letters) {
  for (std::size_t i = 0; i + 1 < pattern.size(); ++i) {
    if (pattern[i] == '\\' && letters.contains(pattern[++i])) return true;
  }
  return false;
}

// llama.cpp copies a pattern's pieces into a grammar for the JSON text. That is right only for anchored
// patterns of plain classes and literals, of which none admits a quote or a backslash.
constexpr bool llama_cpp_takes(std::string_view pattern) {
  if (pattern.size() < 2 || pattern.front() != '^' || pattern.back() != '$') return false;
  bool in_class = false;
  std::uint32_t count = 0;
  char previous = '^';
  for (std::size_t i = 1; i + 1 < pattern.size(); ++i) {
    const char c = pattern[i];
    count = c >= '0' && c <= '9' && !in_class ? 10 * count + static_cast<std::uint32_t>(c - '0') : 0;
    if (c == '"' || count > llama_cpp_max_count || static_cast<unsigned char>(c) - 0x20U >= 0x5F)
      return false;
    if (c == '\\') {
      if (!std::string_view{in_class ? "dw" : "dw.+*?()[]{}|"}.contains(pattern[++i])) return false;
      previous = 'a';
      continue;
    }
    if (in_class) {
      const bool spans = c == '-' && previous != '[' && pattern[i + 1] != ']';
      const auto covers = [&](char inner) { return previous < inner && inner <= pattern[i + 1]; };
      if ((c == '^' && previous == '[') || (spans && (covers('"') || covers('\\')))) return false;
    } else if (c == '.' || c == '^' || c == '$' ||
               (c == '?' && std::string_view{"(*+?}"}.contains(previous))) {
      return false;
    }
    in_class = in_class ? c != ']' : c == '[';
    previous = c;
  }
  return true;
}

// llama.cpp's grammars have no shorthand classes, so this writes them out.
constexpr table<char> spell_for_llama_cpp(std::string_view pattern) {
  table<char> out;
  bool in_class = false;
  for (std::size_t i = 0; i != pattern.size(); ++i) {
    std::string_view piece = pattern.substr(i, pattern[i] == '\\' ? 2 : 1);
    i += piece.size() - 1;
    if (piece == "[" || piece == "]") in_class = piece == "[";
    if (piece == "\\d") piece = in_class ? "0-9" : "[0-9]";
    if (piece == "\\w") piece = in_class ? "A-Za-z0-9_" : "[A-Za-z0-9_]";
    out.append(piece.data(), static_cast<std::uint32_t>(piece.size()));
  }
  return out;
}

constexpr bool takes_pattern(dialect target, std::string_view pattern) {
  return (syntax_of(pattern) & rules_of(target).refused_syntax) == 0 &&
         (target != dialect::llama_cpp || llama_cpp_takes(pattern));
}

constexpr bool takes_format(dialect target, std::string_view format) {
  const std::string_view taken = rules_of(target).formats;
  return taken.empty() || is_listed(taken, format);
}

// A stated bound, or the end of the integer type's range if that is tighter and at most `widest` from zero.
constexpr number_bound written_bound(const number_rule& rule, bound_side side, std::uint64_t widest) {
  const bool negative = side == bound_side::minimum;
  const number_bound& stated = negative ? rule.minimum : rule.maximum;
  if (!is_integer_storage(rule.storage) || greatest_magnitude(rule.storage, negative) > widest) return stated;
  const decimal end = to_decimal(greatest_magnitude(rule.storage, negative));
  return tighter(stated, {bound_kind::inclusive, negative ? -end : end}, side);
}

// A node's number rule as a schema writes it.
struct written_number {
  bool integer = false;
  number_bound minimum{};
  number_bound maximum{};
  decimal multiple_of{};
};

constexpr keyword_set stated_keywords(const string_rule& rule) {
  return (rule.pattern.empty() ? 0 : keyword::pattern) | (rule.format.empty() ? 0 : keyword::format) |
         (rule.min_length == 0 ? 0 : keyword::min_length) |
         (rule.max_length == unbounded ? 0 : keyword::max_length);
}

constexpr keyword_set stated_keywords(const written_number& rule) {
  // Both lists are in the order of `bound_kind`.
  constexpr keyword_set lower[] = {0, keyword::minimum, keyword::exclusive_minimum};
  constexpr keyword_set upper[] = {0, keyword::maximum, keyword::exclusive_maximum};
  return lower[std::to_underlying(rule.minimum.kind)] | upper[std::to_underlying(rule.maximum.kind)] |
         (rule.multiple_of.is_zero() ? 0 : keyword::multiple_of);
}

constexpr keyword_set stated_keywords(const shape_node& array) {
  return (array.min_count == 0 ? 0 : keyword::min_items) |
         (array.max_count == unbounded ? 0 : keyword::max_items) | (array.unique ? keyword::unique_items : 0);
}

// These three give the keywords whose values a provider cannot take, even if it enforces the keyword.
constexpr keyword_set unfit_keywords(dialect target, const string_rule& rule) {
  const bool has_format = takes_format(target, rule.format);
  const bool has_pattern = takes_pattern(target, rule.pattern);
  // llama.cpp reads only one of a format, a pattern and lengths.
  if (target == dialect::llama_cpp && (has_format || has_pattern)) {
    return has_format ? ~keyword::format : ~keyword::pattern;
  }
  const std::uint32_t most = rules_of(target).max_count;
  return (has_format ? 0 : keyword::format) | (has_pattern ? 0 : keyword::pattern) |
         (rule.min_length > most ? keyword::min_length : 0) |
         (rule.max_length > most ? keyword::max_length : 0);
}

constexpr keyword_set unfit_keywords(dialect target, const written_number& rule) {
  // llama.cpp reads only an integer's bounds, and reads those into an int64_t.
  const auto fits = [&](const decimal& bound) {
    return target != dialect::llama_cpp || (rule.integer && bound.is_integer() && bound.exponent <= 18);
  };
  return (fits(rule.minimum.value) ? 0 : keyword::lower_bounds) |
         (fits(rule.maximum.value) ? 0 : keyword::upper_bounds);
}

constexpr keyword_set unfit_keywords(dialect target, const shape_node& array) {
  const std::uint32_t most = rules_of(target).max_count;
  return (array.min_count > most ? keyword::min_items : 0) |
         (array.max_count > most ? keyword::max_items : 0);
}

}  // namespace strictly::detail
