#pragma once

#include <cstdint>
#include <string_view>

namespace strictly::detail {

// Writes `text` as the inside of a JSON string, in the one spelling that schemas, grammars and `serialize`
// share: only what JSON requires is escaped. `out` takes `append(const char*, size)`.
template <class Text>
constexpr void append_escaped(Text& out, std::string_view text) {
  constexpr const char* hex = "0123456789abcdef";
  const char* run = text.data();
  const char* const last = run + text.size();
  while (run != last) {
    const char* at = run;
    while (at != last && static_cast<unsigned char>(*at) >= 0x20 && *at != '"' && *at != '\\') ++at;
    out.append(run, static_cast<std::uint32_t>(at - run));
    if (at == last) return;
    const auto letter = std::string_view{"\"\\\b\f\n\r\t"}.find(*at);
    const bool has_letter = letter != std::string_view::npos;
    const char escape[] = {
        '\\', has_letter ? "\"\\bfnrt"[letter] : 'u', '0', '0', hex[(*at >> 4) & 15], hex[*at & 15]};
    out.append(escape, has_letter ? 2U : 6U);
    run = at + 1;
  }
}

template <class Text>
constexpr void append_quoted(Text& out, std::string_view text) {
  out.append("\"", 1U);
  append_escaped(out, text);
  out.append("\"", 1U);
}

}  // namespace strictly::detail
