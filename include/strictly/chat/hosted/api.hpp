#pragma once

#include <cstdint>
#include <string_view>

#include <strictly/error.hpp>

namespace strictly {

enum class api : std::uint8_t {
  chat_completions,  // OpenAI's, which most other servers also speak
  responses,         // OpenAI's
  messages,          // Anthropic's
};

// Where requests are posted, below the base URL as each provider's SDK writes it.
[[nodiscard]] constexpr std::string_view endpoint(api which) {
  switch (which) {
    case api::chat_completions: return "/chat/completions";
    case api::responses: return "/responses";
    case api::messages: break;
  }
  return "/v1/messages";
}

enum class client_errc : std::uint8_t {
  bad_request = 1,    // 400, and any other 4xx not named here
  authentication,     // 401
  permission_denied,  // 403
  not_found,          // 404
  rate_limited,       // 429
  server_error,       // 5xx, or a failure reported after a 200
  transport,          // no reply arrived whole: the name, the connection, TLS or a redirect failed
  timeout,
  too_large,
  malformed_reply,  // not what the API describes
  no_result,        // a batch has no line for this request
};

template <>
inline constexpr std::string_view detail::error_domain<client_errc> = "strictly.client";

}  // namespace strictly
