#pragma once

// Drives matchers in tests: with given texts, and with seeded random tokens.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/engine/lexeme/vocabulary_data.hpp>
#include <strictly/engine/matcher/forced.hpp>
#include <strictly/matcher.hpp>

namespace strictly::test {

inline constexpr token_id byte_stop = 256;

// Token b is the byte b, `byte_stop` is the stop, and `more` follow it.
inline vocabulary byte_vocabulary_with(const std::vector<std::string>& more,
                                       vocabulary_options options = {}) {
  std::vector<std::string> tokens;
  for (int byte = 0; byte != 256; ++byte) tokens.emplace_back(1, static_cast<char>(byte));
  tokens.emplace_back();
  tokens.insert(tokens.end(), more.begin(), more.end());
  options.stops.push_back(byte_stop);
  return vocabulary::from_tokens(tokens, std::move(options));
}

inline const vocabulary& byte_vocabulary() {
  static const vocabulary bytes = byte_vocabulary_with({});
  return bytes;
}

inline bool in_mask(std::span<const std::uint32_t> mask, token_id token) {
  return detail::has_bit(mask.data(), static_cast<std::uint32_t>(token));
}

// Whether the mask allows the token and the matcher then accepts it.
inline bool step(matcher& decoding, token_id token) {
  return in_mask(decoding.mask(), token) && decoding.accept(token);
}

// Steps through the text, longest token first.
inline bool feed(matcher& decoding, std::string_view text) {
  for (const token_id token : detail::split_into_tokens(decoding.get_vocabulary(), text)) {
    if (!step(decoding, token)) return false;
    text.remove_prefix(decoding.get_vocabulary().bytes(token).size());
  }
  return text.empty();
}

// Whether the text and then a stop get through a copy of the matcher.
inline bool passes(matcher decoding, std::string_view text) {
  return feed(decoding, text) && step(decoding, decoding.get_vocabulary().stops()[0]);
}

// Some token of the mask, or -1.
inline token_id random_token(std::span<const std::uint32_t> mask, std::mt19937& random) {
  const std::size_t first = random() % mask.size();
  for (std::size_t i = 0; i != mask.size(); ++i) {
    const std::size_t index = (first + i) % mask.size();
    std::uint32_t word = mask[index];
    if (word == 0) continue;
    for (auto skip = random() % static_cast<unsigned>(std::popcount(word)); skip != 0; --skip)
      word &= word - 1;
    return static_cast<token_id>(index * 32) + std::countr_zero(word);
  }
  return -1;
}

// As `random_token`, but often one that shapes JSON, since those are few.
inline token_id biased_token(const matcher& decoding, std::mt19937& random) {
  constexpr std::string_view marks = "\"\"\"\",,]}[{:\\u-.e0123456789tfn";
  const std::span<const std::uint32_t> mask = decoding.mask();
  const vocabulary& tokens = decoding.get_vocabulary();
  if (in_mask(mask, tokens.stops()[0]) && random() % 2 == 0) return tokens.stops()[0];
  const detail::token_trie& trie = data_of(tokens).trie;
  for (auto tries = random() % 12; tries != 0; --tries) {
    const detail::trie_node* const node = trie.child(trie.root(), marks[random() % marks.size()]);
    if (node == nullptr || trie.tokens(*node).empty()) continue;
    const auto token = static_cast<token_id>(trie.tokens(*node)[0]);
    if (in_mask(mask, token)) return token;
  }
  return random_token(mask, random);
}

// Samples under the mask until the matcher finishes. After `free_steps` tokens, a second matcher with a
// tight budget picks the way to the end, and the first must still allow each token. `options` are those that
// the matcher was made with. False on a dead end or a disagreement.
inline bool walk(matcher& decoding, std::mt19937& random, std::size_t free_steps = 80,
                 decode_options options = {}) {
  std::vector<token_id> tokens;
  while (!decoding.is_finished() && tokens.size() != free_steps) {
    tokens.push_back(biased_token(decoding, random));
    if (!decoding.accept(tokens.back())) return false;
  }
  options.wind_down = true;
  for (std::size_t spare = 8; !decoding.is_finished() && spare < 10'000'000; spare *= 2) {
    options.max_tokens = tokens.size() + spare;
    matcher guide{decoding.get_grammar(), decoding.get_vocabulary(), options};
    if (guide.is_finished() || guide.check_draft(tokens) != tokens.size()) continue;
    for (const token_id token : tokens) static_cast<void>(guide.accept(token));
    while (!decoding.is_finished()) {
      const token_id token = biased_token(guide, random);
      if (!guide.accept(token) || !step(decoding, token)) return false;
    }
  }
  return decoding.status() == match_status::stopped;
}

}  // namespace strictly::test
