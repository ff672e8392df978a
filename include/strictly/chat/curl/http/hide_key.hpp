#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>

namespace strictly::detail {

// How many bytes at the start of `text` spell `wanted`: as it is, or as JSON, a URL or a JSON Pointer escapes
// it.
inline std::size_t size_of_spelling(std::string_view text, char wanted) {
  const auto has_code = [&](std::size_t at, std::size_t digits) {
    unsigned code = 0;
    const std::string_view hex = text.substr(std::min(at, text.size()), digits);
    return std::from_chars(hex.begin(), hex.end(), code, 16).ptr == hex.begin() + digits &&
           code == static_cast<unsigned char>(wanted);
  };
  if (text.starts_with('%') && has_code(1, 2)) return 3;
  if ((wanted == '/' && text.starts_with("~1")) || (wanted == '~' && text.starts_with("~0"))) return 2;
  if (text.starts_with(wanted)) return 1;
  // JSON inside JSON doubles its backslashes.
  const std::size_t slashes = text.substr(0, 8).find_first_not_of('\\');
  if (slashes == 0 || slashes == std::string_view::npos) return 0;
  if (text[slashes] == 'u' && has_code(slashes + 1, 4)) return slashes + 5;
  return text[slashes] == wanted ? slashes + 1 : 0;
}

// Replaces each occurrence of a key. Placeholders such as "none" are words, and are left.
inline void hide_key(std::string& text, std::string_view key) {
  if (key.size() < 6) return;
  const std::size_t enough = std::min<std::size_t>(key.size(), 12);  // an excerpt may end inside the key
  std::string hidden;
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::size_t end = at;
    std::size_t matched = 0;
    for (std::size_t size = 0;
         matched != key.size() &&
         (size = size_of_spelling(std::string_view{text}.substr(end), key[matched])) != 0;
         ++matched)
      end += size;
    if (matched < enough) continue;
    hidden.append(text, kept, at - kept).append("[API key]");
    kept = end;
    at = end - 1;
  }
  if (kept != 0) text = std::move(hidden.append(text, kept));
}

}  // namespace strictly::detail
