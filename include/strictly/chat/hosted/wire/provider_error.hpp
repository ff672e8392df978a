#pragma once

#include <strictly/chat/hosted/api.hpp>
#include <strictly/chat/hosted/wire/reply_document.hpp>

namespace strictly::detail {

// The start of a body, quoted for a message.
inline std::string excerpt(std::string_view text) {
  std::size_t size = text.size() < 200 ? text.size() : 200;
  while (size != text.size() && size != 0 && (text[size] & 0xC0) == 0x80) --size;
  return json_quoted(text.substr(0, size)) + (size == text.size() ? "" : "...");
}

// What a provider says went wrong. Some wrap it in `error`, some do not, and some send only a string.
inline std::string provider_message(json_view body) {
  const json_view report = body["error"].is_null() ? body : body["error"];
  std::string out{report.is_string() ? report.text() : report["message"].text()};
  if (out.empty()) return out;
  const std::string_view code = report["code"].is_string() ? report["code"].text() : report["type"].text();
  if (!code.empty()) out.append(" (").append(code).append(")");
  if (const json_view parameter = report["param"]; parameter.is_string()) {
    out.append(" (at ").append(parameter.text()).append(")");
  }
  return out;
}

// A failure reported inside a reply whose status was 200.
inline error reported_error(json_view body) {
  const std::string cause = provider_message(body);
  return {client_errc::server_error, {}, cause.empty() ? "the server failed without giving a cause" : cause};
}

inline error malformed_reply(const std::string& problem, std::string_view text) {
  return {client_errc::malformed_reply, {}, problem + ": " + excerpt(text)};
}

// For a text whose root is no object. `subject` is such as "the reply".
inline error unreadable_reply(const std::string& subject, const json_document& document,
                              std::string_view text) {
  if (document.is_past_limit())
    return {client_errc::too_large, {}, subject + " is past a limit: " + document.problem()};
  return malformed_reply(subject + " is no JSON object (" + document.problem() + ")", text);
}

inline bool is_success(int status) { return status >= 200 && status < 300; }

inline client_errc status_code(int status) {
  switch (status) {
    case 401: return client_errc::authentication;
    case 403: return client_errc::permission_denied;
    case 404: return client_errc::not_found;
    case 408: return client_errc::timeout;
    case 429: return client_errc::rate_limited;
    default: break;
  }
  if (status >= 500) return client_errc::server_error;
  return status >= 400 ? client_errc::bad_request : client_errc::transport;
}

inline error status_error(int status, std::string_view body) {
  const std::string cause = provider_message(reply_document(body).root());
  const std::string prefix = "HTTP " + std::to_string(status) + ": ";
  return {status_code(status), {}, prefix + (cause.empty() ? excerpt(body) : cause)};
}

}  // namespace strictly::detail
