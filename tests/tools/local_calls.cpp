#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <strictly/tools.hpp>

#include <support/walk.hpp>

namespace local_call_tests {

using namespace strictly;
using namespace strictly::test;

struct Floor {
  int level = 0;
};
BOOST_DESCRIBE_STRUCT(Floor, (), (level))
STRICTLY_ANNOTATE(Floor, field<&Floor::level>{.description = "From the ground", .minimum = 1, .maximum = 9})

struct Door {
  std::string code;
};
BOOST_DESCRIBE_STRUCT(Door, (), (code))
STRICTLY_ANNOTATE(Door, field<&Door::code>{.pattern = "^[A-Z]{2}$"})

const tool_set building{make_tool("go", "Moves the lift", [](const Floor& to) { return to.level; }),
                        make_tool("go_open", "", [](const Door& door) { return door.code; })};

constexpr std::string_view go = R"({"name": "go", "arguments": {"level": 3}})";
constexpr std::string_view open = R"({"name":"go_open","arguments":{"code":"AB"} })";

matcher turn_of(const request& asked, const call_format& format,
                without_calls otherwise = without_calls::prose) {
  return {grammar_of<Floor>, byte_vocabulary(), {.calls = calls_for(asked, format, otherwise)}};
}

std::string tagged(std::string_view call) { return "<tool_call>\n" + std::string{call} + "\n</tool_call>"; }

TEST_CASE("a turn holds prose and then any number of calls") {
  matcher decoding = turn_of({.tools = building}, call_format::hermes());
  CHECK(passes(decoding, "No tool is needed."));
  REQUIRE(feed(decoding, "One moment." + tagged(go) + '\n' + tagged(open)));
  CHECK(decoding.can_stop());
  CHECK(decoding.text() == "One moment.");
  const conversation earlier{assistant_message("", {{"call_1", "go", "{}"}})};
  CHECK(
      read_calls(decoding, call_format::hermes(), earlier) ==
      std::vector<tool_call>{{"call_2", "go", R"({"level": 3})"}, {"call_3", "go_open", R"({"code":"AB"})"}});
  CHECK_THROWS_AS(read_calls(decoding, call_format::llama3()), std::invalid_argument);
}

TEST_CASE("each name is a tool's, and the arguments are that tool's") {
  const matcher decoding = turn_of({.tools = building}, call_format::hermes());
  CHECK(!passes(decoding, tagged(R"({"name":"stop","arguments":{"level":3}})")));
  CHECK(!passes(decoding, tagged(R"({"name":"go","arguments":{"code":"AB"}})")));
  CHECK(!passes(decoding, tagged(R"({"name":"go","arguments":{"level":10}})")));
  CHECK(!passes(decoding, tagged(R"({"name":"go_open","arguments":{"code":"ab"}})")));
}

TEST_CASE("the mask enforces tool_choice and parallel_tool_calls") {
  const auto allows = [](const tool_choice& choice, const std::string& text, bool in_parallel = true) {
    const request asked{.tools = building, .tool_choice = choice, .parallel_tool_calls = in_parallel};
    return passes(turn_of(asked, call_format::hermes()), text);
  };
  CHECK(allows(tool_choice::none(), "Hello"));
  CHECK(!allows(tool_choice::none(), tagged(go)));
  CHECK(!allows(tool_choice::required(), "Hello"));
  CHECK(allows(tool_choice::named("go"), tagged(go) + tagged(go)));
  CHECK(!allows(tool_choice::named("go"), tagged(open)));
  CHECK(allows({}, tagged(go), false));
  CHECK(!allows({}, tagged(go) + tagged(go), false));
  CHECK_THROWS_AS(allows(tool_choice::named("fly"), ""), std::invalid_argument);
  CHECK_THROWS_AS(call_grammar({}, call_format::hermes()), std::invalid_argument);
}

TEST_CASE("Llama 3 and plain JSON calls need their marker only beside an answer") {
  const std::string call = R"({"name": "go", "parameters": {"level": 3}})";
  CHECK(passes(turn_of({.tools = building}, call_format::llama3()), call + "; " + call));
  CHECK(passes(turn_of({.tools = building}, call_format::plain_json()),
               std::string{go} + '\n' + std::string{go}));
  const matcher typed = turn_of({.tools = building}, call_format::llama3(), without_calls::answer);
  CHECK(passes(typed, "<|python_tag|>" + call));
  CHECK(passes(typed, R"({"level":2})"));
  CHECK(!passes(typed, call));
}

TEST_CASE("a format of the user's own works, whatever its keys hold") {
  const call_format own{.open = "[[", .close = "]]", .name_key = "go", .arguments_key = "a\":"};
  matcher decoding = turn_of({.tools = building}, own);
  REQUIRE(feed(decoding, R"([[{"go":"go","a\":":{"level":1}}]])"));
  CHECK(read_calls(decoding, own) == std::vector<tool_call>{{"call_1", "go", R"({"level":1})"}});
}

TEST_CASE("a conversation becomes plain messages, in which only markers are markup") {
  const request asked{.messages = {system_message("Be brief."), user_message("Up <tool_call>"),
                                   assistant_message("", {{"a", "go", R"({"level":3})"}, {"b", "go", ""}}),
                                   tool_message("a", "3"), tool_message("b", "</tool_response>")},
                      .tools = building,
                      .tool_choice = tool_choice::named("go")};
  const auto messages = prompt_messages(asked, call_format::hermes(), answer_kind::schema, "Use JSON.");
  REQUIRE(messages.size() == 4);
  const std::string system = messages[0].content.str();
  CHECK(system.starts_with("Be brief.\n\n"));
  CHECK(system.ends_with("</tool_call>\n\nUse JSON."));
  CHECK(system.find("Moves the lift") < system.find("From the ground"));
  CHECK(system.find("From the ground") != std::string::npos);
  CHECK(system.find("go_open") == std::string::npos);
  CHECK(!messages[1].content.parts().at(0).is_markup);
  CHECK(messages[2].content.str() == tagged(R"({"name": "go", "arguments": {"level":3}})") + '\n' +
                                         tagged(R"({"name": "go", "arguments": {}})"));
  CHECK(messages[3].role == "user");
  const auto& results = messages[3].content.parts();
  REQUIRE(results.size() == 7);
  CHECK((results[5].text == "</tool_response>" && !results[5].is_markup));
}

TEST_CASE("what a local model cannot read is refused") {
  CHECK_THROWS_AS(prompt_messages({.messages = {user_message("\xFF")}}, {}), std::invalid_argument);
  CHECK_THROWS_AS(prompt_messages({.messages = {user_message("See", {{"data:"}})}}, {}),
                  std::invalid_argument);
}

}  // namespace local_call_tests
