#pragma once

// What withholding tokens for lack of budget does to the value.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <strictly/detail/core/inlining.hpp>
#include <strictly/detail/json/pointer.hpp>
#include <strictly/detail/json/scanner.hpp>

namespace strictly::detail {

// From least to most.
enum class harm : std::uint8_t {
  none,               // only whitespace, or another way to split the same text, is withheld
  narrowed,           // free text can go on, though not with every token
  perhaps_shortened,  // a list cannot go on, and the model may not have wanted it to
  shortened,
  altered,  // another kind of value cannot be what it could have been
};

// Seen from the start of the token.
enum class harmed_part : std::uint8_t { whole, open_scalar, next_value, container };

struct budget_effect {
  harm degree = harm::none;
  harmed_part part = harmed_part::whole;
  std::uint32_t level = 0;  // of a container's nesting, where the root's is 1

  void worsen(const budget_effect& other) {
    if (other.degree > degree) *this = other;
  }
};

// The JSON Pointer of the part that was harmed by the token at `offset`.
STRICTLY_COLD inline std::string pointer_to(const budget_effect& effect, std::string_view json,
                                            std::size_t offset) {
  if (effect.part == harmed_part::whole) return {};
  if (effect.part == harmed_part::open_scalar) return pointer_at(json, offset == 0 ? 0 : offset - 1);
  scanner tokens{unbounded};
  tokens.extend(json, true);
  for (json_token next = tokens.next(); next < json_token::end; next = tokens.next()) {
    const bool is_it =
        effect.part == harmed_part::container
            ? next == json_token::close && tokens.depth() < effect.level && tokens.position() > offset
            : next < json_token::key && tokens.start() >= offset;
    if (is_it) return pointer_at(json, tokens.position() - 1);
  }
  return pointer_at(json, offset);
}

}  // namespace strictly::detail
