#pragma once

// What the readers of tokenizer files share.

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <strictly/detail/core/byte_order_mark.hpp>
#include <strictly/vocabulary_options.hpp>

namespace strictly::detail {

inline constexpr std::size_t max_tokenizer_file_bytes = std::size_t{256} << 20;
inline constexpr std::uint64_t max_tokenizer_file_id = (1U << 21) - 1;

// The arguments for `vocabulary::from_tokens`.
struct tokenizer_contents {
  std::vector<std::string> tokens;  // their bytes; empty for a control token
  vocabulary_options options;       // the caller's, with what the file adds to them
};

[[noreturn]] inline void refuse_tokenizer(std::string_view place, std::string_view cause) {
  throw std::invalid_argument{"strictly: bad tokenizer file: " + std::string{place} + ": " +
                              std::string{cause}};
}

// The file's text without a byte-order mark.
inline std::string_view tokenizer_content(std::string_view file) {
  if (file.size() > max_tokenizer_file_bytes) refuse_tokenizer("the file", "it is larger than 256 MiB");
  if (is_utf16(file)) refuse_tokenizer("the file", "it is UTF-16; save it as UTF-8");
  return without_byte_order_mark(file);
}

// The value of `digits` if they are a whole number that is not negative and fits.
inline std::optional<std::uint64_t> whole_number(std::string_view digits) {
  std::uint64_t value = 0;
  const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return failure == std::errc{} && end == digits.data() + digits.size() ? std::optional{value} : std::nullopt;
}

// Tokens by id, filled in any order. An id that is never given stays empty, which makes it a control token.
struct token_slots {
  std::vector<std::string> tokens;

  // Returns why the token cannot have that id, or nothing.
  [[nodiscard]] std::string put(std::uint64_t id, std::string_view text) {
    if (id > max_tokenizer_file_id) {
      return "the id " + std::to_string(id) + " is above the limit of " +
             std::to_string(max_tokenizer_file_id);
    }
    const auto index = static_cast<std::size_t>(id);
    if (index >= tokens.size()) tokens.resize(index + 1);
    if (!tokens[index].empty() && tokens[index] != text)
      return "two tokens have the id " + std::to_string(id);
    tokens[index] = text;
    return {};
  }
};

}  // namespace strictly::detail
