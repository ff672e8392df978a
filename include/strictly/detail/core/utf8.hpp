#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace strictly::detail {

inline constexpr char32_t last_code_point = 0x10FFFF;
inline constexpr char32_t first_surrogate = 0xD800;
inline constexpr char32_t last_surrogate = 0xDFFF;
inline constexpr char32_t bad_utf8 = 0xFFFF'FFFF;

constexpr bool is_surrogate(char32_t c) { return c >= first_surrogate && c <= last_surrogate; }
constexpr bool is_high_surrogate(char32_t c) { return (c & ~char32_t{0x3FF}) == 0xD800; }
constexpr bool is_low_surrogate(char32_t c) { return (c & ~char32_t{0x3FF}) == 0xDC00; }
constexpr char32_t join_surrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF);
}

// The value of a hexadecimal digit, or -1.
constexpr int hex_value(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  const int lower = c | 0x20;
  return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

constexpr std::uint32_t utf8_size(char32_t c) {
  return 1U + (c >= 0x80 ? 1U : 0U) + (c >= 0x800 ? 1U : 0U) + (c >= 0x10000 ? 1U : 0U);
}

// The size of the character that starts with `lead`, or 0 if none does.
constexpr std::uint32_t utf8_size_from_lead(unsigned char lead) {
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  return 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
}

// Reads the character at `at`, which is before the end, and moves past it. A malformed one gives `bad_utf8`
// and moves one byte.
constexpr char32_t read_utf8(std::string_view text, std::size_t& at) {
  const auto lead = static_cast<unsigned char>(text[at++]);
  if (lead < 0x80) return lead;
  const std::uint32_t size = utf8_size_from_lead(lead);
  if (size == 0 || text.size() - at < size - 1) return bad_utf8;
  char32_t c = lead & (0x7FU >> size);
  for (std::uint32_t i = 0; i != size - 1; ++i) {
    const auto byte = static_cast<unsigned char>(text[at + i]);
    if ((byte & 0xC0) != 0x80) return bad_utf8;
    c = c << 6 | (byte & 0x3FU);
  }
  if (utf8_size(c) != size || is_surrogate(c) || c > last_code_point) return bad_utf8;
  at += size - 1;
  return c;
}

// `out` takes `append(const char*, size)`.
template <class Text>
constexpr void append_utf8(Text& out, char32_t c) {
  const std::uint32_t size = utf8_size(c);
  char bytes[4]{};
  for (std::uint32_t i = size - 1; i != 0; --i, c >>= 6) bytes[i] = static_cast<char>(0x80 | (c & 0x3F));
  bytes[0] = static_cast<char>(size == 1 ? c : (0xFF00U >> size) | c);
  out.append(bytes, size);
}

constexpr bool is_valid_utf8(std::string_view text) {
  for (std::size_t at = 0; at != text.size();) {
    if (read_utf8(text, at) == bad_utf8) return false;
  }
  return true;
}

// For valid UTF-8.
constexpr std::size_t count_code_points(std::string_view text) {
  std::size_t count = 0;
  for (const char c : text) count += (c & 0xC0) != 0x80 ? 1U : 0U;
  return count;
}

}  // namespace strictly::detail
