#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <strictly/detail/core/build_mode.hpp>
#include <strictly/detail/core/shared_handle.hpp>
#include <strictly/vocabulary_options.hpp>

namespace strictly {

namespace detail {
struct vocabulary_data;
}

// A model's tokens, indexed for masking, with the cache that makes masks fast. Make one for each model and
// share it: a copy is cheap, and any number of threads may use one.
//
// Each factory takes some tens of milliseconds for a real model. It throws `std::invalid_argument`, with the
// place and the cause, for input that is malformed or past a limit.
class vocabulary : public detail::shared_handle<detail::vocabulary_data> {
 public:
  // Entry i is the bytes of token i. An empty one is a control token, which is never text.
  static vocabulary from_tokens(const std::vector<std::string>& bytes, vocabulary_options options = {});

  // From the text of a Hugging Face tokenizer.json. Its special tokens are added to those of `options`.
  static vocabulary from_tokenizer_json(std::string_view json, vocabulary_options options = {});

  // From the text of a tiktoken file. That lists no control tokens, so the vocabulary grows to hold those
  // that `options` names.
  static vocabulary from_tiktoken(std::string_view ranks, vocabulary_options options = {});

  // The number of ids, which is the width of the logits.
  [[nodiscard]] std::size_t size() const;

  // The number of 32-bit words in a mask.
  [[nodiscard]] std::size_t mask_words() const { return (size() + 31) / 32; }

  [[nodiscard]] bool contains(token_id id) const { return id >= 0 && static_cast<std::size_t>(id) < size(); }

  // A token's text; empty for a control token and for an id out of range. Like the two lists below, it is
  // valid as long as any copy of the vocabulary is.
  [[nodiscard]] std::string_view bytes(token_id id) const;
  [[nodiscard]] std::span<const token_id> stops() const;
  [[nodiscard]] std::span<const special_token> special_tokens() const;

  // How many bytes the mask cache holds now.
  [[nodiscard]] std::size_t cache_size() const;

 private:
  using shared_handle::shared_handle;
};

}  // namespace strictly

#ifndef STRICTLY_SEPARATE_COMPILATION
#include <strictly/engine/lexeme/vocabulary.ipp>
#endif
