#include <catch2/catch_test_macros.hpp>

#include <strictly/annotate.hpp>
#include <strictly/engine/json_grammar/grammar_data.hpp>
#include <strictly/typed/grammar_of.hpp>

#include "support/mask_oracle.hpp"

namespace structure_tests {

using namespace strictly;
using test::feed;
using test::in_mask;
using test::passes;

struct reply {
  std::string why;
  std::vector<reply> more;
};
BOOST_DESCRIBE_STRUCT(reply, (), (why, more))

static_assert(grammar_of<reply>.tables.spelling(0) == "\"why\"");

matcher for_schema(std::string_view schema, const decode_options& options = {}) {
  return {compile(schema), test::byte_vocabulary(), options};
}

std::size_t longest_run(matcher decoding, std::string_view before, char byte) {
  REQUIRE(feed(decoding, before));
  std::size_t run = 0;
  while (run != 1000 && test::step(decoding, byte)) ++run;
  return run;
}

TEST_CASE("runs of whitespace and digits are capped, and spaces in strings are not") {
  const matcher any = for_schema("true");
  for (const char* before : {"", "{", "{\"ok\"", "{\"ok\":", "[1,", "[1", "{}"})
    CHECK(longest_run(any, before, '\n') == 40);
  for (const char* before : {"0.5", "1", "1e", "0."}) CHECK(longest_run(any, before, '0') < 60);
  CHECK(longest_run(any, "\"", ' ') == 1000);
  CHECK(passes(any, "{\n    \"ok\": [\n        true\n    ]\n}\n"));
}

TEST_CASE("fixed whitespace styles have one spelling") {
  const matcher compact = for_schema("true", {.whitespace = whitespace_style::compact});
  const matcher spaced = for_schema("true", {.whitespace = whitespace_style::spaced});
  CHECK(passes(compact, R"({"a":[1,2]})"));
  CHECK(passes(spaced, R"({"a": [1, 2]})"));
  CHECK_FALSE(passes(compact, R"({"a": 1})"));
  for (const char* text : {R"({"a":1})", "[1,  2]", "[1,\n2]", "[ 1]", "[1] "})
    CHECK_FALSE(passes(spaced, text));
}

TEST_CASE("a value may be a prefix of another") {
  const matcher words = for_schema(R"({"enum":["on","once","online"]})");
  for (const char* text : {"\"on\"", "\"once\"", "\"online\""}) CHECK(passes(words, text));
  CHECK_FALSE(passes(words, "\"onl\""));
  matcher numbers = for_schema(R"({"enum":[3,30,300]})");
  REQUIRE(feed(numbers, "3"));
  CHECK((numbers.can_stop() && !numbers.is_finished() && in_mask(numbers.mask(), '0')));
  CHECK((passes(numbers, "") && passes(numbers, "00")));
  CHECK_FALSE(passes(numbers, "000"));
}

TEST_CASE("required keys come once each, in the order declared") {
  const matcher decoding{grammar_of<reply>, test::byte_vocabulary()};
  CHECK(passes(decoding, R"({"why":"x","more":[]})"));
  CHECK_FALSE(passes(decoding, R"({"more":[],"why":"x"})"));
  CHECK_FALSE(passes(decoding, R"({"why":"x","why":"y","more":[]})"));
  CHECK_FALSE(passes(decoding, R"({"why":"x"})"));
}

TEST_CASE("at the depth limit the mask offers no level that could not close") {
  matcher decoding{grammar_of<reply>, test::byte_vocabulary(), {.max_depth = 5}};
  REQUIRE(feed(decoding, R"({"why":"","more":[{"why":"","more":[)"));
  CHECK_FALSE(in_mask(decoding.mask(), '{'));
  CHECK(passes(decoding, "]}]}"));
  CHECK(longest_run(for_schema("true"), "", '[') == 128);
  CHECK_THROWS_AS((matcher{grammar_of<reply>, test::byte_vocabulary(), {.max_depth = 1}}),
                  std::invalid_argument);
  CHECK_THROWS_AS(for_schema("true", {.max_depth = 200'000}), std::invalid_argument);
}

TEST_CASE("overlapping recursive alternatives do not multiply") {
  const matcher decoding = for_schema(R"({"anyOf":[{"type":"array","items":{"$ref":"#"},"maxItems":1},
      {"type":"array","items":{"$ref":"#"},"minItems":1},{"type":"null"}]})");
  CHECK(passes(decoding, std::string(120, '[') + "null,[]" + std::string(120, ']')));
}

TEST_CASE("large bounds are counters") {
  const grammar large =
      compile(R"({"type":"array","maxItems":50000,"items":{"type":"string","maxLength":100000}})");
  const grammar small = compile(R"({"type":"array","maxItems":2,"items":{"type":"string","maxLength":3}})");
  CHECK(data_of(large).tables.rules.size() == data_of(small).tables.rules.size());
  const matcher decoding{small, test::byte_vocabulary()};
  CHECK(passes(decoding, R"(["abc",""])"));
  CHECK_FALSE(passes(decoding, R"(["","",""])"));
}

TEST_CASE("a set of listed values cannot repeat one") {
  std::string values = "0";
  for (int i = 1; i != 400; ++i) values += "," + std::to_string(i);
  matcher decoding = for_schema(R"({"type":"array","uniqueItems":true,"items":{"enum":[)" + values + "]}}");
  REQUIRE(feed(decoding, "[399,39,3"));
  CHECK((passes(decoding, "]") && passes(decoding, "90]")));
  CHECK_FALSE((passes(decoding, "9]") || passes(decoding, "99]")));
  matcher full = for_schema(R"({"type":"array","uniqueItems":true,"items":{"type":"boolean"}})");
  REQUIRE(feed(full, "[true,false"));
  CHECK_FALSE(in_mask(full.mask(), ','));
}

TEST_CASE("a tag selects its own members") {
  const matcher decoding = for_schema(test::tagged_objects(200));
  CHECK(passes(decoding, R"({"name":"t14","args":5})"));
  CHECK(passes(decoding, R"({"name":"t147","args":[[]]})"));
  CHECK_FALSE(passes(decoding, R"({"name":"t147","args":5})"));
  matcher flat = for_schema(test::tagged_objects(3), {.max_depth = 2});
  REQUIRE(feed(flat, R"({"name":"t)"));
  CHECK((in_mask(flat.mask(), '0') && !in_mask(flat.mask(), '7')));
}

TEST_CASE("a refusal is a branch of its own, on request") {
  const std::string_view refusal = R"({"refusal":"no"})";
  CHECK_FALSE(passes(matcher{grammar_of<reply>, test::byte_vocabulary()}, refusal));
  matcher decoding{grammar_of<reply>, test::byte_vocabulary(), {.allow_refusal = true}};
  CHECK(passes(decoding, R"({"why":"","more":[]})"));
  CHECK_FALSE(passes(decoding, R"({"why":"","more":[{"refusal":"no"}]})"));
  REQUIRE(feed(decoding, refusal));
  CHECK(decoding.refused());
}

TEST_CASE("bare text follows a pattern or a list") {
  const matcher code{text_matching("[A-Z]{2}\"\\d+|none"), test::byte_vocabulary()};
  CHECK((passes(code, "AB\"12") && passes(code, "none")));
  CHECK_FALSE((passes(code, "AB\"") || passes(code, "xnone") || passes(code, "none ")));
  const matcher label{text_one_of({"yes", "yes\n!", "a.b"}), test::byte_vocabulary()};
  CHECK((passes(label, "yes") && passes(label, "yes\n!")));
  CHECK_FALSE(passes(label, "axb"));
  CHECK_THROWS_AS(text_matching("a)|(b"), std::invalid_argument);
  CHECK_THROWS_AS(text_one_of(std::vector<std::string>{}), std::invalid_argument);
}

// Bounds whose decimal expansions are the longest, and so cost the compiler most.
struct extremes {
  double wide;
  float narrow;
  int plain;
};
BOOST_DESCRIBE_STRUCT(extremes, (), (wide, narrow, plain))
STRICTLY_ANNOTATE(extremes,
                  field<&extremes::wide>{.exclusive_minimum = 4.9406564584124654e-324,
                                         .exclusive_maximum = 1.7976931348623155e308},
                  field<&extremes::narrow>{.exclusive_minimum = 0, .exclusive_maximum = 0.1})

TEST_CASE("the compiler works out the same number languages as a program does") {
  const grammar& made = grammar_of<extremes>;
  const auto rules = detail::shape_in(made).numbers;
  REQUIRE(rules.size() == 3);
  for (std::size_t i = 0; i != rules.size(); ++i)
    CHECK(data_of(made).numbers[i] == detail::number_language{rules[i]});
  CHECK(data_of(made).numbers[rules.size()] == detail::number_language{});
}

}  // namespace structure_tests
