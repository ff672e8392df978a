#pragma once

#include <cstdint>

namespace strictly {

// Whose JSON Schema to write, and in which API's form. What a provider cannot take moves into the
// description.
enum class dialect : std::uint8_t {
  openai,            // tools in the form of Chat Completions
  openai_responses,  // the same schemas; tools in the form of Responses
  openai_fine_tuned,
  openai_fine_tuned_responses,
  anthropic,
  gemini,
  llama_cpp,  // its server
  standard,   // JSON Schema 2020-12, with every constraint and the range of every integer type
};

namespace detail {

// What surrounds a schema in a request.
enum class api_form : std::uint8_t { chat, responses, messages, gemini };

constexpr api_form tool_form_of(dialect target) {
  switch (target) {
    case dialect::openai_responses:
    case dialect::openai_fine_tuned_responses: return api_form::responses;
    case dialect::anthropic: return api_form::messages;
    case dialect::gemini: return api_form::gemini;
    default: return api_form::chat;
  }
}

constexpr bool is_fine_tuned(dialect target) {
  return target == dialect::openai_fine_tuned || target == dialect::openai_fine_tuned_responses;
}

constexpr bool is_openai(dialect target) {
  return target == dialect::openai || target == dialect::openai_responses || is_fine_tuned(target);
}

}  // namespace detail
}  // namespace strictly
