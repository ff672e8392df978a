#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include <boost/json.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <strictly/chat/hosted/read_reply.hpp>
#include <strictly/chat/hosted/request_body.hpp>
#include <strictly/compile.hpp>

#include "client/wire_samples.hpp"
#include "tools/shop.hpp"

namespace request_tests {

using Catch::Matchers::ContainsSubstring;
using namespace shop;
using namespace strictly;
using namespace wire_samples;

struct Tree {
  std::vector<Tree> children;
};
BOOST_DESCRIBE_STRUCT(Tree, (), (children))

struct Spaced {};
BOOST_DESCRIBE_STRUCT(Spaced, (), ())
STRICTLY_ANNOTATE(Spaced, about{.name = "two words"})

boost::json::value json(std::string_view text) { return boost::json::parse(text); }

template <class T = prose>
boost::json::value body(const request& asked, const wire_options& wire = {},
                        const answer_options<T>& options = {}) {
  return noted(request_body<T>(asked, wire, options), wire.api);
}

request hello() { return {.model = "m", .messages = {user_message("Hi")}}; }

request with_tools(tool_choice choice = {}) {
  static std::vector<std::string> log;
  return {
      .model = "m", .messages = {user_message("Hi")}, .tools = tools(log), .tool_choice = std::move(choice)};
}

TEST_CASE("a request holds only what was asked for") {
  CHECK(body(hello()) == json(R"({"model":"m","messages":[{"role":"user","content":"Hi"}]})"));
  CHECK(body(hello(), {api::responses}) == json(R"({"model":"m","input":[{"role":"user","content":"Hi"}]})"));
  CHECK(body(hello(), {api::messages}) == json(R"({"model":"m","max_tokens":4096,
      "messages":[{"role":"user","content":[{"type":"text","text":"Hi"}]}]})"));
}

TEST_CASE("each API gets the format and the tools that the constants hold") {
  std::vector<std::string> log;
  using box = decltype(tools(log));
  const auto chat = body<Order>(with_tools());
  CHECK(chat.at("response_format") == json(response_format<Order>));
  CHECK(chat.at("tools") == json(box::json));
  const auto responses = body<Order>(with_tools(), {api::responses});
  CHECK(responses.at("text").at("format") == json(text_format<Order>));
  CHECK(responses.at("tools") == json(box::json_for<dialect::openai_responses>));
  const auto messages = body<Order>(with_tools(), {api::messages});
  CHECK(messages.at("output_config").at("format") == json(response_format<Order, dialect::anthropic>));
  CHECK(messages.at("tools") == json(box::json_for<dialect::anthropic>));
}

TEST_CASE("a conversation takes each API's form") {
  const request asked{
      .model = "m",
      .messages = {system_message("Be \"brief\"\n"),
                   user_message("See", {image_from_url("https://a.example/p.png", image_detail::low),
                                        image_from_bytes("foo", "image/png")}),
                   assistant_message("", {{"a", "f", R"({"id":1})"}, {"b", "f", R"({},"x":{)"}}),
                   tool_message("a", "1"), tool_message("b", "Error", true), assistant_message("Done")}};
  CHECK(body(asked).at("messages") == json(R"([{"role":"system","content":"Be \"brief\"\n"},
      {"role":"user","content":[{"type":"text","text":"See"},
        {"type":"image_url","image_url":{"url":"https://a.example/p.png","detail":"low"}},
        {"type":"image_url","image_url":{"url":"data:image/png;base64,Zm9v","detail":"auto"}}]},
      {"role":"assistant","content":null,"tool_calls":[
        {"id":"a","type":"function","function":{"name":"f","arguments":"{\"id\":1}"}},
        {"id":"b","type":"function","function":{"name":"f","arguments":"{},\"x\":{"}}]},
      {"role":"tool","tool_call_id":"a","content":"1"},{"role":"tool","tool_call_id":"b","content":"Error"},
      {"role":"assistant","content":"Done"}])"));
  CHECK(body(asked, {api::responses}).at("input") == json(R"([{"role":"system","content":"Be \"brief\"\n"},
      {"role":"user","content":[{"type":"input_text","text":"See"},
        {"type":"input_image","image_url":"https://a.example/p.png","detail":"low"},
        {"type":"input_image","image_url":"data:image/png;base64,Zm9v","detail":"auto"}]},
      {"type":"function_call","call_id":"a","name":"f","arguments":"{\"id\":1}"},
      {"type":"function_call","call_id":"b","name":"f","arguments":"{},\"x\":{"},
      {"type":"function_call_output","call_id":"a","output":"1"},
      {"type":"function_call_output","call_id":"b","output":"Error"},
      {"type":"message","role":"assistant","content":"Done"}])"));
  const auto anthropic = body(asked, {api::messages});
  CHECK(anthropic.at("system") == "Be \"brief\"\n");
  CHECK(anthropic.at("messages") == json(R"([{"role":"user","content":[
        {"type":"image","source":{"type":"url","url":"https://a.example/p.png"}},
        {"type":"image","source":{"type":"base64","media_type":"image/png","data":"Zm9v"}},
        {"type":"text","text":"See"}]},
      {"role":"assistant","content":[{"type":"tool_use","id":"a","name":"f","input":{"id":1}},
        {"type":"tool_use","id":"b","name":"f","input":{}}]},
      {"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"1"},
        {"type":"tool_result","tool_use_id":"b","content":"Error","is_error":true}]},
      {"role":"assistant","content":[{"type":"text","text":"Done"}]}])"));
}

TEST_CASE("what an API wants back goes back, and only to that API") {
  const std::string items = R"({"type":"reasoning","id":"r","summary":[],"encrypted_content":"e"},)" +
                            output_message("Wait", "commentary");
  const request again{.model = "m",
                      .messages = read_reply({.body = responses_body(items)}, api::responses).messages};
  CHECK(body(again, {api::responses}).at("input") == json('[' + items + ']'));

  const std::string blocks = R"({"type":"thinking","thinking":"Hm","signature":"s"},)" + text_block("Yes");
  const request next{.model = "m",
                     .messages = read_reply({.body = messages_body(blocks)}, api::messages).messages};
  CHECK(body(next, {api::messages}).at("messages").at(0).at("content") == json('[' + blocks + ']'));
  CHECK(body(next).at("messages") == json(R"([{"role":"assistant","content":"Yes"}])"));

  const std::string call =
      R"({"id":"a","type":"function","function":{"name":"f","arguments":"{}"},"extra_content":{"k":1}})";
  const request third{.model = "m",
                      .messages = read_reply({.body = chat_body("\"tool_calls\":[" + call + ']')}).messages};
  CHECK(body(third).at("messages").at(0).at("tool_calls").at(0) == json(call));
}

TEST_CASE("tool_choice takes all its forms") {
  const auto choice = [](api which, tool_choice wanted) {
    return body(with_tools(std::move(wanted)), {which}).at("tool_choice");
  };
  const tool_choice named = tool_choice::named("find_order");
  const tool_choice subset = tool_choice::automatic({"find_order"});
  for (const api which : {api::chat_completions, api::responses}) {
    CHECK_FALSE(body(with_tools(), {which}).as_object().contains("tool_choice"));
    CHECK(choice(which, tool_choice::none()) == "none");
    CHECK(choice(which, tool_choice::required()) == "required");
  }
  CHECK(choice(api::chat_completions, named) ==
        json(R"({"type":"function","function":{"name":"find_order"}})"));
  CHECK(choice(api::responses, named) == json(R"({"type":"function","name":"find_order"})"));
  CHECK(choice(api::chat_completions, subset) == json(R"({"type":"allowed_tools","allowed_tools":
      {"mode":"auto","tools":[{"type":"function","function":{"name":"find_order"}}]}})"));
  CHECK(choice(api::responses, tool_choice::required({"find_order", "cancel_order"})) ==
        json(R"({"type":"allowed_tools","mode":"required",
      "tools":[{"type":"function","name":"find_order"},{"type":"function","name":"cancel_order"}]})"));
  CHECK(choice(api::messages, tool_choice::none()) == json(R"({"type":"none"})"));
  CHECK(choice(api::messages, tool_choice::required()) == json(R"({"type":"any"})"));
  CHECK(choice(api::messages, named) == json(R"({"type":"tool","name":"find_order"})"));
  CHECK(body(with_tools(subset), {api::messages}).at("tools").as_array().size() == 1);
}

TEST_CASE("options have each API's names") {
  request asked = with_tools();
  asked.parallel_tool_calls = false;
  asked.max_tokens = 16;
  asked.temperature = 0.25;
  const auto chat = body(asked, {.stream = true});
  CHECK(chat.at("parallel_tool_calls") == false);
  CHECK(chat.at("max_completion_tokens") == 16);
  CHECK(chat.at("temperature") == 0.25);
  CHECK(chat.at("stream") == true);
  CHECK(chat.at("stream_options").at("include_usage") == true);
  CHECK(body(asked, {.api = api::responses, .stream = true}).at("max_output_tokens") == 16);
  CHECK(body(asked, {api::messages}).at("tool_choice").at("disable_parallel_tool_use") == true);
  CHECK(body(asked, {.dialect = dialect::standard}).at("max_tokens") == 16);
}

TEST_CASE("a llama.cpp server gets a choice that it reads, and the schema in words") {
  const auto forced =
      body<Line>(with_tools(tool_choice::named("cancel_order")), {.dialect = dialect::llama_cpp});
  CHECK(forced.at("tool_choice") == "required");
  REQUIRE(forced.at("tools").as_array().size() == 1);
  CHECK(forced.at("tools").at(0).at("function").at("name") == "cancel_order");
  const request asked{.model = "m", .messages = {system_message("Be brief"), user_message("Hi")}};
  const auto messages = body<OrderId>(asked, {.dialect = dialect::llama_cpp}).at("messages");
  REQUIRE(messages.as_array().size() == 2);
  CHECK(messages.at(0).at("content").as_string() == "Be brief\n\n" + std::string{prompt<OrderId, false>});
}

TEST_CASE("extra members join the request, and replace nothing") {
  request asked = with_tools();
  asked.extra = {
      {"store", false}, {"text", {{"verbosity", "low"}}}, {"tools", json(R"([{"type":"web_search"}])")}};
  const auto sent = body<Line>(asked, {api::responses});
  CHECK(sent.at("store") == false);
  CHECK(sent.at("text").at("verbosity") == "low");
  CHECK(sent.at("text").at("format").at("strict") == true);
  CHECK(sent.at("tools").as_array().size() == 3);
  const char* clash =
      GENERATE(R"({"model":"n"})", R"({"response_format":{"type":"text"}})", R"({"stream":true})");
  asked.extra = json(clash).as_object();
  CHECK_THROWS_WITH(request_body<Line>(asked), ContainsSubstring(std::string{asked.extra.begin()->key()}));
}

TEST_CASE("JSON mode needs the word JSON") {
  CHECK_THROWS_WITH(request_body<boost::json::value>(hello()), ContainsSubstring("the word \"JSON\""));
  const request asked{.model = "m", .messages = {system_message("Reply in Json."), user_message("Hi")}};
  CHECK(body<boost::json::value>(asked).at("response_format") == json(R"({"type":"json_object"})"));
  CHECK(body<Line>(asked, {api::responses}, {.json_mode = true}).at("text") ==
        json(R"({"format":{"type":"json_object"}})"));
  CHECK_THROWS_AS(request_body<boost::json::value>(asked, {api::messages}), std::invalid_argument);
}

TEST_CASE("a run-time schema is sent as written, on one line, and is strict where it can be") {
  const std::string closed =
      "\xEF\xBB\xBF{\"type\":\"object\",\r\n\"properties\":{\"x\":{\"type\":\"number\",\"minimum\":0.1}},\n"
      "\"required\":[\"x\"],\"additionalProperties\":false}\n";
  const std::string text =
      request_body<boost::json::value>(hello(), {}, {.schema = compile(closed), .name = "point"});
  CHECK_THAT(
      text,
      ContainsSubstring(
          R"("name":"point","schema":{"type":"object","properties":{"x":{"type":"number","minimum":0.1}})"));
  CHECK(noted(text, api::chat_completions).at("response_format").at("json_schema").at("strict") == true);

  const grammar open = compile(R"({"type":"object","properties":{"x":{"const":"\"strict\":true"}}})");
  request asked = hello();
  asked.tools = {make_tool("f", "", open, [](const boost::json::value&) {})};
  const auto sent = body<boost::json::value>(asked, {api::responses}, {.schema = open});
  CHECK(sent.at("text").at("format").at("strict") == false);
  CHECK(sent.at("tools").at(0).at("strict") == false);
}

TEST_CASE("a type's own name does not matter under another") {
  const toolbox box{tool<"f">([](Spaced) {})};
  request asked = hello();
  asked.tools = box;
  const auto sent = body<Spaced>(asked, {}, {.name = "given"});
  CHECK(sent.at("response_format").at("json_schema").at("name") == "given");
  CHECK(sent.at("tools") == json(box.json));
}

TEST_CASE("a request that the API would refuse is not built") {
  const auto with = [](message said) { return request{.messages = {user_message("Hi"), std::move(said)}}; };
  CHECK_THROWS_WITH(request_body(with(user_message("caf\xE9"))), "messages[1] is not UTF-8");
  CHECK_THROWS_WITH(request_body(with(user_message("Look", {{"caf\xE9.png"}}))),
                    "the request's \"messages\" is not UTF-8");
  CHECK_THROWS_WITH(request_body({.tools = {make_tool("f", "caf\xE9", [] {})}}),
                    "the request's \"tools\" is not UTF-8");
  CHECK_THROWS_WITH(request_body({.extra = {{"user", "caf\xE9"}}}), "the request's \"user\" is not UTF-8");
  CHECK(body(with(assistant_message("\n\n", {{"a", "f", "{}"}})), {api::messages})
            .at("messages")
            .at(1)
            .at("content") == json(R"([{"type":"tool_use","id":"a","name":"f","input":{}}])"));
  CHECK_THROWS_WITH(request_body(with(tool_message("", "x"))), ContainsSubstring("no call_id"));
  CHECK_THROWS_WITH(request_body(with({.role = role::system, .images = {{"u"}}})),
                    ContainsSubstring("images"));
  CHECK_THROWS_WITH(request_body({.max_tokens = 15}, {api::responses}), ContainsSubstring("below 16"));
  CHECK_THROWS_AS(request_body({.temperature = std::numeric_limits<double>::infinity()}),
                  std::invalid_argument);
  CHECK_THROWS_WITH(request_body<Tree>(hello(), {api::messages}), ContainsSubstring("recursive"));
  CHECK(body<Tree>(hello()).at("response_format") == json(response_format<Tree>));
}

}  // namespace request_tests
