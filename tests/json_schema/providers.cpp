#include <string>
#include <vector>

#include <strictly/json_schema.hpp>

#include "expect.hpp"

namespace strictly::test::json_schema {

using pointers = std::vector<std::string>;

inline pointers refused_at(std::string_view schema, dialect target = dialect::openai) {
  pointers found;
  for (const schema_error& problem : provider_problems(schema, target)) found.push_back(problem.pointer());
  return found;
}

inline std::string strict_object(const std::string& properties, const std::string& required) {
  return R"({"type":"object","properties":{)" + properties + R"(},"required":[)" + required +
         R"(],"additionalProperties":false})";
}

inline std::string holding(const std::string& schema) { return strict_object(R"("a":)" + schema, R"("a")"); }

TEST_CASE("provider_problems lists every reason") {
  CHECK(refused_at(R"x({"type":"object","required":["a","c","d","e"],"properties":{
                       "a":{"type":"string","format":"uri","pattern":"(?!x)"},"b":{"type":"array"},
                       "c":{"$ref":"#/$defs/x","description":"d"},"d":{"oneOf":[{"type":"null"}]},"e":true}})x") ==
        pointers{"", "/properties/b", "/properties/a/format", "/properties/a/pattern", "/properties/b",
                 "/properties/c/description", "/properties/c/$ref", "/properties/d/oneOf", "/properties/e"});
  CHECK(refused_at(R"({"type":"string"})") == pointers{""});
  CHECK(provider_problems("{").at(0).code() == schema_errc::not_json);
}

TEST_CASE("provider_problems knows each dialect") {
  const std::string bounded = holding(R"({"type":"integer","minimum":1})");
  CHECK(refused_at(bounded).empty());
  CHECK(refused_at(bounded, dialect::gemini).empty());
  CHECK(refused_at(bounded, dialect::anthropic) == pointers{"/properties/a/minimum"});
  CHECK(refused_at(bounded, dialect::openai_fine_tuned) == pointers{"/properties/a/minimum"});
  const std::string recursive = holding(R"({"type":"array","items":{"$ref":"#"}})");
  CHECK(refused_at(recursive).empty());
  for (const dialect target : {dialect::anthropic, dialect::gemini, dialect::llama_cpp}) {
    CHECK(refused_at(recursive, target) == pointers{"/properties/a/items/$ref"});
  }
  CHECK(refused_at(R"({"type":"object","properties":{"a":{"$ref":"#"}}})", dialect::gemini).empty());
}

TEST_CASE("provider_problems counts against the limits") {
  CHECK(refused_at(holding(R"({"enum":[)" + numbered("%", 1'000) + "]}")).empty());
  CHECK(provider_problems(holding(R"({"enum":[)" + numbered("%", 1'001) + "]}")).at(0).cause() ==
        "1001 enum values, and the limit is 1000");
  CHECK(refused_at(strict_object(numbered(R"("m%":{"type":"null"})", 5'001), numbered(R"("m%")", 5'001))) ==
        pointers{"/properties/m5000"});
  CHECK(refused_at(strict_object(numbered(R"("m%":{"type":"null"})", 25), ""), dialect::anthropic) ==
        pointers{"/properties/m24"});
  std::string nested = R"({"type":"null"})";
  for (int level = 0; level != 10; ++level) nested = holding(nested);
  CHECK(refused_at(nested).empty());
  CHECK(refused_at(holding(nested)) == pointers{""});
  CHECK(refused_at(holding(R"({"$ref":"#/$defs/x"})").insert(1, R"("$defs":{"x":)" + nested + "},")).empty());
  std::string lists = R"({"type":"null"})";
  for (int level = 0; level != 10; ++level) lists = holding(R"({"type":"array","items":)" + lists + '}');
  CHECK(refused_at(lists).empty());
}

TEST_CASE("OpenAI follows a reference only to the root or a definition") {
  const std::string reused =
      strict_object(R"("a":{"type":"null"},"b":{"$ref":"#/properties/a"})", R"("a","b")");
  CHECK(refused_at(reused) == pointers{"/properties/b/$ref"});
  CHECK(refused_at(reused, dialect::anthropic).empty());
}

TEST_CASE("a keyword is refused by provider_problems exactly where the writer moves it") {
  const char* const members[] = {R"({"type":"string","pattern":"^\\p{L}$"})",
                                 R"({"type":"string","pattern":"a\\b"})",
                                 R"({"type":"string","pattern":"^a$"})",
                                 R"x({"type":"string","pattern":"^(?!a)"})x",
                                 R"({"type":"string","pattern":"(?i)a"})",
                                 R"({"type":"string","pattern":"[[:alpha:]]"})",
                                 R"({"type":"string","format":"regex"})",
                                 R"({"type":"string","format":"uri"})",
                                 R"({"type":"string","format":"date"})",
                                 R"({"type":"string","minLength":1})",
                                 R"({"type":"number","exclusiveMaximum":1})",
                                 R"({"type":"number","multipleOf":2})",
                                 R"({"type":"array","minItems":1,"items":{"type":"null"}})",
                                 R"({"type":"array","minItems":2,"items":{"type":"null"}})",
                                 R"({"type":"array","maxItems":1,"items":{"type":"null"}})"};
  for (const dialect target : {dialect::openai, dialect::openai_fine_tuned, dialect::anthropic}) {
    for (const char* member : members) {
      CAPTURE(target, member);
      const std::string written = to_strict(holding(member), target).text;
      CHECK(refused_at(written, target).empty());
      CHECK(refused_at(holding(member), target).empty() == !written.contains("description"));
    }
  }
}

TEST_CASE("to_strict closes objects, merges allOf and makes optional members nullable") {
  const strict_schema strict = to_strict(R"({"description":"An order","allOf":[{"$ref":"#/definitions/base"}],
      "properties":{"note":{"type":"string","format":"uri","description":"A link"},"size":{"enum":[1,2]}},
      "required":["size"],"definitions":{"base":{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"]}}})");
  CHECK(
      strict.text ==
      R"({"type":"object","description":"An order","properties":{"id":{"type":"integer"},)"
      R"("note":{"anyOf":[{"type":"string","description":"format: uri"},{"type":"null"}],"description":"A link"},)"
      R"("size":{"type":"integer","enum":[1,2]}},"required":["id","note","size"],"additionalProperties":false})");
  CHECK_FALSE(strict.is_wrapped);
  CHECK(strict.loosened.empty());
}

TEST_CASE("to_strict wraps a root, keeps recursion and says what it loosened") {
  const strict_schema strict =
      to_strict(R"({"oneOf":[{"type":"integer","not":{"const":3}},{"type":"array","items":{"$ref":"#"}}]})");
  CHECK(strict.is_wrapped);
  CHECK(strict.loosened == pointers{"/oneOf", "/oneOf/0/not"});
  CHECK(refused_at(strict.text).empty());
  expect(strict.text, {R"({"value":[1,[[2]]]})"}, {R"({"value":["x"]})", "[1]"});
}

TEST_CASE("to_strict narrows what has no fixed form, and says where") {
  const strict_schema strict = to_strict(
      strict_object(R"("any":{"title":"t"},"map":{"type":"object","additionalProperties":{"type":"null"}})",
                    R"("any","map")"));
  CHECK(strict.narrowed == pointers{"/properties/any", "/properties/map"});
  expect(strict.text, {R"({"any":1,"map":{}})"}, {R"({"any":[],"map":{}})", R"({"any":1,"map":{"a":null}})"});
  CHECK(to_strict(R"({"type":"object"})").text == strict_object("", ""));
  CHECK_THROWS_AS(to_strict("false"), schema_error);
}

}  // namespace strictly::test::json_schema
