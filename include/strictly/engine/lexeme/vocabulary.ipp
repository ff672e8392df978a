#pragma once

#include <memory>
#include <utility>

#include <strictly/engine/lexeme/common_shortcuts.hpp>
#include <strictly/engine/lexeme/vocabulary_data.hpp>
#include <strictly/engine/tokenizer/tiktoken.hpp>
#include <strictly/engine/tokenizer/tokenizer_json.hpp>
#include <strictly/vocabulary.hpp>

namespace strictly {

STRICTLY_DECL vocabulary vocabulary::from_tokens(const std::vector<std::string>& bytes,
                                                 vocabulary_options options) {
  auto data = std::make_shared<const detail::vocabulary_data>(bytes, std::move(options));
  detail::build_common_shortcuts(*data);
  return vocabulary{std::move(data)};
}

STRICTLY_DECL vocabulary vocabulary::from_tokenizer_json(std::string_view json, vocabulary_options options) {
  detail::tokenizer_contents file = detail::read_tokenizer_json(json, std::move(options));
  return from_tokens(file.tokens, std::move(file.options));
}

STRICTLY_DECL vocabulary vocabulary::from_tiktoken(std::string_view ranks, vocabulary_options options) {
  detail::tokenizer_contents file = detail::read_tiktoken(ranks, std::move(options));
  return from_tokens(file.tokens, std::move(file.options));
}

STRICTLY_DECL std::size_t vocabulary::size() const { return data_of(*this).size; }

STRICTLY_DECL std::string_view vocabulary::bytes(token_id id) const {
  return contains(id) ? data_of(*this).bytes(static_cast<std::uint32_t>(id)) : std::string_view{};
}

STRICTLY_DECL std::span<const token_id> vocabulary::stops() const { return data_of(*this).options.stops; }

STRICTLY_DECL std::span<const special_token> vocabulary::special_tokens() const {
  return data_of(*this).options.special_tokens;
}

STRICTLY_DECL std::size_t vocabulary::cache_size() const { return data_of(*this).memos.current()->memory(); }

}  // namespace strictly
