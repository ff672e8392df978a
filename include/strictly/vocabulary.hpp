#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/engine/lexeme/common_shortcuts.hpp>
#include <strictly/engine/lexeme/vocabulary_data.hpp>
#include <strictly/engine/tokenizer/tiktoken.hpp>
#include <strictly/engine/tokenizer/tokenizer_json.hpp>

namespace strictly {

// A model's tokens, indexed for masking. Make one for each model: it is a cheap handle that threads may
// share, and it holds the cache that makes masks fast. The factories throw `std::invalid_argument`.
class vocabulary {
 public:
  // Entry i is the bytes of token i. An empty one is a control token, which is never text.
  static vocabulary from_tokens(const std::vector<std::string>& bytes, vocabulary_options options = {}) {
    return vocabulary{std::make_shared<const detail::vocabulary_data>(bytes, std::move(options))};
  }

  static vocabulary from_tokenizer_json(std::string_view json, vocabulary_options options = {}) {
    auto read = detail::read_tokenizer_json(json, std::move(options));
    return from_tokens(read.tokens, std::move(read.options));
  }

  static vocabulary from_tiktoken(std::string_view ranks, vocabulary_options options = {}) {
    auto read = detail::read_tiktoken(ranks, std::move(options));
    return from_tokens(read.tokens, std::move(read.options));
  }

  // The number of ids, which is the width of the logits.
  [[nodiscard]] std::size_t size() const { return data_->size; }
  [[nodiscard]] std::size_t mask_words() const { return data_->words(); }
  [[nodiscard]] bool contains(token_id id) const { return id >= 0 && static_cast<std::size_t>(id) < size(); }

  // Empty for a control token and for an id out of range.
  [[nodiscard]] std::string_view bytes(token_id id) const {
    return contains(id) ? data_->bytes(static_cast<std::uint32_t>(id)) : std::string_view{};
  }

  [[nodiscard]] std::span<const token_id> stops() const { return data_->options.stops; }
  [[nodiscard]] std::span<const special_token> special_tokens() const {
    return data_->options.special_tokens;
  }

  // What the mask cache holds now, in bytes.
  [[nodiscard]] std::size_t cache_size() const { return data_->memos.current()->memory(); }

  [[nodiscard]] const detail::vocabulary_data& data() const { return *data_; }

 private:
  explicit vocabulary(std::shared_ptr<const detail::vocabulary_data> data) : data_(std::move(data)) {
    detail::build_common_shortcuts(*data_);
  }

  std::shared_ptr<const detail::vocabulary_data> data_;
};

}  // namespace strictly
