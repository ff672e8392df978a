#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>

#include <strictly/compile.hpp>
#include <strictly/grammar.hpp>
#include <strictly/typed/decoder.hpp>
#include <strictly/typed/json.hpp>
#include <strictly/typed/serialize.hpp>

#include <support/types.hpp>
#include <support/walk.hpp>
#include <typed/faults.hpp>

namespace decoder_tests {

using namespace strictly;
using namespace strictly::test;

struct Tagged {
  std::vector<std::string> tags;
  int count = 0;
};
BOOST_DESCRIBE_STRUCT(Tagged, (), (tags, count))

template <class T, class Identity>
outcome<T> finished(decoder<T, Identity> decoding, std::string_view text) {
  REQUIRE(feed(decoding, text));
  REQUIRE(decoding.accept(byte_stop));
  return decoding.finish();
}

template <class T>
outcome<T> decoded(std::string_view text, const decode_options& options = {}) {
  return finished(decoder<T>{byte_vocabulary(), options}, text);
}

TEMPLATE_LIST_TEST_CASE("what serialize writes gets through the mask and comes back", "[decoder]",
                        sample_types) {
  CHECK(decoded<TestType>(serialize(sample<TestType>())).value() == sample<TestType>());
}

TEST_CASE("a model can refuse, unless that is turned off") {
  const outcome<Cat> result = decoded<Cat>(R"({"refusal": "No\nway"})");
  CHECK(std::get<refusal>(result).text == "No\nway");
  CHECK(result.text() == R"({"refusal": "No\nway"})");
  CHECK(!passes(decoder<Cat>{byte_vocabulary(), {.allow_refusal = false}}, R"({"refusal":"no"})"));
}

TEST_CASE("a value that looks like a refusal is never misread") {
  CHECK(decoded<Verdict>(R"({"refusal":"none"})")->refusal == "none");
  CHECK(std::get<refusal>(decoded<Verdict>(R"({"refusal_":"no"})")).text == "no");
  CHECK(finished(decoder{json_object(), byte_vocabulary()}, R"({"refusal":"x"})")->at("refusal") == "x");
}

TEST_CASE("a text that the budget cuts is incomplete, and is not repaired") {
  const std::string_view text = R"({"tags":["a","b)";
  decoder<Tagged> decoding{byte_vocabulary(), {.max_tokens = text.size()}};
  REQUIRE(feed(decoding, text));
  CHECK(!decoding.accept('c'));
  CHECK(std::get<incomplete>(decoding.finish()) == incomplete{std::string{text}, incomplete_reason::length});
}

TEST_CASE("a closed value needs no stop token, but a number at the root does") {
  decoder<Cat> cat{byte_vocabulary(), {.max_tokens = 11}};
  REQUIRE(feed(cat, R"({"name":""})"));
  CHECK(cat.finish().has_value());
  decoder number{compile(R"({"type":"integer"})"), byte_vocabulary(), {.max_tokens = 2}};
  REQUIRE(feed(number, "12"));
  CHECK(std::holds_alternative<incomplete>(number.finish()));
}

TEST_CASE("wind-down gives the value and says where it began") {
  decoder<Tagged> decoding{byte_vocabulary(), {.max_tokens = 60, .wind_down = true}};
  REQUIRE(feed(decoding, R"({"tags":["a","b)"));
  while (step(decoding, 'b')) continue;
  REQUIRE(feed(decoding, R"("],"count":0})"));
  REQUIRE(step(decoding, byte_stop));
  const outcome<Tagged> result = decoding.finish();
  CHECK(result->tags.size() == 2);
  CHECK(result.wound_down() == "/tags/1");
  CHECK(!decoded<Tagged>(R"({"tags":[],"count":1})", {.max_tokens = 500, .wind_down = true}).wound_down());
}

TEST_CASE("finish tells apart a pause, a refused token and a budget that is too small") {
  decoder<Tagged> decoding{byte_vocabulary()};
  REQUIRE(feed(decoding, R"({"tags":[)"));
  CHECK(std::get<incomplete>(decoding.finish()).reason == incomplete_reason::cancelled);
  CHECK(!decoding.accept('7'));
  CHECK(std::get<error>(decoding.finish()).code == decode_errc::illegal_token);
  CHECK(std::get<error>(decoding.finish()).path == "/tags/0");
  const decoder<Tagged> starved{byte_vocabulary(), {.max_tokens = 5, .wind_down = true}};
  CHECK(std::get<error>(starved.finish()).code == decode_errc::budget_too_small);
}

TEST_CASE("reasoning is returned beside the value") {
  const auto result = decoded<Cat>(R"(<think>maybe {"name":"Tom"}?</think>{"name":"Rex"})",
                                   {.reasoning = {.start = reasoning_start::opened_by_model}});
  CHECK(result->name == "Rex");
  CHECK(result.reasoning() == R"(maybe {"name":"Tom"}?)");
  CHECK(result.text() == R"({"name":"Rex"})");
}

TEST_CASE("run-time choices hold in the mask") {
  const decoder decoding{byte_vocabulary(), choices<Cat>{one_of<&Cat::name>({"Tom", "Felix"})}};
  CHECK(!passes(decoding, R"({"name":"Rex"})"));
  CHECK(finished(decoding, R"({"name":"Felix"})")->name == "Felix");
}

TEST_CASE("a run-time schema gives a checked JSON value, or a refusal") {
  const decoder decoding{
      compile(R"({"type":"object","properties":{"n":{"type":"integer"}},"required":["n"]})"),
      byte_vocabulary()};
  CHECK(finished(decoding, R"({"n":3})")->at("n") == 3);
  CHECK(std::holds_alternative<refusal>(finished(decoding, R"({"refusal":"no"})")));
  CHECK(!passes(decoding, R"({"n":3,"a":1,"a":2})"));
}

TEST_CASE("bare text comes back as a JSON string") {
  decoder decoding{text_matching("^a.*z$"), byte_vocabulary()};
  REQUIRE(feed(decoding, "a\"\xE9\x9B"));
  CHECK(*decoding.partial() == "a\"");
  const auto result = finished(decoding, "\xAAz");
  CHECK(result.value() == "a\"雪z");
  CHECK(result.text() == "a\"雪z");
  CHECK(verdict_of(parse(decoding.get_grammar(), "b")) == " bad_string");
}

TEST_CASE("the partial value follows the text, through rollbacks and forks") {
  decoder<Cat> decoding{byte_vocabulary()};
  REQUIRE(feed(decoding, R"({"name":"Tom)"));
  CHECK(decoding.partial()->name == "Tom");
  decoder<Cat> fork = decoding;
  decoding.rollback(2);
  REQUIRE(feed(decoding, "igger\""));
  CHECK(decoding.partial()->name == "Tigger");
  CHECK(decoding.partial().is_final(decoding.partial()->name));
  REQUIRE(feed(fork, "my"));
  CHECK(fork.partial()->name == "Tommy");
  fork = decoding;
  CHECK(fork.partial()->name == "Tigger");
}

}  // namespace decoder_tests
