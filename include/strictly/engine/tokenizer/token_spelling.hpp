#pragma once

// How tokenizer.json spells tokens, and how to get their bytes back.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <strictly/detail/core/utf8.hpp>

namespace strictly::detail {

// Byte-level BPE writes a byte that is visible in Latin-1 as that character, and the other 68 as U+0100
// onwards. This is the way back: the byte of each character, or -1.
inline constexpr auto byte_of_character = [] {
  std::array<std::int16_t, 256 + 68> bytes{};
  bytes.fill(-1);
  std::size_t next_stand_in = 256;
  for (std::size_t byte = 0; byte != 256; ++byte) {
    const bool visible = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
    bytes[visible ? byte : next_stand_in++] = static_cast<std::int16_t>(byte);
  }
  return bytes;
}();

struct token_spelling {
  bool is_byte_level = false;      // `Ġred` is a space and "red"
  bool has_byte_fallback = false;  // `<0x0A>` is a newline
  std::string space_mark;          // `▁{` is a space and a brace
  bool strips_leading_space = false;

  // Turns a spelling into its bytes. `scratch` saves an allocation a token.
  void decode(std::string& token, std::string& scratch) const {
    if (has_byte_fallback && token.size() == 6 && token.starts_with("<0x") && token[5] == '>') {
      const int high = hex_value(token[3]);
      const int low = hex_value(token[4]);
      if (high >= 0 && low >= 0) {
        token.assign(1, static_cast<char>(high * 16 + low));
        return;
      }
    }
    scratch.clear();
    for (std::size_t at = 0; at != token.size();) {
      const std::size_t start = at;
      const char32_t character = read_utf8(token, at);
      if (!is_byte_level) {
        const std::string_view text = std::string_view{token}.substr(start, at - start);
        scratch += text == space_mark ? " " : text;
      } else if (character < byte_of_character.size() && byte_of_character[character] >= 0) {
        scratch += static_cast<char>(byte_of_character[character]);
      } else {
        return;  // an added token outside the alphabet stands for itself
      }
    }
    token = scratch;
  }
};

// A slot that the model was never trained to write: `<unused12>`.
inline bool is_unused_slot(std::string_view spelling) {
  return spelling.starts_with("<unused") && spelling.ends_with('>');
}

// Whether an added token that is not marked special is a control token all the same, as `<think>`,
// `<|fim_pad|>` and `[INST]` are. Gemma also lists `<table>` and `</b>`, which its model has as plain text.
inline bool is_marker(std::string_view spelling, bool is_in_model) {
  const bool is_angled = spelling.starts_with('<') && spelling.ends_with('>');
  if (!is_angled && !(spelling.starts_with('[') && spelling.ends_with(']'))) return false;
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  std::string_view name = spelling.substr(1, spelling.size() - 2);
  if (std::ranges::none_of(name, is_letter)) return false;
  if (!is_angled || !is_in_model || name == "mask" || name == "pad") return true;
  if (name.starts_with('/')) name.remove_prefix(1);
  return !std::ranges::all_of(name, [&](char c) { return is_letter(c) || (c >= '0' && c <= '9'); });
}

}  // namespace strictly::detail
