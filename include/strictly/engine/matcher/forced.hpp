#pragma once

// The text that a grammar leaves no choice about, and the tokens that can be fed to the model for it.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <strictly/engine/matcher/sequence.hpp>

namespace strictly::detail {

inline constexpr std::size_t longest_forced_text = 4096;  // a fixed array could force gigabytes

// The one byte that can follow `at`, or -1.
inline int only_next_byte(const turn_recognizer& turn, const turn_position& at) {
  if (turn.can_stop(at)) return -1;
  if (at.is_in_json()) {
    const recognizer json = turn.json(at.part);
    if (at.json.is_between_lexemes()) {
      if (at.json.spaces_left != 0) return at.json.needs_space ? ' ' : -1;
    } else if (const item& first = turn.arena()[at.json.items.first];
               at.json.items.size == 1 && first.kind == item_kind::literal &&
               first.literal.end - first.literal.first == 1 && !json.is_whole(first.literal)) {
      return json.byte_of(first.literal.first, first.literal.offset);
    }
  }
  const std::uint32_t items = turn.arena().size();
  const bool is_mark = at.is_in_json() && at.json.is_between_lexemes();
  const byte_kinds marks = is_mark ? turn.json(at.part).expected(at.json) : byte_kinds{0};
  int only = -1;
  // From the space on, where a free string shows its second choice at once.
  for (int i = 0; i != 256; ++i) {
    const auto byte = static_cast<char>((i + ' ') % 256);
    if (is_mark && !is_kind(byte, marks)) continue;
    turn_position next = at;
    const bool follows = turn.read(next, {&byte, 1}) != 0;
    turn.arena().truncate(items);
    if (follows && only != -1) return -1;
    if (follows) only = static_cast<unsigned char>(byte);
  }
  return only;
}

// Moves `at` to the end of what it returns. The caller drops the items that this adds.
inline std::string read_forced_text(const turn_recognizer& turn, turn_position& at) {
  std::string text;
  for (int byte = 0; text.size() != longest_forced_text && (byte = only_next_byte(turn, at)) != -1;) {
    text.push_back(static_cast<char>(byte));
    turn.read(at, {&text.back(), 1});
  }
  return text;
}

// Whether some token below `node` can follow `at`.
inline bool has_token_below(const turn_recognizer& turn, const token_trie& trie, const trie_node& node,
                            const turn_position& at) {
  for (const trie_node& child : trie.children(node)) {
    turn_position next = at;
    if (turn.read(next, {&child.byte, 1}) == 0) continue;
    if (child.tokens != none || has_token_below(turn, trie, child, next)) return true;
  }
  return false;
}

// How much of `text`, which leads to `at`, comes before any legal token that reaches past its end.
inline std::size_t settled_size(const turn_recognizer& turn, const vocabulary_data& vocabulary,
                                std::string_view text, const turn_position& at) {
  const token_trie& trie = vocabulary.trie;
  for (std::size_t from = text.size() - std::min<std::size_t>(text.size(), vocabulary.longest_token);
       from != text.size(); ++from) {
    const trie_node* node = &trie.root();
    for (std::size_t i = from; i != text.size() && node != nullptr; ++i) node = trie.child(*node, text[i]);
    if (node != nullptr && has_token_below(turn, trie, *node, at)) return from;
  }
  return text.size();
}

// The model's own tokens for `text` if its tokenizer is known and spells it exactly; else the longest first.
inline std::vector<token_id> split_into_tokens(const vocabulary& vocabulary, std::string_view text) {
  std::vector<token_id> tokens;
  if (const auto& encode = data_of(vocabulary).options.encode) {
    // Tokenizers take whole characters only.
    std::size_t whole = 0;
    for (std::size_t at = 0; at != text.size() && read_utf8(text, at) != bad_utf8;) whole = at;
    tokens = encode(text.substr(0, whole));
    std::string spelled;
    for (const token_id token : tokens) spelled += vocabulary.bytes(token);
    if (whole != 0 && spelled == text.substr(0, whole)) return tokens;
    tokens.clear();
  }
  const token_trie& trie = data_of(vocabulary).trie;
  while (!text.empty()) {
    const trie_node* longest = nullptr;
    const trie_node* node = &trie.root();
    for (std::size_t i = 0; i != text.size() && (node = trie.child(*node, text[i])) != nullptr; ++i) {
      if (node->tokens != none) longest = node;
    }
    if (longest == nullptr) break;
    // Of two tokens with the same bytes, the earlier is the byte fallback, which models seldom write.
    tokens.push_back(static_cast<token_id>(trie.tokens(*longest).back()));
    text.remove_prefix(vocabulary.bytes(tokens.back()).size());
  }
  return tokens;
}

inline std::vector<token_id> forced_tokens(sequence& rules, turn_position at) {
  const turn_recognizer turn = rules.turn();
  const bool starts_in_json = at.is_in_json();
  const std::string text = read_forced_text(turn, at);
  if (text.empty()) return {};
  if (!starts_in_json) {
    for (const marker_token& special : rules.layout()->marker_tokens) {
      if (text.starts_with(special.spelling)) return {static_cast<token_id>(special.id)};
    }
  }
  std::size_t room = settled_size(turn, rules.tokens(), text, at);
  if (room == 0) return {};
  std::vector<token_id> tokens = split_into_tokens(rules.get_vocabulary(), text);
  std::size_t kept = 0;
  for (; kept != tokens.size() && rules.get_vocabulary().bytes(tokens[kept]).size() <= room; ++kept) {
    room -= rules.get_vocabulary().bytes(tokens[kept]).size();
  }
  tokens.resize(kept);
  return tokens;
}

}  // namespace strictly::detail
