#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include <boost/json.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <strictly/chat/tools/toolbox.hpp>
#include <strictly/compile.hpp>

#include "tools/shop.hpp"

namespace toolbox_tests {

using Catch::Matchers::ContainsSubstring;
using namespace shop;
using namespace strictly;

int twice(const OrderId& order) noexcept { return 2 * order.id; }

TEST_CASE("a toolbox has its tools array at compile time") {
  std::vector<std::string> log;
  const auto box = tools(log);
  constexpr std::string_view chat = box.json;
  static_assert(chat.starts_with(
      R"([{"type":"function","function":{"name":"find_order","description":"Names an order","parameters":{)"));
  static_assert(chat.ends_with(R"("strict":true}}])"));
  static_assert(
      box.json_for<dialect::openai_responses>.starts_with(R"([{"type":"function","name":"find_order")"));
  static_assert(box.json_for<dialect::anthropic>.starts_with(R"([{"name":"find_order")"));

  const boost::json::value entries = boost::json::parse(chat);
  REQUIRE(entries.as_array().size() == 2);
  CHECK(entries.at(1).at("function").at("description") == "Cancels an \"unshipped\" order");
  CHECK(entries.at(1).at("function").at("parameters") == boost::json::parse(schema<OrderId>));
  CHECK(entries.at(0).at("function").at("strict") == true);
}

TEST_CASE("a call runs its function and gives the result as a tool's message") {
  std::vector<std::string> log;
  const auto box = tools(log);
  CHECK(box.run({"a", "find_order", R"({"id": 7})"}) == tool_message("a", R"({"qty":7,"name":"nail"})"));
  CHECK(box.run({"b", "cancel_order", R"({"id":8})"}) == tool_message("b", "done"));
  CHECK(log == std::vector<std::string>{"find 7", "cancel 8"});
}

TEST_CASE("any kind of function is a tool") {
  const toolbox box{
      tool<"plain">(twice),
      tool<"owning">([kept = std::make_unique<int>(5)](OrderId& order) { return *kept + order.id; }),
      tool<"counting">([count = 0]() mutable { return std::vector{++count}; }),
      tool<"text">([] { return "say \"hi\""; }), tool<"nothing">([] { return std::optional<Line>{}; })};
  CHECK(*box.invoke({"", "plain", R"({"id":4})"}) == "8");
  CHECK(*box.invoke({"", "owning", R"({"id":4})"}) == "9");
  CHECK(*box.invoke({"", "text", "{}"}) == "say \"hi\"");
  CHECK(*box.invoke({"", "nothing", "{}"}) == "null");
  CHECK(*box.invoke({"", "counting", ""}) == "[1]");
  CHECK(*tool_set{box}.invoke({"", "counting", " "}) == "[2]");
  CHECK_FALSE(box.invoke({"", "counting", R"({"x":1})"}));
  CHECK(*tool<"unset">([]() -> const char* { return nullptr; }).invoke("{}") == "null");
}

TEST_CASE("a function never runs on arguments that failed a check") {
  std::vector<std::string> log;
  const auto box = tools(log);
  for (const char* arguments : {R"({"id":0})", R"({"id":"7"})", R"({"id":7,"id":8})", R"({"id":7,"x":1})",
                                R"({"id":7)", R"({"id":7}})", R"({"id":99999999999})", "{}", "", "seven"}) {
    CAPTURE(arguments);
    const message result = box.run({"a", "find_order", arguments});
    CHECK(result.is_error);
    CHECK(result.call_id == "a");
    CHECK_THAT(result.text, ContainsSubstring("the tool did not run"));
  }
  CHECK(error_of(box.invoke({"a", "find_order", R"({"id":0})"})).path == "/id");
  CHECK(log.empty());
}

TEST_CASE("an unknown name, a ruled-out tool and an exception are results that the model can read") {
  std::vector<std::string> log;
  const auto box = tools(log);
  CHECK(box.run({"a", "refund", "{}"}).text ==
        "Error: there is no tool named \"refund\"; the tools are find_order, cancel_order");
  const tool_call cancel{"a", "cancel_order", R"({"id":1})"};
  CHECK(error_of(box.invoke(cancel, tool_choice::named("find_order"))).code == tool_errc::not_allowed);
  CHECK(error_of(box.invoke(cancel, tool_choice::none())).code == tool_errc::not_allowed);
  CHECK(log.empty());

  const toolbox faulty{tool<"usual">([]() -> int { throw std::runtime_error{"no stock"}; }),
                       tool<"odd">([]() -> int { throw 3; }), tool<"bytes">([] { return "caf\xE9"; })};
  CHECK(faulty.run({"a", "usual", "{}"}) == tool_message("a", "Error: no stock", true));
  CHECK(error_of(faulty.invoke({"a", "odd", "{}"})).code == tool_errc::failed);
  CHECK(faulty.run({"a", "bytes", "{}"}) == tool_message("a", "Error: the result is not UTF-8", true));
}

TEST_CASE("calls are also a variant, even where tools share an argument type") {
  std::vector<std::string> log;
  const auto box = tools(log);
  const auto read = box.read({"c1", "cancel_order", R"({"id":3})"});
  const auto& cancel = std::get<call<"cancel_order", OrderId>>(*read);
  CHECK(cancel.id == "c1");
  CHECK(cancel.arguments.id == 3);
  CHECK(box.read({"c2", "find_order", R"({"id":3})"})->index() == 0);
  CHECK(error_of(box.read({"c3", "find_order", R"({"id":-3})"})).path == "/id");
  CHECK(error_of(box.read({"c4", "other", "{}"})).code == tool_errc::unknown_tool);
  CHECK(log.empty());
}

TEST_CASE("a tool's schema may come at run time") {
  tool_set set;
  set.add(make_tool("echo", "Repeats",
                    compile(R"({"type":"object","properties":{"n":{"type":"integer","maximum":5}}})"),
                    [](const boost::json::value& arguments) { return arguments.at("n"); }));
  set.add(make_tool("stock", "", choices<Line>{one_of<&Line::name>({"nail", "screw"})},
                    [](const Line& line) { return line.name; }));
  CHECK(*set.invoke({"", "echo", R"({"n":5})"}) == "5");
  CHECK(error_of(set.invoke({"", "echo", R"({"n":6})"})).path == "/n");
  CHECK(*set.invoke({"", "stock", R"({"qty":1,"name":"screw"})"}) == "screw");
  CHECK(error_of(set.invoke({"", "stock", R"({"qty":1,"name":"glue"})"})).path == "/name");
  CHECK_THROWS_WITH(set.add(make_tool("echo", "", twice)), "two tools are named echo");
  CHECK_THROWS_AS(set.add(make_tool("two words", "", twice)), std::invalid_argument);
}

}  // namespace toolbox_tests
