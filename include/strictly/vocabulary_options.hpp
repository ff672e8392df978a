#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace strictly {

using token_id = std::int32_t;

// A token that is never text. Its spelling lets it serve as a marker, such as "</think>".
struct special_token {
  std::string text;
  token_id id = 0;
};

struct vocabulary_options {
  // Every token that ends a turn.
  std::vector<token_id> stops{};
  std::vector<special_token> special_tokens{};
  // The width of the model's logits, where that exceeds the number of tokens.
  std::size_t logits_size = 0;
  // The model's tokenizer, adding no special token and no leading space. Forced text is split with it.
  std::function<std::vector<token_id>(std::string_view)> encode{};
  // The tokenizer drops a space at the start of a text, so one is allowed there with any whitespace style.
  bool strips_leading_space = false;
  // The bound on what masks cache, for all grammars and threads together.
  std::size_t cache_bytes = std::size_t{48} << 20;
};

}  // namespace strictly
