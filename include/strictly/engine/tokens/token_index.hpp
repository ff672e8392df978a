#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/core/utf8.hpp>
#include <strictly/engine/tokens/token_set.hpp>
#include <strictly/engine/tokens/token_slices.hpp>
#include <strictly/engine/tokens/token_trie.hpp>
#include <strictly/vocabulary_options.hpp>

namespace strictly::detail {

inline constexpr std::size_t max_vocabulary_size = std::size_t{1} << 22;
inline constexpr std::size_t max_token_size = 1024;  // walks recurse once for each byte

// A model's tokens, arranged for walking and for taking many at once. It knows nothing of grammars.
struct token_index {
  token_index(const std::vector<std::string>& tokens, vocabulary_options given) : options(std::move(given)) {
    size = std::max(tokens.size(), options.logits_size);
    if (options.logits_size != 0 && options.logits_size < tokens.size()) {
      fail("logits_size is " + std::to_string(options.logits_size) + " but there are " +
           std::to_string(tokens.size()) + " tokens");
    }
    std::vector<token_id> controls = options.stops;
    for (const special_token& special : options.special_tokens) controls.push_back(special.id);
    check_sizes(controls);
    token_bits is_control(words());
    for (const token_id id : controls) set_bit(is_control.data(), static_cast<std::uint32_t>(id));
    store(tokens, is_control);
    index();
  }

  [[nodiscard]] std::size_t words() const { return words_for(size); }
  [[nodiscard]] std::string_view bytes(std::uint32_t token) const {
    return {text.data() + offsets[token], offsets[token + 1] - offsets[token]};
  }

  vocabulary_options options;
  std::size_t size = 0;
  std::string text;  // every token's bytes
  std::vector<std::uint32_t> offsets;
  std::uint32_t longest_token = 0;
  std::uint32_t longest_number = 0;        // the most digits in one token
  std::uint32_t longest_continuation = 0;  // of the tokens that begin inside a character
  std::uint32_t last_quote = 0;            // the most bytes that a token has before a quote
  bool spells_any_text = true;  // each byte of UTF-8 is a token, so a mask is never empty for want of one
  token_slices slices;
  token_trie trie;
  token_trie rare_trie;  // the tokens with `rare_tags` or of one byte again, close together in memory

 private:
  [[noreturn]] static void fail(const std::string& cause) {
    throw std::invalid_argument{"strictly: bad vocabulary: " + cause};
  }

  void check_sizes(const std::vector<token_id>& controls) const {
    if (size == 0) fail("it has no tokens");
    if (size > max_vocabulary_size)
      fail("it has more than " + std::to_string(max_vocabulary_size) + " tokens");
    for (const token_id id : controls) {
      if (id >= 0 && static_cast<std::size_t>(id) < size) continue;
      fail("the stop or special token " + std::to_string(id) + " is not among its " + std::to_string(size) +
           " ids; set logits_size if the model has more");
    }
  }

  void store(const std::vector<std::string>& tokens, const token_bits& is_control) {
    offsets.reserve(size + 1);
    offsets.push_back(0);
    text.reserve(tokens.size() * 8);
    for (std::uint32_t token = 0; token != size; ++token) {
      if (token < tokens.size() && !has_bit(is_control.data(), token)) {
        if (tokens[token].size() > max_token_size) {
          fail("token " + std::to_string(token) + " is longer than " + std::to_string(max_token_size) +
               " bytes");
        }
        text += tokens[token];
        if (text.size() >= trie_node::several) fail("its tokens hold more than 2 GB");
      }
      offsets.push_back(static_cast<std::uint32_t>(text.size()));
    }
  }

  void measure(std::string_view spelling) {
    const auto length = static_cast<std::uint32_t>(spelling.size());
    std::uint32_t digits = 0;
    for (std::uint32_t i = 0; i != length; ++i) {
      if (spelling[i] >= '0' && spelling[i] <= '9') ++digits;
      if (spelling[i] == '"') last_quote = std::max(last_quote, i);
    }
    longest_token = std::max(longest_token, length);
    longest_number = std::max(longest_number, digits);
    if ((spelling[0] & 0xC0) == 0x80) longest_continuation = std::max(longest_continuation, length);
  }

  void index() {
    std::vector<trie_entry> entries;
    entries.reserve(size);
    for (std::uint32_t token = 0; token != size; ++token) {
      const std::string_view spelling = bytes(token);
      if (spelling.empty()) continue;
      entries.push_back({spelling.data(), token, static_cast<std::uint16_t>(spelling.size()), 0});
      measure(spelling);
    }
    slices = token_slices{entries, words()};
    std::vector<trie_entry> rare;
    for (const trie_entry& entry : entries) {
      if ((entry.tags & rare_tags) != 0 || entry.size == 1) rare.push_back(entry);
    }
    rare_trie = token_trie{std::move(rare)};
    trie = token_trie{std::move(entries)};
    for (unsigned byte = 0; byte != 0xF5; ++byte) {
      const trie_node* const node = trie.child(trie.root(), static_cast<char>(byte));
      if (byte != 0xC0 && byte != 0xC1 && (node == nullptr || node->tokens == none)) spells_any_text = false;
    }
  }
};

}  // namespace strictly::detail
