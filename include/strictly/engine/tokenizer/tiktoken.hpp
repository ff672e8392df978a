#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/detail/core/base64.hpp>
#include <strictly/engine/tokenizer/tokenizer_file.hpp>

namespace strictly::detail {

// Removes the next run of visible characters from `line` and returns it.
inline std::string_view take_field(std::string_view& line) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  const auto first = std::find_if_not(line.begin(), line.end(), is_blank);
  const auto last = std::find_if(first, line.end(), is_blank);
  line = {last, line.end()};
  return {first, last};
}

// Reads a file of lines that each hold a token in base64 and its id. Throws `std::invalid_argument`.
inline tokenizer_contents read_tiktoken(std::string_view file, vocabulary_options options) {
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
    const auto id = whole_number(rank);
    const std::string cause = id ? slots.put(*id, bytes) : "the id is not a whole number";
    if (!cause.empty()) refuse(cause);
  }
  if (slots.tokens.empty()) refuse_tokenizer("the file", "it has no tokens");
  // The file lists no control tokens, so the vocabulary grows to hold those that the options name.
  const auto make_room = [&](token_id id) {
    if (id < 0 || std::cmp_less(id, slots.tokens.size())) return;
    const std::string cause = slots.put(static_cast<std::uint64_t>(id), {});
    if (!cause.empty()) refuse_tokenizer("the options", cause);
  };
  for (const token_id id : options.stops) make_room(id);
  for (const special_token& token : options.special_tokens) make_room(token.id);
  return {std::move(slots.tokens), std::move(options)};
}

}  // namespace strictly::detail
