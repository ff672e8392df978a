#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <strictly/chat/hosted/read_reply.hpp>

#include "client/wire_samples.hpp"
#include "tools/shop.hpp"

namespace reply_tests {

using Catch::Matchers::ContainsSubstring;
using namespace shop;
using namespace strictly;
using namespace wire_samples;

reply<Line> read(const std::string& body, api which = api::chat_completions) {
  return read_reply<Line>({.body = body}, which);
}

constexpr usage sample_usage{
    .input_tokens = 9, .output_tokens = 4, .cached_tokens = 2, .reasoning_tokens = 1};

TEST_CASE("a reply holds the value, the usage and the request id") {
  const auto chat = read_reply<Line>({.body = chat_answer(good_line), .request_id = "req_1"});
  CHECK(chat->qty == 12);
  CHECK(chat.outcome.text() == good_line);
  CHECK(chat.usage == sample_usage);
  CHECK(chat.request_id == "req_1");
  CHECK(chat.messages == conversation{assistant_message(good_line)});
  const auto responses = read(responses_body(output_message(good_line)), api::responses);
  CHECK(responses->name == "Al");
  CHECK(responses.usage == sample_usage);
  const auto messages =
      read(messages_body(text_block(R"({"qty":12,)") + ',' + text_block(R"("name":"Al"})")), api::messages);
  CHECK(messages->name == "Al");
  CHECK(messages.usage == usage{.input_tokens = 9, .output_tokens = 4, .cached_tokens = 2});
}

TEST_CASE("a refusal, a cut and a filter are told apart before parsing, and keep text and usage") {
  const auto check = [](const reply<Line>& answer, const char* how, const std::string& text) {
    CHECK(ending(answer.outcome) == how);
    CHECK(answer.outcome.text() == text);
    CHECK(answer.usage.output_tokens == 4);
  };
  check(read(chat_body(R"("content":null,"refusal":"No.")")), "refusal", "No.");
  check(read(chat_body(R"("content":null)", "length")), "length", "");
  check(read(chat_body("\"content\":" + json_quoted(good_line), "length")), "length", good_line);
  check(read(chat_body(R"("content":"{")", "content_filter")), "content_filter", "{");
  check(read(chat_body("\"refusal\":\"\",\"content\":" + json_quoted(good_line))), "value", good_line);

  const auto stopped = [](const std::string& reason) {
    return responses_body(output_message("{"),
                          R"("status":"incomplete","incomplete_details":{"reason":")" + reason + "\"}");
  };
  check(read(stopped("max_output_tokens"), api::responses), "length", "{");
  check(read(stopped("content_filter"), api::responses), "content_filter", "{");
  check(read(stopped("new_reason"), api::responses), "other", "{");
  check(read(responses_body("", R"("status":"queued")"), api::responses), "other", "");
  check(read(responses_body("", R"("status":"cancelled")"), api::responses), "cancelled", "");
  check(read(responses_body(R"({"type":"message","content":[{"type":"refusal","refusal":"No."}]})"),
             api::responses),
        "refusal", "No.");

  check(read(messages_body(text_block("I cannot"), "refusal"), api::messages), "refusal", "I cannot");
  check(read(messages_body(text_block("{"), "max_tokens"), api::messages), "length", "{");
  check(read(messages_body("", "model_context_window_exceeded"), api::messages), "length", "");
}

TEST_CASE("remote text is checked against every constraint") {
  const auto answer = read(chat_answer(R"({"qty":100,"name":"x"})"));
  CHECK(error_of(answer.outcome).path == "/qty");
  CHECK(answer.usage == sample_usage);
  const auto wordy = read(chat_answer("Sure! Twelve."));
  CHECK(ending(wordy.outcome) == "error");
  CHECK(wordy.outcome.text() == "Sure! Twelve.");
}

TEST_CASE("only the final answer of a response is parsed") {
  const std::string items =
      R"({"type":"reasoning","summary":[{"text":"Hm"}]},{"type":"new_kind","content":7},)" +
      output_message("First I look.") + ',' + output_message(good_line) + ',' +
      output_message(R"({"qty":1,"name":"draft"})", "commentary");
  const auto answer = read(responses_body(items), api::responses);
  CHECK(answer->qty == 12);
  CHECK(answer.outcome.reasoning() == "Hm");
}

TEST_CASE("calls are found whatever the finish reason, unless the reply was cut") {
  const std::string calls = R"("tool_calls":[{"id":"a","function":{"name":"f","arguments":"{\"id\":1}"}},
                                             {"function":{"name":"g","arguments":""}}])";
  const auto forced = read(chat_body(calls, "stop"));
  CHECK(ending(forced.outcome) == "tool_calls");
  CHECK(forced.messages.at(0).calls ==
        std::vector<tool_call>{{"a", "f", R"({"id":1})"}, {"call_1", "g", "{}"}});
  const auto cut = read(chat_body(calls, "length"));
  CHECK(ending(cut.outcome) == "length");
  CHECK(cut.calls().empty());
  const auto item =
      read(responses_body(R"({"type":"function_call","id":"fc","call_id":"a","name":"f","arguments":"{}"})"),
           api::responses);
  CHECK(item.messages.at(0).calls == std::vector<tool_call>{{"a", "f", "{}"}});
}

TEST_CASE("Anthropic's arguments keep the model's own text") {
  const std::string first = R"({"x": 0.30000000000000004, "x": 123456789012345678901, "input": {}})";
  const std::string blocks = text_block(R"("input": {})") +
                             R"(,{"type":"server_tool_use","input":{"q":1}},)" +
                             R"({"type":"tool_use","name":"input","id":"a","input" : )" + first +
                             R"( },{"input":{"n":1.50},"type":"tool_use","name":"g","id":"b"},)" +
                             R"({"\u0069nput":{"n":2},"type":"tool_use","name":"h","id":"c"})";
  CHECK(read(messages_body(blocks, "tool_use"), api::messages).messages.at(0).calls ==
        std::vector<tool_call>{{"a", "input", first}, {"b", "g", R"({"n":1.50})"}, {"c", "h", R"({"n":2})"}});
}

TEST_CASE("a failure gives its kind and the provider's words") {
  const auto failure = [](int status, std::string_view body) {
    return error_of(read_reply<Line>({status, body}).outcome);
  };
  CHECK(failure(400, R"({"error":{"message":"Bad schema","type":"t","param":"tools","code":"invalid"}})") ==
        error{client_errc::bad_request, "", "HTTP 400: Bad schema (invalid) (at tools)"});
  CHECK(failure(401, R"({"message":"Who?"})") == error{client_errc::authentication, "", "HTTP 401: Who?"});
  CHECK(failure(404, R"({"error":"no model"})") == error{client_errc::not_found, "", "HTTP 404: no model"});
  CHECK(failure(429, "").code == client_errc::rate_limited);
  CHECK(failure(500, R"({"error":{"code":500,"message":"Oops","type":"server_error"}})").message ==
        "HTTP 500: Oops (server_error)");
  CHECK(failure(502, "<html>Bad gateway") ==
        error{client_errc::server_error, "", "HTTP 502: \"<html>Bad gateway\""});
  CHECK(failure(200, R"({"error":{"message":"Late"}})") == error{client_errc::server_error, "", "Late"});
  const std::string failed =
      responses_body("", R"("status":"failed","error":{"code":"c","message":"Broke"})");
  CHECK(error_of(read(failed, api::responses).outcome).message == "Broke (c)");
}

TEST_CASE("a body that is no reply is an error, for every API") {
  const api which = GENERATE(api::chat_completions, api::responses, api::messages);
  for (const std::string& body :
       std::vector<std::string>{"", "Hello", "[]", "{}", R"({"choices":[]})", R"({"choices":[7]})",
                                R"({"output":7,"content":7})", std::string(200'000, '[')}) {
    const auto answer = read(body, which);
    CHECK(error_of(answer.outcome).code ==
          (body.size() > 1000 ? client_errc::too_large : client_errc::malformed_reply));
    CHECK(answer.outcome.cause().size() < 300);
    CHECK(answer.outcome.text() == body);
  }
}

TEST_CASE("a reply survives a byte-order mark, CRLF and another key order") {
  const std::string body =
      "\xEF\xBB\xBF\r\n{\"choices\": [\r\n{\"finish_reason\": \"stop\",\r\n\"message\": {\"content\": " +
      json_quoted(R"({"name":"Al","qty":12})") + "}}]}\r\n\r\n";
  CHECK(read(body)->qty == 12);
}

TEST_CASE("counts are read however they are spelled") {
  const std::string body = R"({"output":[],"usage":{"input_tokens":9.0,"output_tokens":"4",
      "input_tokens_details":{"cached_tokens":-2},"output_tokens_details":{"reasoning_tokens":"1x"}}})";
  CHECK(read(body, api::responses).usage == usage{.input_tokens = 9, .output_tokens = 4});
}

}  // namespace reply_tests
