// The requests that compare_sdk.py compares with those of OpenAI's Python SDK.

#include <optional>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <strictly/chat/curl/client.hpp>

#include "client/live/test_server.hpp"

namespace sdk_tests {

using namespace strictly;

struct Step {
  std::string explanation;
  std::optional<double> weight;
};
BOOST_DESCRIBE_STRUCT(Step, (), (explanation, weight))

BOOST_DEFINE_ENUM_CLASS(Level, easy, hard)

struct Solution {
  std::vector<Step> steps;
  Level level{};
  int confidence = 0;
};
BOOST_DESCRIBE_STRUCT(Solution, (), (steps, level, confidence))
STRICTLY_ANNOTATE(Solution, about{.description = "A worked solution"},
                  field<&Solution::confidence>{.description = "In percent", .minimum = 0, .maximum = 100})

struct Lookup {
  std::string topic;
  bool exact = false;
  int page = 0;
};
BOOST_DESCRIBE_STRUCT(Lookup, (), (topic, exact, page))
STRICTLY_ANNOTATE(Lookup, about{.description = "Finds a formula"},
                  field<&Lookup::topic>{.pattern = "^[a-z]+$"})

TEST_CASE("strictly sends what the SDK is asked to send", "[sdk]") {
  client_options options{.base_url = live::address("STRICTLY_SERVER") + "/v1",
                         .api_key = "test-key",
                         .organization = "org",
                         .project = "project"};
  const request asked{.model = "m",
                      .messages = {system_message("Be brief"), user_message("Solve it")},
                      .tools = {tool<"look_up">([](const Lookup&) {})},
                      .parallel_tool_calls = false,
                      .max_tokens = 99,
                      .temperature = 0.5};
  request forced = asked;
  forced.tool_choice = tool_choice::named("look_up");
  CHECK(client{options}.ask<Solution>(forced).status == 200);
  CHECK(client{options}.stream<Solution>(asked, {})->confidence == 1);
  options.api = api::responses;
  CHECK(client{options}.ask<Solution>(asked)->confidence == 1);
}

}  // namespace sdk_tests
