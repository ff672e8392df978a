#include <cstddef>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <strictly/llama.hpp>

#include <llama/fixture.hpp>

namespace generate_tests {

using namespace strictly;
using namespace strictly::test;
using llama::generate;

struct Place {
  std::string city;
  int floors = 0;
};
BOOST_DESCRIBE_STRUCT(Place, (), (city, floors))
STRICTLY_ANNOTATE(Place, field<&Place::floors>{.minimum = 1, .maximum = 99})

struct Parcel {
  int id = 0;
};
BOOST_DESCRIBE_STRUCT(Parcel, (), (id))
STRICTLY_ANNOTATE(Parcel, field<&Parcel::id>{.minimum = 1, .maximum = 99})

TEST_CASE("the real model fills a struct, and a second call reuses the prompt") {
  llama::model& local = real_model();
  const llama::generate_options options{.decode = {.max_tokens = 40, .wind_down = true}};
  const outcome<Place> first = generate<Place>(local, "The house in Lisbon has 3 floors.", options);
  CAPTURE(first.text());
  CHECK(first.value().city == "Lisbon");
  const usage spent = local.last_reply().usage;
  CHECK(generate<Place>(local, "The house in Osaka has 3 floors.", options).value().city == "Osaka");
  CHECK(local.last_reply().usage.cached_tokens > spent.input_tokens / 2);
}

TEST_CASE("a budget cuts a value, winds it down, or is too small") {
  llama::model& local = real_model();
  const std::string script =
      R"({"city":"one two three four five six seven eight nine ten eleven twelve one two)";
  CHECK(std::get<incomplete>(generate<Place>(local, "Hi", saying(script, {.max_tokens = 4}))).reason ==
        incomplete_reason::length);
  CHECK(std::get<error>(generate<Place>(local, "Hi", saying(script, {.max_tokens = 2, .wind_down = true})))
            .code == decode_errc::budget_too_small);
  CHECK(local.last_reply().forward_passes == 0);

  const outcome<Place> sampled =
      generate<Place>(local, "Hi",
                      {.decode = {.allow_refusal = false, .max_tokens = 26, .wind_down = true},
                       .temperature = 50,
                       .seed = 1,
                       .describe_schema = false});
  CAPTURE(sampled.text());
  CHECK(sampled.has_value());
  CHECK(sampled.wound_down().has_value());
  CHECK(local.last_reply().usage.output_tokens <= 26);
}

TEST_CASE("no forward pass is spent on forced text") {
  llama::model& local = real_model();
  const grammar fixed = compile(R"({"const":{"first_name":"Ada","languages":["English","French"]}})");
  llama::generate_options options{.decode = {.allow_refusal = false, .whitespace = whitespace_style::compact},
                                  .describe_schema = false};
  CHECK(generate(local, fixed, "Hi", options)->at("first_name") == "Ada");
  CHECK(local.last_reply().forward_passes == 0);

  options = saying(R"({"city":"Rome","floors":12})", options.decode);
  CHECK(generate<Place>(local, "Hi", options)->floors == 12);
  const llama::reply_stats skipping = local.last_reply();
  CHECK(skipping.forced_tokens >= 4);
  CHECK(skipping.forward_passes + skipping.forced_tokens == skipping.usage.output_tokens);
  options.skip_forced = false;
  CHECK(generate<Place>(local, "Hi", options)->floors == 12);
  CHECK(local.last_reply().forward_passes == local.last_reply().usage.output_tokens);
}

TEST_CASE("reasoning, partial values and whole characters stream as from a hosted model") {
  std::string thoughts;
  std::string text;
  std::optional<std::string> city_before_floors;
  const stream_events<Place> events{.on_text =
                                        [&](std::string_view piece) {
                                          CHECK(detail::is_valid_utf8(piece));
                                          text += piece;
                                        },
                                    .on_partial =
                                        [&](const partial<Place>& place) {
                                          if (place.is_final(place->city) && !place.is_complete())
                                            city_before_floors = place->city;
                                        },
                                    .on_reasoning = [&](std::string_view piece) { thoughts += piece; }};
  const auto options = saying(R"(<think>a <b {}</think>{"city":"𐍈","floors":2})",
                              {.reasoning = {.start = reasoning_start::opened_by_model}});
  const outcome<Place> place = generate<Place>(real_model(), "Hi", options, events);
  CHECK(place.value().floors == 2);
  CHECK(place.reasoning() == "a <b {}");
  CHECK(thoughts == place.reasoning());
  CHECK(text == place.text());
  CHECK(city_before_floors == "𐍈");
}

TEST_CASE("a refusal is no part of the answer's stream") {
  std::string heard;
  const stream_events<Place> events{.on_text = [&](std::string_view piece) { heard += piece; },
                                    .on_refusal = [&](std::string_view piece) { heard += piece; }};
  const outcome<Place> place = generate<Place>(real_model(), "Hi", saying(R"({"refusal":"No"})"), events);
  CHECK(std::get<refusal>(place).text == "No");
  CHECK(heard == "No");
}

TEST_CASE("JSON mode, bare text, run-time lists and prose") {
  llama::model& local = real_model();
  CHECK(generate<boost::json::value>(local, "Hi", saying(R"({"refusal":1})"))->at("refusal") == 1);
  CHECK(generate(local, text_one_of({"yes", "no"}), "Hi", saying("no")).value() == "no");
  CHECK(generate(local, text_matching("[0-9]{2}"), "Hi")->as_string().size() == 2);
  const choices<Place> cities{one_of<&Place::city>({"Lima"})};
  CHECK(generate(local, cities, "Hi", saying(R"({"city":"Lima","floors":1})"))->city == "Lima");
  CHECK(generate<prose>(local, "Hi", saying("{ hello"))->text == "{ hello");
  CHECK(generate<prose>(local, "Hi", saying("𐍈", {.max_tokens = 1})).text() == "\uFFFD");
}

TEST_CASE("a call can be cancelled, and the model works afterwards") {
  llama::model& local = real_model();
  std::stop_source source;
  llama::generate_options options = saying(R"({"city":"Rome","floors":1})");
  options.cancel = source.get_token();
  const outcome<Place> cut =
      generate<Place>(local, "Hi", options, {.on_text = [&](std::string_view) { source.request_stop(); }});
  CHECK(std::get<incomplete>(cut).reason == incomplete_reason::cancelled);
  CHECK(cut.text().starts_with("{\"c"));
  options.cancel = {};
  CHECK(generate<Place>(local, "Hi", options)->city == "Rome");
}

TEST_CASE("failures are values, or exceptions where the program is at fault") {
  llama::model& local = real_model();
  CHECK(std::get<error>(generate<Place>(local, std::string(600, '7'))).code == llama_errc::prompt_too_long);
  // This script ends at once, so its sampler overrules the mask and picks a stop.
  CHECK(std::get<error>(generate<Place>(local, "Hi", saying(""))).code == decode_errc::early_stop);
  CHECK_THROWS_AS(generate<Place>(local, conversation{}), std::invalid_argument);
  CHECK_THROWS_AS(llama::model{"no such file.gguf"}, std::runtime_error);
}

TEST_CASE("the real model completes a tool round trip under the mask") {
  llama::model& local = real_model();
  local.defaults().decode = {.allow_refusal = false, .wind_down = true};
  std::vector<int> asked_for;
  const toolbox tools{tool<"find_parcel">([&](const Parcel& parcel) {
    asked_for.push_back(parcel.id);
    return "The parcel is in the city of Lisbon.";
  })};
  std::vector<std::string> started;
  const reply<Place> answer = local.stream<Place>(
      {.messages = {user_message("Where is parcel 42?")},
       .tools = tools,
       .tool_choice = tool_choice::required(),
       .parallel_tool_calls = false,
       .max_tokens = 64},
      {.on_call_start = [&](std::size_t, const tool_call& call) { started.push_back(call.name); }},
      {.max_steps = 2});
  CAPTURE(answer.outcome.text());
  CHECK(asked_for.size() == 1);
  CHECK(started == std::vector<std::string>{"find_parcel"});
  CHECK(answer.outcome.value().city == "Lisbon");
  CHECK(answer.messages.size() == 3);
}

TEST_CASE("the real model gives a tool its optional arguments after the required one") {
  llama::model& local = real_model();
  local.defaults().decode = {.allow_refusal = false, .wind_down = true};
  boost::json::value arguments;
  const grammar schema = compile(R"({"type":"object","required":["url"],"properties":{
      "max_length":{"type":"integer"},"raw":{"type":"boolean"},"url":{"type":"string"}}})");
  const tool_set tools{make_tool("fetch", "Fetches a URL", schema, [&](const boost::json::value& given) {
    arguments = given;
    return "Done.";
  })};
  const auto answer = local.stream<prose>(
      {.messages = {user_message(R"(Call fetch with url "a.org", raw true, max_length 50)")},
       .tools = tools,
       .tool_choice = tool_choice::required(),
       .parallel_tool_calls = false,
       .max_tokens = 64},
      {}, {.max_steps = 2});
  CAPTURE(answer.outcome.text(), answer.outcome.cause());
  CHECK(arguments == boost::json::value{{"url", "a.org"}, {"raw", true}, {"max_length", 50}});
}

}  // namespace generate_tests
