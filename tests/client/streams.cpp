#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <strictly/chat/hosted/read_reply.hpp>
#include <strictly/compile.hpp>

#include "client/wire_samples.hpp"
#include "tools/shop.hpp"

namespace stream_tests {

using namespace shop;
using namespace strictly;
using namespace wire_samples;

// Byte by byte, the hardest way to cut it.
template <class T = Line>
reply<T> trickle(std::string_view bytes, api which = api::chat_completions, stream_events<T> events = {}) {
  reply_stream<T> stream{which, std::move(events)};
  for (const char& byte : bytes) stream.feed({&byte, 1});
  return std::move(stream).finish();
}

// No prefix that lacks the end of the event holding `last_word` gives a value.
void check_cuts(std::string_view bytes, api which, std::string_view last_word) {
  const std::size_t whole = bytes.find("\n\n", bytes.rfind(last_word)) + 2;
  for (std::size_t size = 0; size < whole; size += size + 40 < whole ? 7 : 1) {
    reply_stream<Line> stream{which};
    stream.feed(bytes.substr(0, size));
    const auto cut = std::move(stream).finish();
    REQUIRE(ending(cut.outcome) == "cut_stream");
  }
}

std::string calls_delta(const std::string& call) { return chat_delta(R"({"tool_calls":[)" + call + "]}"); }

TEST_CASE("a number that may still grow is never shown") {
  std::vector<std::string> seen;
  const auto note = [&](const partial<Line>& line) {
    seen.push_back(std::to_string(line->qty) + (line.is_final(line->qty) ? "! " : "? ") + line->name +
                   (line.is_final(line->name) ? "!" : "?"));
  };
  const std::string bytes =
      chat_text(R"({"qty":1)") + chat_text(R"(2,"name":"A)") + chat_text(R"(l"})") + chat_end;
  CHECK(trickle<Line>(bytes, api::chat_completions, {.on_partial = note})->qty == 12);
  CHECK(seen == std::vector<std::string>{"0? ?", "12! A?", "12! Al!"});
  check_cuts(bytes, api::chat_completions, "\"stop\"");
}

TEST_CASE("half a character is held back, and each element can be taken as it closes") {
  std::vector<std::string> notes;
  std::vector<int> taken;
  const auto note = [&](const partial<Order>& order) {
    while (taken.size() < order.final_size(order->lines)) taken.push_back(order->lines[taken.size()].qty);
    notes.push_back(std::to_string(taken.size()) + order->note);
  };
  const std::string bytes = chat_text(R"({"lines":[{"qty":1,"name":"a"},{"qty":2,)") +
                            chat_text(R"("name":"b"}],"note":"雪\ud83e)") + chat_text(R"(\udd89"})") +
                            chat_end;
  CHECK(trickle<Order>(bytes, api::chat_completions, {.on_partial = note}));
  CHECK(notes == std::vector<std::string>{"1", "2雪", "2雪🦉"});
  CHECK(taken == std::vector{1, 2});
}

TEST_CASE("calls are kept apart by index and by id") {
  const auto [first, second] =
      GENERATE(table<std::string, std::string>({{R"("index":0,)", R"("index":1,)"},
                                                {R"("id":"a",)", R"("id":"b",)"},
                                                {R"("index":0,"id":"a",)", R"("index":0,"id":"b",)"}}));
  const auto start = [](const std::string& key, const std::string& id, const std::string& name) {
    return calls_delta('{' + key + R"("id":")" + id + R"(","function":{"name":")" + name + "\"}}");
  };
  const auto more = [](const std::string& key, std::string_view text) {
    return calls_delta('{' + key + R"("function":{"arguments":)" + json_quoted(text) + "}}");
  };
  const std::string bytes = start(first, "a", "f") + start(second, "b", "g") + more(first, R"({"x")") +
                            more(second, "{\"y\":") + more(first, ":1}") + more("", " ") +
                            more(second, "2}") + start("", "c", "bare") + chat_end;
  std::map<std::size_t, std::string> told;
  const auto answer = trickle<Line>(
      bytes, api::chat_completions,
      {.on_call_start = [&](std::size_t index, const tool_call& call) { told[index] = call.name; },
       .on_call_arguments = [&](std::size_t index, std::string_view text) { told[index] += text; }});
  CHECK(answer.messages.at(0).calls ==
        std::vector<tool_call>{{"a", "f", R"({"x":1} )"}, {"b", "g", R"({"y":2})"}, {"c", "bare", "{}"}});
  CHECK(told == std::map<std::size_t, std::string>{{0, R"(f{"x":1} )"}, {1, R"(g{"y":2})"}, {2, "bare"}});
}

TEST_CASE("a call's name may come in pieces, or again") {
  const auto piece = [](const std::string& name, std::string_view arguments) {
    return calls_delta(R"({"index":0,"function":{"name":")" + name + R"(","arguments":)" +
                       json_quoted(arguments) + "}}");
  };
  const std::vector<tool_call> whole{{"call_0", "find_order", "{ }"}};
  CHECK(trickle(piece("find", "") + piece("_order", "{ }") + chat_end).messages.at(0).calls == whole);
  CHECK(trickle(piece("find_order", "{") + piece("find_order", " }") + chat_end).messages.at(0).calls ==
        whole);
}

TEST_CASE("content may be a list of parts") {
  const auto answer = trickle<prose>(
      chat_delta(R"({"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm"}]}]})") +
      chat_delta("{\"content\":[" + text_block("a") + ',' + text_block("b") + "]}") + chat_text("c") +
      chat_end);
  CHECK(answer->text == "abc");
  CHECK(answer.outcome.reasoning() == "Hm");
}

TEST_CASE("events are framed as the standard says") {
  const std::string end = GENERATE("\n", "\r\n", "\r");
  std::string bytes = "\xEF\xBB\xBF";
  for (const char c : R"(data:{"choices":[{"delta":)"
                      "\ndata: {\"content\":\"a\"}}]}\nid: 4\n\n\n: ping\n\n" +
                          std::string{"data: {\"object\":\"\",\"choices\":[]}\n\n"} + chat_text("b") +
                          chat_end) {
    bytes += c == '\n' ? end : std::string(1, c);
  }
  CHECK(trickle<prose>(bytes)->text == "ab");
}

TEST_CASE("a failure inside a stream is an error that keeps the text") {
  const auto late = trickle(chat_text(good_line) + "data: {\"error\":{\"message\":\"Oops\"}}\n\n" + chat_end);
  CHECK(error_of(late.outcome) == error{client_errc::server_error, "", "Oops"});
  CHECK(late.outcome.text() == good_line);
  CHECK(error_of(trickle(chat_text(good_line) + "data: {\"cho\n\n" + chat_end).outcome).code ==
        client_errc::malformed_reply);
  for (const char* members : {R"("code":"c","message":"Oops")", R"("error":{"type":"c","message":"Oops"})"}) {
    CHECK(trickle(named_event("error", members), api::responses).outcome.cause() == "Oops (c)");
    CHECK(trickle(named_event("error", members), api::messages).outcome.cause() == "Oops (c)");
  }
}

TEST_CASE("a server that does not stream is still read") {
  std::string told;
  CHECK(trickle<Line>(chat_answer(good_line), api::chat_completions,
                      {.on_text = [&](std::string_view text) { told += text; },
                       .on_partial = [&](const partial<Line>& line) { told += line->name; }})
            ->qty == 12);
  CHECK(told == good_line + "Al");
  CHECK(error_of(trickle("<html>Sign in</html>\n\n").outcome).code == client_errc::malformed_reply);
}

TEST_CASE("a Responses stream") {
  const auto added = [](int index, const std::string& item) {
    return named_event("response.output_item.added",
                       "\"output_index\":" + std::to_string(index) + ",\"item\":" + item);
  };
  const auto delta = [](const std::string& kind, int index, std::string_view text) {
    return named_event("response." + kind + ".delta",
                       "\"output_index\":" + std::to_string(index) + ",\"delta\":" + json_quoted(text));
  };
  const auto completed = [](const std::string& items) {
    return named_event("response.completed", "\"response\":" + responses_body(items));
  };
  const std::string start = added(0, R"({"type":"message","phase":"commentary"})") +
                            delta("output_text", 0, "Hm. ") + named_event("keepalive", "\"n\":1");
  std::string text;
  const auto append = [&](std::string_view piece) { text += piece; };

  SECTION("with an answer") {
    const std::string bytes =
        start + added(1, R"({"type":"message"})") + delta("output_text", 1, good_line) +
        completed(output_message("Hm. ", "commentary") + ',' + output_message(good_line));
    const auto answer = trickle<Line>(
        bytes, api::responses,
        {.on_text = append, .on_partial = [&](const partial<Line>& line) { text += line->name; }});
    CHECK(answer->qty == 12);
    CHECK(answer.usage.input_tokens == 9);
    CHECK(text == "Hm. " + good_line + "Al");
    check_cuts(bytes, api::responses, "response.completed");
  }
  SECTION("with a call") {
    const std::string item = R"({"type":"function_call","call_id":"a","name":"f","arguments":")";
    const std::string bytes = start + added(1, item + "\"}") + delta("function_call_arguments", 1, "{ }") +
                              completed(item + "{ }\"}");
    const auto answer =
        trickle<Line>(bytes, api::responses,
                      {.on_call_arguments = [&](std::size_t, std::string_view piece) { append(piece); }});
    CHECK(answer.messages.at(0).calls == std::vector<tool_call>{{"a", "f", "{ }"}});
    CHECK(text == "{ }");
  }
  SECTION("with a refusal") {
    const auto answer =
        trickle<Line>(delta("refusal", 0, "No.") + completed(""), api::responses, {.on_refusal = append});
    CHECK(ending(answer.outcome) == "refusal");
    CHECK(text == "No.");
  }
}

TEST_CASE("a Messages stream") {
  const auto block = [](int index, const std::string& start, const std::vector<std::string>& deltas) {
    const std::string place = "\"index\":" + std::to_string(index);
    std::string events = named_event("content_block_start", place + ",\"content_block\":" + start);
    for (const std::string& delta : deltas)
      events += named_event("content_block_delta", place + ",\"delta\":" + delta);
    return events + named_event("content_block_stop", place);
  };
  const std::string start =
      named_event("message_start", R"("message":{"usage":{"input_tokens":9,"output_tokens":1}})") +
      block(0, R"({"type":"thinking","thinking":""})",
            {R"({"thinking":"H"})", R"({"thinking":"m"})", R"({"signature":"s"})"});
  const std::string end =
      named_event("message_delta", R"("delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":4})");

  const std::string bytes =
      start + block(1, text_block(""), {"{\"text\":" + json_quoted(good_line) + '}'}) + end;
  const auto answer = trickle(bytes, api::messages);
  CHECK(answer->qty == 12);
  CHECK(answer.outcome.reasoning() == "Hm");
  CHECK(answer.usage == usage{.input_tokens = 9, .output_tokens = 4});
  check_cuts(bytes, api::messages, "end_turn");

  const std::string whole = R"({"type":"tool_use","id":"a","name":"f","input":{"x":1}})";
  CHECK(trickle(block(0, whole, {}) + end, api::messages).messages.at(0).calls.at(0).arguments ==
        R"({"x":1})");

  const std::string use = R"({"type":"tool_use","id":"a","name":"f","input":{}})";
  const auto called =
      trickle(start + block(1, use, {R"({"partial_json":"{\"x\""})", R"({"partial_json":":1}"})"}) + end,
              api::messages);
  CHECK(called.messages.at(0).calls == std::vector<tool_call>{{"a", "f", R"({"x":1})"}});
  CHECK(
      called.messages.at(0).anthropic_blocks ==
      R"([{"type":"thinking","signature":"s","thinking":"Hm"},{"type":"tool_use","id":"a","name":"f","input":{"x":1}}])");
}

TEST_CASE("a stream can be held to a run-time schema") {
  std::string last;
  reply_stream<boost::json::value> stream{
      api::chat_completions,
      {.on_partial =
           [&](const partial<boost::json::value>& value) { last = boost::json::serialize(*value); }},
      {.schema = compile(R"({"properties":{"name":{"maxLength":1}}})")}};
  stream.feed(chat_text(R"({"name":"A)") + chat_text(R"(l"})") + chat_end);
  CHECK(last == R"({"name":"A"})");
  const auto answer = std::move(stream).finish();
  CHECK(error_of(answer.outcome).path == "/name");
}

}  // namespace stream_tests
