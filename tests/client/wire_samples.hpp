#pragma once

// Replies as each API sends them, and request bodies noted for validation.

#include <fstream>
#include <string>
#include <string_view>

#include <boost/json.hpp>

#include <strictly/chat/hosted/api.hpp>
#include <strictly/detail/json/writer.hpp>

#include "support/data.hpp"

namespace wire_samples {

using strictly::detail::json_quoted;

inline const std::string good_line = R"({"qty":12,"name":"Al"})";

inline std::string chat_body(const std::string& members, const std::string& reason = "stop") {
  return R"({"choices":[{"index":0,"message":{"role":"assistant",)" + members + R"(},"finish_reason":")" +
         reason +
         R"("}],"usage":{"prompt_tokens":9,"completion_tokens":4,"prompt_tokens_details":{"cached_tokens":2},)"
         R"("completion_tokens_details":{"reasoning_tokens":1}}})";
}

inline std::string chat_answer(std::string_view text) {
  return chat_body("\"content\":" + json_quoted(text));
}

inline std::string chat_delta(const std::string& delta, const std::string& reason = "null") {
  return R"(data: {"choices":[{"index":0,"delta":)" + delta + R"(,"finish_reason":)" + reason + "}]}\n\n";
}

inline std::string chat_text(std::string_view text) {
  return chat_delta("{\"content\":" + json_quoted(text) + '}');
}

inline const std::string chat_end = chat_delta("{}", "\"stop\"") + "data: [DONE]\n\n";

inline std::string output_message(std::string_view text, const std::string& phase = "final_answer") {
  return R"({"type":"message","id":"m","role":"assistant","status":"completed","phase":")" + phase +
         R"(","content":[{"type":"output_text","annotations":[],"logprobs":[],"text":)" + json_quoted(text) +
         "}]}";
}

inline std::string responses_body(const std::string& items,
                                  const std::string& state = R"("status":"completed")") {
  return '{' + state + R"(,"output":[)" + items + R"(],"usage":{"input_tokens":9,"output_tokens":4,)" +
         R"("input_tokens_details":{"cached_tokens":2},"output_tokens_details":{"reasoning_tokens":1}}})";
}

inline std::string messages_body(const std::string& blocks, const std::string& reason = "end_turn") {
  return R"({"type":"message","content":[)" + blocks + R"(],"stop_reason":")" + reason +
         R"(","usage":{"input_tokens":6,"cache_creation_input_tokens":1,"cache_read_input_tokens":2,)"
         R"("output_tokens":4}})";
}

inline std::string text_block(std::string_view text) {
  return R"({"type":"text","text":)" + json_quoted(text) + '}';
}

inline std::string named_event(const std::string& type, const std::string& members) {
  return "event: " + type + "\ndata: {\"type\":\"" + type + "\"," + members + "}\n\n";
}

// Parses a body, and adds an OpenAI one to the file that validate_requests.py reads.
inline boost::json::value noted(std::string_view body, strictly::api which) {
  const std::string log = strictly::test::environment("STRICTLY_REQUEST_LOG");
  if (!log.empty() && which != strictly::api::messages) {
    std::ofstream{log, std::ios::app} << R"({"path":")" << endpoint(which) << R"(","body":)" << body << "}\n";
  }
  return boost::json::parse(body);
}

}  // namespace wire_samples
