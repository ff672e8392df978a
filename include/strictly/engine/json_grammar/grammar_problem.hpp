#pragma once

#include <cstdint>

namespace strictly::detail {

// Why a shape has no grammar.
struct grammar_problem {
  bool is_too_large = false;  // or else it admits nothing
  std::uint32_t node = 0;
};

}  // namespace strictly::detail
