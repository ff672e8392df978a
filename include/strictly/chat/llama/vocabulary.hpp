#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <llama.h>

#include <strictly/vocabulary.hpp>

namespace strictly {
namespace detail {

// llama.cpp's calls that fill a buffer return the size that they need, some with a minus sign.
template <class Buffer, class Fill>
Buffer filled_by(std::size_t likely_size, Fill fill) {
  constexpr std::size_t largest = std::numeric_limits<std::int32_t>::max();
  Buffer buffer;
  for (std::size_t size = likely_size; size <= largest;) {
    buffer.resize(size);
    const std::int64_t result = fill(buffer.data(), static_cast<std::int32_t>(size));
    size = static_cast<std::size_t>(result < 0 ? -result : result);
    if (size > buffer.size()) continue;
    buffer.resize(size);
    return buffer;
  }
  throw std::length_error{"strictly: llama.cpp takes no text of 2 GB or more"};
}

inline std::string llama_piece(const llama_vocab* tokenizer, token_id id) {
  return filled_by<std::string>(15, [&](char* out, std::int32_t size) {
    return llama_token_to_piece(tokenizer, id, out, size, 0, true);
  });
}

// Adds no token and reads no control token. User-defined tokens are read whatever llama.cpp is told.
inline std::vector<token_id> llama_tokens(const llama_vocab* tokenizer, std::string_view text) {
  return filled_by<std::vector<token_id>>(text.size() + 2, [&](token_id* out, std::int32_t size) {
    return llama_tokenize(tokenizer, text.data(), static_cast<std::int32_t>(text.size()), out, size, false,
                          false);
  });
}

// SentencePiece puts a space before a text. A line break goes first to take that space, and both are dropped.
inline std::vector<token_id> llama_tokens_without_space(const llama_vocab* tokenizer, std::string_view text) {
  std::vector<token_id> tokens = llama_tokens(tokenizer, std::string{"\n"}.append(text));
  auto rest = tokens.begin();
  while (rest != tokens.end() && llama_piece(tokenizer, *rest++).find('\n') == std::string::npos) continue;
  tokens.erase(tokens.begin(), rest);
  return tokens;
}

// User-defined tokens are a mix: markers such as <tool_call>, and text such as runs of spaces or <table>. The
// markers are those that the chat template uses.
inline bool is_special(const llama_vocab* tokenizer, token_id id, std::string_view piece,
                       std::string_view chat_template) {
  const auto has = [&](int flags) { return (llama_vocab_get_attr(tokenizer, id) & flags) != 0; };
  if (has(LLAMA_TOKEN_ATTR_CONTROL | LLAMA_TOKEN_ATTR_UNKNOWN | LLAMA_TOKEN_ATTR_UNUSED)) return true;
  if (llama_vocab_is_eog(tokenizer, id)) return true;
  const bool is_bracketed = piece.size() > 2 && (piece.front() == '<' || piece.front() == '[');
  return has(LLAMA_TOKEN_ATTR_USER_DEFINED) && is_bracketed &&
         chat_template.find(piece) != std::string_view::npos;
}

inline std::string own_chat_template(const llama_model* weights) {
  const char* const text = llama_model_chat_template(weights, nullptr);
  return text != nullptr ? text : "";
}

inline vocabulary llama_vocabulary(const std::shared_ptr<const llama_model>& weights,
                                   vocabulary_options options) {
  const llama_vocab* const tokenizer = weights ? llama_model_get_vocab(weights.get()) : nullptr;
  if (tokenizer == nullptr || llama_vocab_type(tokenizer) == LLAMA_VOCAB_TYPE_NONE) {
    throw std::invalid_argument{"strictly: bad vocabulary: the model is null or has no tokenizer"};
  }
  const std::string chat_template = own_chat_template(weights.get());
  std::vector<std::string> tokens;
  for (token_id id = 0; id != llama_vocab_n_tokens(tokenizer); ++id) {
    const std::string& piece = tokens.emplace_back(llama_piece(tokenizer, id));
    if (llama_vocab_is_eog(tokenizer, id)) options.stops.push_back(id);
    if (is_special(tokenizer, id, piece, chat_template)) options.special_tokens.push_back({piece, id});
  }
  const std::vector<token_id> probe = llama_tokens(tokenizer, "a");
  options.strips_leading_space = !probe.empty() && llama_piece(tokenizer, probe[0]).starts_with(' ');
  if (!options.encode) {
    const auto split = options.strips_leading_space ? llama_tokens_without_space : llama_tokens;
    options.encode = [weights, split](std::string_view text) {
      return split(llama_model_get_vocab(weights.get()), text);
    };
  }
  return vocabulary::from_tokens(tokens, std::move(options));
}

}  // namespace detail

namespace llama {

// A model's vocabulary, with every end-of-generation token as a stop, its special tokens and its tokenizer.
// Those in `options` are kept too. The model must outlive the result.
[[nodiscard]] inline vocabulary make_vocabulary(const llama_model* weights, vocabulary_options options = {}) {
  return detail::llama_vocabulary({std::shared_ptr<const void>{}, weights}, std::move(options));
}

}  // namespace llama
}  // namespace strictly
