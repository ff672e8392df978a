#pragma once

#include <strictly/engine/lexeme/memo.hpp>
#include <strictly/engine/tokens/token_index.hpp>

namespace strictly::detail {

// What a `vocabulary` is a handle to: the index of its tokens, and the cache of what was worked out from it.
struct vocabulary_data : token_index {
  using token_index::token_index;

  mutable memo_source memos{options.cache_bytes};
};

}  // namespace strictly::detail
