#pragma once

#include <cstdint>
#include <string_view>

#include <strictly/error.hpp>

namespace strictly {

// The protocol in which a hosted model is asked.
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
struct detail::error_domain<client_errc> {
  static constexpr const char* name = "strictly.client";
  static constexpr const char* messages[] = {"the server refused the request",
                                             "the server did not accept the credentials",
                                             "the credentials do not permit this request",
                                             "the server has no such model or resource",
                                             "the server limits the rate of requests",
                                             "the server failed",
                                             "no reply arrived whole",
                                             "the server did not answer in time",
                                             "the reply is too large",
                                             "the reply is not what the API describes",
                                             "the batch has no result for this request"};
};

}  // namespace strictly
