#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace strictly::detail {

// What a byte means between JSON's scalars. The kinds are bits, so that a set of them is one word.
using byte_kinds = std::uint16_t;

namespace byte_kind {
inline constexpr byte_kinds quote = 1;
inline constexpr byte_kinds open_object = 2;
inline constexpr byte_kinds open_array = 4;
inline constexpr byte_kinds number = 8;
inline constexpr byte_kinds keyword = 16;
inline constexpr byte_kinds comma = 32;
inline constexpr byte_kinds colon = 64;
inline constexpr byte_kinds close = 128;
inline constexpr byte_kinds space = 256;
inline constexpr byte_kinds within_number = 512;
}  // namespace byte_kind

inline constexpr std::array<byte_kinds, 256> kinds_of_bytes = [] {
  std::array<byte_kinds, 256> kinds{};
  const auto mark = [&](std::string_view bytes, byte_kinds kind) {
    for (const char byte : bytes) kinds[static_cast<unsigned char>(byte)] |= kind;
  };
  mark("\"", byte_kind::quote);
  mark("{", byte_kind::open_object);
  mark("[", byte_kind::open_array);
  mark("-0123456789", byte_kind::number);
  mark("tfn", byte_kind::keyword);
  mark(",", byte_kind::comma);
  mark(":", byte_kind::colon);
  mark("}]", byte_kind::close);
  mark(" \t\n\r", byte_kind::space);
  mark("+-.0123456789eE", byte_kind::within_number);
  return kinds;
}();

constexpr byte_kinds kinds_of(char byte) { return kinds_of_bytes[static_cast<unsigned char>(byte)]; }
constexpr bool is_kind(char byte, byte_kinds kinds) { return (kinds_of(byte) & kinds) != 0; }

}  // namespace strictly::detail
