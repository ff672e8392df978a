#pragma once

#include <cstdint>
#include <string_view>

#include <strictly/detail/core/static_text.hpp>

namespace strictly::test {

// An alternation of 1,000 random words of 5 to 10 letters. If `Anchored`, it describes a whole string.
template <bool Anchored>
struct word_list_writer {
  static constexpr void write(detail::text_sink& out) {
    std::uint32_t seed = 1;
    const auto random = [&](std::uint32_t choices) {
      return ((seed = seed * 1'664'525 + 1'013'904'223) >> 16) % choices;
    };
    if (Anchored) detail::append_literal(out, "^(");
    for (int word = 0; word != 1'000; ++word) {
      if (word != 0) detail::append_literal(out, "|");
      for (std::uint32_t left = 5 + random(6); left != 0; --left)
        out.append(&"abcdefghijklmnopqrstuvwxyz"[random(26)], 1);
    }
    if (Anchored) detail::append_literal(out, ")$");
  }
};

inline constexpr std::string_view thousand_words = detail::static_text<word_list_writer<false>>;
inline constexpr std::string_view thousand_anchored_words = detail::static_text<word_list_writer<true>>;

}  // namespace strictly::test
