#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/beast/core/detail/base64.hpp>

#include <strictly/engine/tokenizer/tokenizer_file.hpp>
#include <strictly/vocabulary.hpp>

namespace strictly {
namespace detail {

// Removes the next run of visible characters from `line` and returns it.
inline std::string_view take_field(std::string_view& line) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  const auto first = std::find_if_not(line.begin(), line.end(), is_blank);
  const auto last = std::find_if(first, line.end(), is_blank);
  line = {last, line.end()};
  return {first, last};
}

inline bool decode_base64(std::string_view text, std::string& bytes) {
  bytes.resize(text.size());
  const auto [written, read] = boost::beast::detail::base64::decode(bytes.data(), text.data(), text.size());
  bytes.resize(written);
  return read % 4 != 1 && text.find_first_not_of('=', read) == std::string_view::npos;
}

inline std::vector<std::string> read_tiktoken(std::string_view file) {
  token_slots slots;
  std::string bytes;
  std::string_view rest = tokenizer_content(file);
  for (std::size_t line_number = 1; !rest.empty(); ++line_number) {
    const auto refuse = [&](std::string_view cause) {
      refuse_tokenizer("line " + std::to_string(line_number), cause);
    };
    std::string_view line{
        rest.begin(), std::find_if(rest.begin(), rest.end(), [](char c) { return c == '\n' || c == '\r'; })};
    rest.remove_prefix(line.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));

    const std::string_view token = take_field(line);
    if (token.empty()) continue;
    const std::string_view rank = take_field(line);
    if (rank.empty() || !take_field(line).empty()) refuse("expected a token in base64, a space and its id");
    if (!decode_base64(token, bytes)) refuse("the token is not base64");
    std::uint64_t id = 0;
    const auto [end, failure] = std::from_chars(rank.data(), rank.data() + rank.size(), id);
    if (failure != std::errc{} || end != rank.data() + rank.size()) refuse("the id is not a whole number");
    if (const std::string cause = slots.put(id, bytes); !cause.empty()) refuse(cause);
  }
  if (slots.tokens.empty()) refuse_tokenizer("the file", "it has no tokens");
  return std::move(slots.tokens);
}

}  // namespace detail

// The file lists no control tokens, so the vocabulary grows to hold those that the options name.
inline vocabulary vocabulary::from_tiktoken(std::string_view ranks, vocabulary_options options) {
  detail::token_slots slots{detail::read_tiktoken(ranks)};
  const auto make_room = [&](token_id id) {
    if (id < 0 || static_cast<std::size_t>(id) < slots.tokens.size()) return;
    const std::string cause = slots.put(static_cast<std::uint64_t>(id), {});
    if (!cause.empty()) detail::refuse_tokenizer("the options", cause);
  };
  for (const token_id id : options.stops) make_room(id);
  for (const special_token& token : options.special_tokens) make_room(token.id);
  return from_tokens(slots.tokens, std::move(options));
}

}  // namespace strictly
