#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <strictly/detail/core/table.hpp>
#include <strictly/detail/json/scanner.hpp>

namespace strictly::detail {

STRICTLY_COLD inline std::string digits_of(std::size_t number) { return std::to_string(number); }

// Extends a JSON Pointer (RFC 6901) by one key.
STRICTLY_COLD inline void append_segment(std::string& pointer, std::string_view key) {
  pointer += '/';
  for (const char c : key) {
    if (c == '~' || c == '/') {
      pointer += c == '~' ? "~0" : "~1";
    } else {
      pointer += c;
    }
  }
}

// The JSON Pointer of what the first token that ends after `offset` belongs to; for a closing bracket, of its
// container. Paths are needed rarely, so they are found by reading the text again and cost nothing until
// then.
STRICTLY_COLD inline std::string pointer_at(std::string_view text, std::size_t offset) {
  struct level {
    std::size_t pointer_size;
    std::size_t elements;
    bool is_array;
  };
  table<level> levels;
  std::string pointer;
  scanner tokens{unbounded};
  tokens.extend(text, true);
  for (;;) {
    const json_token next = tokens.next();
    if (next == json_token::key) {
      append_segment(pointer, tokens.value());
    } else if (next == json_token::close) {
      levels.truncate(levels.size() - 1);
    } else if (!levels.empty() && levels.back().is_array) {
      append_segment(pointer, digits_of(levels.back().elements++));
    }
    if (tokens.position() > offset || next == json_token::end || next == json_token::failed) return pointer;
    if (is_opening(next)) levels.add({pointer.size(), 0, next == json_token::array});
    if (next != json_token::key && !levels.empty()) pointer.resize(levels.back().pointer_size);
  }
}

}  // namespace strictly::detail
