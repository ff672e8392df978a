#pragma once

#include <cstddef>
#include <string_view>

namespace strictly::detail {

constexpr bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

// The "[:name:]" or "[:^name:]" that `text` starts with, if any.
constexpr std::string_view leading_posix_class(std::string_view text) {
  if (!text.starts_with("[:")) return {};
  const std::size_t name = text.starts_with("[:^") ? 3 : 2;
  std::size_t end = name;
  while (end != text.size() && is_ascii_letter(text[end])) ++end;
  return end != name && text.substr(end).starts_with(":]") ? text.substr(0, end + 2) : std::string_view{};
}

// The first and last character of each range of the class, in order. Empty for an unknown name.
constexpr std::string_view posix_class_bounds(std::string_view name) {
  constexpr std::string_view classes[][2] = {{"alnum", "09AZaz"},
                                             {"alpha", "AZaz"},
                                             {"ascii", {"\0\x7F", 2}},
                                             {"blank", "\t\t  "},
                                             {"cntrl", {"\0\x1F\x7F\x7F", 4}},
                                             {"digit", "09"},
                                             {"graph", "!~"},
                                             {"lower", "az"},
                                             {"print", " ~"},
                                             {"punct", "!/:@[`{~"},
                                             {"space", "\t\r  "},
                                             {"upper", "AZ"},
                                             {"word", "09AZ__az"},
                                             {"xdigit", "09AFaf"}};
  for (const auto& [known, bounds] : classes) {
    if (known == name) return bounds;
  }
  return {};
}

}  // namespace strictly::detail
