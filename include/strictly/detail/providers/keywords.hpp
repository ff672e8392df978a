#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <strictly/detail/number/number_rule.hpp>
#include <strictly/detail/shape/shape.hpp>
#include <strictly/dialect.hpp>

// Which constraints a node states, and which of them a dialect takes.

namespace strictly::detail {

// One bit each, in the order of `keyword_names`.
using keyword_set = std::uint32_t;

namespace keyword {
inline constexpr keyword_set pattern = 1, format = 2, min_length = 4, max_length = 8, minimum = 16,
                             exclusive_minimum = 32, maximum = 64, exclusive_maximum = 128, multiple_of = 256,
                             min_items = 512, max_items = 1024, unique_items = 2048;
inline constexpr keyword_set lower_bounds = minimum | exclusive_minimum;
inline constexpr keyword_set upper_bounds = maximum | exclusive_maximum;
}  // namespace keyword

inline constexpr std::string_view keyword_names[] = {
    "pattern", "format",           "minLength",  "maxLength", "minimum",  "exclusiveMinimum",
    "maximum", "exclusiveMaximum", "multipleOf", "minItems",  "maxItems", "uniqueItems"};

// llama.cpp unrolls a counted repeat, and refuses more than this.
inline constexpr std::uint32_t llama_cpp_max_count = 2000;

// The widest integer type whose range a schema states. Some providers refuse 64-bit bounds, and in a
// description or a prompt the range of an `int` is only noise.
constexpr std::uint64_t widest_stated_range(dialect target, bool for_prompt) {
  if (for_prompt || is_fine_tuned(target) || target == dialect::anthropic) return 0xFFFF;
  return target == dialect::standard ? 0xFFFF'FFFF'FFFF'FFFF : 0xFFFF'FFFF;
}

// A stated bound, or the end of the integer type's range if that is tighter and at most `widest` from zero.
constexpr number_bound written_bound(const number_rule& rule, bound_side side, std::uint64_t widest) {
  const bool negative = side == bound_side::minimum;
  const number_bound& stated = negative ? rule.minimum : rule.maximum;
  if (!is_integer_storage(rule.storage) || greatest_magnitude(rule.storage, negative) > widest) return stated;
  const decimal end = to_decimal(greatest_magnitude(rule.storage, negative));
  return tighter(stated, {bound_kind::inclusive, negative ? -end : end}, side);
}

constexpr keyword_set keyword_of(const number_bound& bound, keyword_set inclusive) {
  return bound.kind == bound_kind::absent      ? 0
         : bound.kind == bound_kind::inclusive ? inclusive
                                               : inclusive << 1;
}

constexpr bool has_escape(std::string_view pattern, std::string_view letters) {
  for (std::size_t i = 0; i + 1 < pattern.size(); ++i) {
    if (pattern[i] == '\\' && letters.find(pattern[++i]) != std::string_view::npos) return true;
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
      const std::string_view allowed = in_class ? "dw" : "dw.+*?()[]{}|";
      if (allowed.find(pattern[++i]) == std::string_view::npos) return false;
      previous = 'a';
      continue;
    }
    if (in_class) {
      const bool spans = c == '-' && previous != '[' && pattern[i + 1] != ']';
      const auto covers = [&](char inner) { return previous < inner && inner <= pattern[i + 1]; };
      if ((c == '^' && previous == '[') || (spans && (covers('"') || covers('\\')))) return false;
    } else if (c == '.' || c == '^' || c == '$' ||
               (c == '?' && std::string_view{"(*+?}"}.find(previous) != std::string_view::npos)) {
      return false;
    }
    in_class = in_class ? c != ']' : c == '[';
    previous = c;
  }
  return true;
}

// llama.cpp's grammars have no shorthand classes. `out` takes `append(const char*, size)`.
template <class Text>
constexpr void append_llama_cpp_pattern(Text& out, std::string_view pattern) {
  bool in_class = false;
  for (std::size_t i = 0; i != pattern.size(); ++i) {
    std::string_view piece = pattern.substr(i, pattern[i] == '\\' ? 2 : 1);
    i += piece.size() - 1;
    if (piece == "[" || piece == "]") in_class = piece == "[";
    if (piece == "\\d") piece = in_class ? "0-9" : "[0-9]";
    if (piece == "\\w") piece = in_class ? "A-Za-z0-9_" : "[A-Za-z0-9_]";
    out.append(piece.data(), static_cast<std::uint32_t>(piece.size()));
  }
}

constexpr bool takes_format(dialect target, std::string_view format) {
  const bool is_temporal = format == "date-time" || format == "date" || format == "time";
  switch (target) {
    case dialect::standard: return true;
    case dialect::gemini: return is_temporal;
    case dialect::llama_cpp: return is_temporal || format == "uuid";
    default:
      return is_temporal || format == "duration" || format == "email" || format == "hostname" ||
             format == "ipv4" || format == "ipv6" || format == "uuid" ||
             (format == "uri" && target == dialect::anthropic);
  }
}

constexpr keyword_set stated_keywords(const string_rule& rule) {
  return (rule.pattern.empty() ? 0 : keyword::pattern) | (rule.format.empty() ? 0 : keyword::format) |
         (rule.min_length == 0 ? 0 : keyword::min_length) |
         (rule.max_length == unbounded ? 0 : keyword::max_length);
}

constexpr keyword_set taken_keywords(dialect target, const string_rule& rule) {
  if (is_fine_tuned(target)) return 0;
  const keyword_set format = takes_format(target, rule.format) ? keyword::format : 0;
  switch (target) {
    case dialect::anthropic: return format | (has_escape(rule.pattern, "bBpP") ? 0 : keyword::pattern);
    case dialect::gemini: return format;
    case dialect::llama_cpp:
      // It reads only one of the three.
      if (format != 0) return format;
      if (llama_cpp_takes(rule.pattern)) return keyword::pattern;
      return (rule.min_length < llama_cpp_max_count ? keyword::min_length : 0) |
             (rule.max_length < llama_cpp_max_count ? keyword::max_length : 0);
    default: return format | keyword::pattern | keyword::min_length | keyword::max_length;
  }
}

// A node's number rule as a schema writes it.
struct written_number {
  bool integer = false;
  number_bound minimum{};
  number_bound maximum{};
  decimal multiple_of{};
};

constexpr keyword_set stated_keywords(const written_number& rule) {
  return keyword_of(rule.minimum, keyword::minimum) | keyword_of(rule.maximum, keyword::maximum) |
         (rule.multiple_of.is_zero() ? 0 : keyword::multiple_of);
}

constexpr keyword_set taken_keywords(dialect target, const written_number& rule) {
  if (is_fine_tuned(target) || target == dialect::anthropic) return 0;
  if (target == dialect::gemini) return keyword::minimum | keyword::maximum;
  if (target != dialect::llama_cpp)
    return keyword::lower_bounds | keyword::upper_bounds | keyword::multiple_of;
  // It reads only an integer's bounds, and those as an int64_t.
  const auto fits = [&](const decimal& bound) {
    return rule.integer && bound.is_integer() && bound.exponent <= 18;
  };
  return (fits(rule.minimum.value) ? keyword::lower_bounds : 0) |
         (fits(rule.maximum.value) ? keyword::upper_bounds : 0);
}

constexpr keyword_set stated_keywords(const shape_node& array) {
  return (array.min_count == 0 ? 0 : keyword::min_items) |
         (array.max_count == unbounded ? 0 : keyword::max_items) | (array.unique ? keyword::unique_items : 0);
}

constexpr keyword_set taken_keywords(dialect target, const shape_node& array) {
  if (is_fine_tuned(target)) return 0;
  switch (target) {
    case dialect::standard: return keyword::min_items | keyword::max_items | keyword::unique_items;
    case dialect::anthropic: return array.min_count <= 1 ? keyword::min_items : 0;
    case dialect::llama_cpp:
      return (array.min_count < llama_cpp_max_count ? keyword::min_items : 0) |
             (array.max_count < llama_cpp_max_count ? keyword::max_items : 0);
    default: return keyword::min_items | keyword::max_items;
  }
}

}  // namespace strictly::detail
