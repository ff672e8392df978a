#pragma once

// Base64 with the standard alphabet (RFC 4648, section 4).

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace strictly::detail {

inline constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// Appends `bytes` to `out`, padded with `=`.
inline void append_base64(std::string& out, std::string_view bytes) {
  std::size_t at = out.size();
  out.append((bytes.size() + 2) / 3 * 4, '=');
  std::uint32_t bits = 0;
  int waiting = 0;  // how many of the low `bits` are not yet written
  for (const char byte : bytes) {
    bits = bits << 8 | static_cast<unsigned char>(byte);
    for (waiting += 8; waiting >= 6; waiting -= 6) out[at++] = base64_digits[bits >> (waiting - 6) & 63];
  }
  if (waiting != 0) out[at] = base64_digits[bits << (6 - waiting) & 63];
}

// Replaces `bytes` with what `text` encodes, and returns whether `text` is base64. Padding is optional.
[[nodiscard]] inline bool decode_base64(std::string_view text, std::string& bytes) {
  static constexpr auto values = [] {
    std::array<std::uint8_t, 256> of_byte{};
    of_byte.fill(64);
    for (std::uint8_t i = 0; i != 64; ++i) of_byte[static_cast<unsigned char>(base64_digits[i])] = i;
    return of_byte;
  }();
  text = text.substr(0, text.find_last_not_of('=') + 1);
  bytes.clear();
  std::uint32_t bits = 0;
  int waiting = 0;
  for (const char digit : text) {
    const std::uint8_t value = values[static_cast<unsigned char>(digit)];
    if (value == 64) return false;
    bits = bits << 6 | value;
    waiting += 6;
    if (waiting < 8) continue;
    waiting -= 8;
    bytes += static_cast<char>(bits >> waiting);
  }
  return text.size() % 4 != 1;
}

}  // namespace strictly::detail
