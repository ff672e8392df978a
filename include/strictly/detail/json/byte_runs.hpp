#pragma once

// Compares and skips runs of bytes a word at a time.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <strictly/detail/core/inlining.hpp>

namespace strictly::detail {

template <class Word>
Word load(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// Whether `name` stands at `text`, which has room for it. Names are short, and a call to memcmp costs more
// than two loads that overlap.
STRICTLY_INLINE inline bool has_bytes(const char* text, std::string_view name) {
  const auto same = [&]<class Word>(Word /*width*/) {
    const std::size_t last = name.size() - sizeof(Word);
    return load<Word>(text) == load<Word>(name.data()) &&
           load<Word>(text + last) == load<Word>(name.data() + last);
  };
  if (name.size() >= 8)
    return name.size() <= 16 ? same(std::uint64_t{}) : std::string_view{text, name.size()} == name;
  if (name.size() >= 2) return name.size() >= 4 ? same(std::uint32_t{}) : same(std::uint16_t{});
  return name.empty() || *text == name[0];
}

// The first byte from `at` on that is a quote, a backslash, a control character or not ASCII.
STRICTLY_INLINE inline std::size_t skip_plain(std::string_view text, std::size_t at) {
  if constexpr (std::endian::native == std::endian::little) {
    constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
    for (; text.size() - at >= 8; at += 8) {
      const auto word = load<std::uint64_t>(text.data() + at);
      // A borrow can flag a byte wrongly, but only above one that is flagged rightly.
      const std::uint64_t flags =
          (word | (word - ones * ' ') | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones)) &
          ones * 0x80;
      if (flags != 0) return at + static_cast<std::size_t>(std::countr_zero(flags)) / 8;
    }
  }
  for (; at != text.size(); ++at) {
    const auto c = static_cast<unsigned char>(text[at]);
    if (c < ' ' || c >= 0x80 || c == '"' || c == '\\') break;
  }
  return at;
}

}  // namespace strictly::detail
