#pragma once

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/chat/hosted/anthropic_request.hpp>
#include <strictly/chat/hosted/openai_request.hpp>
#include <strictly/chat/hosted/request_writer.hpp>
#include <strictly/chat/tools/answer.hpp>
#include <strictly/chat/tools/request.hpp>
#include <strictly/detail/core/utf8.hpp>
#include <strictly/json_schema.hpp>

namespace strictly {

namespace detail {

inline bool mentions_json(const message& said) {
  constexpr std::string_view word = "json";
  const auto same_letter = [](char written, char lower) { return (written | 0x20) == lower; };
  return std::search(said.text.begin(), said.text.end(), word.begin(), word.end(), same_letter) !=
         said.text.end();
}

inline void check_messages(const conversation& messages) {
  for (std::size_t i = 0; i != messages.size(); ++i) {
    const message& said = messages[i];
    const auto refuse = [&](const char* problem) {
      throw std::invalid_argument{"messages[" + std::to_string(i) + "] " + problem};
    };
    if (!is_valid_utf8(said.text)) refuse("is not UTF-8");
    if (!said.images.empty() && said.role != role::user) refuse("has images, which only a user's may have");
    if (!said.calls.empty() && said.role != role::assistant) refuse("has calls, but is not an assistant's");
    if (said.role == role::tool && said.call_id.empty()) refuse("is a tool's, but has no call_id");
  }
}

inline void check_json_mode(const request& asked, api which) {
  if (which == api::messages) throw std::invalid_argument{"Messages has no JSON mode: ask for a schema"};
  if (std::none_of(asked.messages.begin(), asked.messages.end(), mentions_json)) {
    throw std::invalid_argument{"JSON mode needs the word \"JSON\" in a message"};
  }
}

inline std::string write_request(const request& asked, const answer_format& format,
                                 const wire_options& wire) {
  check_messages(asked.messages);
  check_tool_choice(asked);
  if (format.kind == answer_kind::json_object) check_json_mode(asked, wire.api);
  if (asked.extra.contains("stream")) throw std::invalid_argument{"\"stream\" is an option, not an extra"};
  const auto fits = [](std::string_view text, dialect target) {
    return provider_problems(text, target).empty();
  };
  request_writer out{asked, format, wire, fits};
  switch (wire.api) {
    case api::chat_completions: write_chat_request(out); break;
    case api::responses: write_responses_request(out); break;
    case api::messages: write_messages_request(out); break;
  }
  return std::move(out).finish();
}

}  // namespace detail

// The JSON to post to `endpoint(wire.api)`. Throws `std::invalid_argument` for a request that the API is
// known to refuse.
template <class T = prose, class Identity = detail::identity_of<T>>
[[nodiscard]] std::string request_body(const request& asked, const wire_options& wire = {},
                                       const answer_options<T, Identity>& options = {}) {
  return detail::write_request(asked, detail::format_of(options), wire);
}

}  // namespace strictly
