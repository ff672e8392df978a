#pragma once

// Nearly every schema needs these shortcuts, so set-up builds them and no request waits for them.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>

#include <strictly/decode_options.hpp>
#include <strictly/detail/regex/string_language.hpp>
#include <strictly/engine/lexeme/lexemes.hpp>
#include <strictly/engine/lexeme/string_shortcut.hpp>

namespace strictly::detail {

// From the start of a token, and after the quote in one that opens the string.
inline void build_string_shortcuts(const string_reader& reader, const string_cursor& from,
                                   const shortcut_source& source, const token_trie* after_gap = nullptr) {
  const trie_place root = root_of(source.vocabulary().trie);
  source.find(string_lexeme{reader, from, source, root}, root);
  if (const trie_node* const quote = after_gap ? after_gap->child(after_gap->root(), '"') : nullptr) {
    source.find(string_lexeme{reader, from, source, {after_gap, quote}}, {after_gap, quote});
  }
}

inline void build_common_shortcuts(const vocabulary_data& vocabulary) {
  const std::shared_ptr<memo> cache = vocabulary.memos.current();
  work_meter unlimited;
  const shortcut_source source{vocabulary, *cache, unlimited};
  const trie_place root = root_of(vocabulary.trie);
  const auto gap = [&](std::size_t spaces) {
    return source
        .find(gap_lexeme{static_cast<std::uint16_t>(std::min<std::size_t>(spaces, source.reach(root)))}, root)
        .exits;
  };
  const std::size_t most_spaces = decode_options{}.max_whitespace;
  const token_trie* const after_gap = gap(most_spaces);
  for (std::uint32_t taken = 1; taken != 18; ++taken) gap(most_spaces - taken);
  for (std::uint32_t room = 0; room <= std::min(vocabulary.longest_number, 20U); ++room)
    source.find(digit_run{room}, root);

  const auto any = make_string_language(nullptr, 0, unbounded).language;
  const string_reader free_text{*any, {}};
  for (const std::string_view begun :
       {"", "\\", "\xC3", "\xE4", "\xE4\xB8", "\xF0", "\xF0\x9F", "\xF0\x9F\x98"}) {
    string_cursor from;
    for (const char byte : begun) free_text.advance(from, byte);
    build_string_shortcuts(free_text, from, source, begun.empty() ? after_gap : nullptr);
  }

  const std::uint32_t most = std::min(vocabulary.longest_token + 1, 160U);
  const auto limited = make_string_language(nullptr, 0, most).language;
  for (std::uint32_t length = 0; length <= most; ++length) {
    build_string_shortcuts({*limited, {}}, {.length = length}, source);
  }
}

}  // namespace strictly::detail
