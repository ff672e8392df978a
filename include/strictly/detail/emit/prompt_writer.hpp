#pragma once

#include <strictly/detail/core/static_text.hpp>
#include <strictly/detail/emit/schema_writer.hpp>
#include <strictly/detail/shape/refusal_key.hpp>

namespace strictly::detail {

// Tells a local model what to write: a mask conveys neither descriptions nor the way to refuse. `out` takes
// `append(const char*, size)`.
template <class Text>
constexpr void append_prompt(Text& out, const shape& value, bool allow_refusal) {
  // In words, and first: a small model copies the last JSON that it saw, and would refuse every time.
  if (allow_refusal) {
    append_literal(out, "To decline a request, give the reason in a JSON object under the key ");
    append_refusal_key(out, value);
    append_literal(out, ". ");
  }
  append_literal(out, "Answer with JSON that follows this JSON Schema:\n");
  append_schema(out, value, dialect::standard, true);
}

}  // namespace strictly::detail
