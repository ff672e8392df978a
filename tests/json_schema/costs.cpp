// Schemas that would take seconds or gigabytes are either cheap or stopped by a stated limit.

#include <format>
#include <string>

#include <strictly/typed/json.hpp>

#include "expect.hpp"
#include "support/mask_oracle.hpp"

namespace strictly::test::json_schema {

TEST_CASE("thousands of objects that differ in a constant cost what a list does") {
  const grammar listed =
      compile(R"({"type":"array","items":{"enum":[)" + numbered(R"({"id":%,"name":"n%"})", 20'000) + "]}}");
  const std::string text = '[' + numbered(R"({"id":%,"name":"n%"})", 40) + ']';
  CHECK(passes(matcher{listed, byte_vocabulary(), {.max_tokens = 5000, .wind_down = true}}, text));
  CHECK(parse(listed, '[' + numbered(R"({"name":"n%","id":%.0})", 3000) + ']'));
  CHECK(parse(listed, R"([{"id":7,"name":"n8"}])").cause().starts_with("/0/name"));
  for (const char* wrong :
       {R"([{"id":-1,"name":"n0"}])", R"([{"name":"n0"}])", R"([{"id":[],"name":"n0"}])", "[[]]"})
    CHECK_FALSE(parse(listed, wrong));

  const grammar pairs =
      compile(R"({"type":"array","items":{"enum":[{"a":1},)" + numbered("[0,%]", 100) + "]}}");
  CHECK(parse(pairs, R"([[0,99],{"a":1}])"));
  CHECK_FALSE(parse(pairs, "[[0,100]]"));
}

TEST_CASE("under wind-down, thousands of open lists cost their sum") {
  const grammar lists =
      compile(R"({"anyOf":[)" +
              numbered(R"({"type":"array","uniqueItems":true,"items":{"enum":[%,-1]}})", 5000) + "]}");
  CHECK(passes(matcher{lists, byte_vocabulary(), {.max_tokens = 400, .wind_down = true}}, "[-1,4999]"));
}

TEST_CASE("under wind-down, the cheapest optional members make up a minimum count") {
  const grammar wide =
      compile(R"({"type":"object","additionalProperties":false,"minProperties":2,"properties":{)" +
              numbered(R"("k%":{"type":"string","minLength":%})", 1000) + "}}");
  const std::string shortest = R"({"k0":"","k1":"a"})";
  CHECK(passes(matcher{wide, byte_vocabulary(), {.max_tokens = shortest.size() + 1, .wind_down = true}},
               shortest));
  CHECK(matcher{wide, byte_vocabulary(), {.max_tokens = shortest.size(), .wind_down = true}}.is_finished());
}

TEST_CASE("strings that differ only in length are one alternative") {
  const grammar lengths =
      compile(R"({"anyOf":[)" + numbered(R"({"type":"string","minLength":2,"maxLength":2%})", 1000) + "]}");
  CHECK(passes(matcher{lengths, byte_vocabulary()}, '"' + repeated("a", 2999) + '"'));
  CHECK_FALSE(passes(matcher{lengths, byte_vocabulary()}, '"' + repeated("a", 3000) + '"'));
  CHECK_FALSE(passes(matcher{lengths, byte_vocabulary()}, R"("a")"));
}

TEST_CASE("a long list that many choices share is stored once") {
  const auto shared = [](const std::string& list) {
    return R"({"properties":{)" +
           numbered(R"("p%":{"anyOf":[{"$ref":"#/$defs/s"},{"type":"null"},{"const":%}]})", 1000) +
           R"(},"$defs":{"s":)" + list + "}}";
  };
  expect(shared(R"({"enum":[)" + numbered(R"("s%")", 3000) + "]}"), {R"({"p7":"s2999"})"}, {R"({"p7":8})"});
  expect(shared(R"({"anyOf":[)" + numbered(R"({"const":"s%"})", 3000) + "]}"), {R"({"p7":7})"},
         {R"({"p7":"s"})"});
  expect_refusal(R"({"properties":{"a":)" + shared("true") + R"(},"$defs":{"s":{"anyOf":[)" +
                     numbered(R"({"type":"integer","minimum":%})", 5000) + "]}}}",
                 schema_errc::too_large, "/properties/a");
}

TEST_CASE("many patterns that are open at once are walked together, with the same masks") {
  std::vector<std::string> words{"ab\":", "cd\",", "\":1", "\\\"", "é"};
  for (int i = 0; i != 4000; ++i)
    words.push_back({char('a' + i % 16), char('a' + i / 16 % 16), char('a' + i / 256)});
  const vocabulary tokens = byte_vocabulary_with(words);
  std::string members;
  std::string strings;
  for (const std::string pair : {"ab", "cd", "ef", "gh", "ij", "kl"}) {
    members += std::format(R"({}"{}":{{"minimum":{}}})", members.empty() ? "" : ",", pair, int{pair[0]});
    strings += (strings.empty() ? "" : ",") +
               numbered(R"({"type":"string","maxLength":+0,"pattern":"^[^%]*)" + pair + R"("})", 12);
  }
  std::mt19937 random{11};
  for (const std::string& schema :
       {R"({"type":"object","minProperties":1,"additionalProperties":false,"patternProperties":{)" + members +
            "}}",
        R"({"anyOf":[)" + strings + "]}"}) {
    for (const std::size_t budget : {0U, 9U, 14U}) {
      const matcher decoding{
          compile(schema), tokens, {.max_tokens = budget, .wind_down = true, .max_whitespace = 0}};
      CHECK(oracle_objection_on_walk(decoding, random, 8).value_or("") == "");
    }
  }
}

TEST_CASE("a matcher that passes a limit ends, and says which") {
  const auto failure_after = [](const std::string& schema, const std::string& text) {
    decoder decoding{compile(schema), byte_vocabulary()};
    CHECK_FALSE(feed(decoding, text));
    CHECK(decoding.status() == match_status::dead_end);
    const error failure = std::get<error>(decoding.finish());
    CHECK(failure.code == decode_errc::too_costly);
    decoding.reset();
    CHECK(decoding.status() == match_status::running);
    return failure.message;
  };
  CHECK(failure_after(
            R"({"anyOf":[)" +
                numbered(R"({"type":"array","items":{"type":"integer","multipleOf":1%7},"minItems":1})",
                         20'000) +
                "]}",
            "[12")
            .contains("decode_limits::steps"));
  CHECK(failure_after(
            R"({"anyOf":[)" + numbered(R"({"type":"string","minLength":1%00,"maxLength":1%00})", 1000) + "]}",
            '"' + repeated("a", 3000))
            .contains("decode_limits::states"));
}

}  // namespace strictly::test::json_schema
