#pragma once

#include <cstddef>
#include <cstdint>

namespace strictly::detail {

enum class json_token : std::uint8_t {
  null,
  boolean,
  number,
  string,
  array,   // its opening bracket
  object,  // its opening brace
  key,
  close,   // of an array or an object
  end,     // the root has closed, and only whitespace follows
  more,    // the bytes so far end before the next token does
  failed,  // see `fault` and `cause`
};

inline constexpr std::size_t value_kinds = 6;  // the tokens that begin a value come first

constexpr bool is_opening(json_token kind) { return kind == json_token::array || kind == json_token::object; }

}  // namespace strictly::detail
