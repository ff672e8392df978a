#include <string>

#include "expect.hpp"

namespace strictly::test::json_schema {

TEST_CASE("compile: a file as people save it reads as a clean one") {
  for (
      const char* schema :
      {R"({"type":"object","properties":{"größe":{"enum":["🦉"]}},"required":["größe"]})",
       "\xEF\xBB\xBF\r\n{\r\n\t\"type\": \"object\",\r\n\t\"properties\": {\"größe\": {\"enum\": "
       "[\"🦉\"]}},\r\n"
       "\t\"required\": [\"größe\"]\r\n}\r\n\r\n",
       R"({"required":["gr\u00f6\u00DFe"],"properties":{"grö\u00dfe":{"enum":["\ud83e\udd89"]}},"\u0074ype":"object"})"}) {
    expect(schema, {R"({"größe":"🦉"})"}, {"{}", R"({"größe":""})"});
  }
}

TEST_CASE("compile: text that is not JSON is refused with its place") {
  CHECK(try_compile("{\n  \"type\": \"null\",\n}").error().cause() ==
        "not JSON at line 3, column 1: a comma before the bracket");
  CHECK(try_compile(std::string_view{"\xFF\xFE{\0}\0", 6})
            .error()
            .cause()
            .ends_with("UTF-16; save it as UTF-8"));
  for (const char* text : {"", "{", "{} {}", "{\"title\":\"\xFF\"}"})
    expect_refusal(text, schema_errc::not_json, "");
}

TEST_CASE("compile: a malformed keyword is refused with its pointer") {
  using enum schema_errc;
  expect_refusal(R"({"type":"strng"})", invalid, "/type");
  expect_refusal(R"({"properties":{"a":{"type":"string","required":true}}})", invalid,
                 "/properties/a/required");
  expect_refusal(R"({"properties":{"a~":"string"}})", invalid, "/properties/a~0");
  expect_refusal(R"({"anyOf":[{},{"minLength":-1}]})", invalid, "/anyOf/1/minLength");
  expect_refusal(R"({"maximum":"5"})", invalid, "/maximum");
  expect_refusal(R"({"multipleOf":0})", invalid, "/multipleOf");
  expect_refusal(R"({"pattern":"[a"})", invalid, "/pattern");
  expect_refusal(R"({"type":"null","type":"string"})", invalid, "/type");
  expect_refusal(R"({"properties":{)" + numbered(R"("m%":{})", 20) + R"(,"m3":{}}})", invalid,
                 "/properties/m3");
  expect_refusal("[]", invalid, "");
}

TEST_CASE("compile throws what try_compile returns") {
  const char* const schema = R"({"items":{"minItems":"x"}})";
  CHECK_THROWS_AS(compile(schema), schema_error);
  const compile_result result = try_compile(schema);
  CHECK_THROWS_AS(result.value(), schema_error);
  CHECK(result.error().keyword() == "minItems");
  CHECK(std::string{result.error().what()} == "schema at /items/minItems: expected a number, found a string");
}

TEST_CASE("compile: a schema past a limit is refused") {
  const auto is_too_large = [](const std::string& schema) {
    const compile_result result = try_compile(schema);
    return !result && result.error().code() == schema_errc::too_large;
  };
  CHECK(is_too_large(std::string(schema_limits::bytes, ' ') + "{}"));
  CHECK(is_too_large(R"({"enum":[)" + repeated("0,", schema_limits::json_values) + "0]}"));
  CHECK(is_too_large(repeated(R"({"items":)", 200'000)));
  CHECK(is_too_large(R"({"$ref":"#/$defs/0","$defs":{)" + numbered(R"("%":{"$ref":"#/$defs/+"})", 1'000) +
                     "}}"));
  CHECK(is_too_large(R"({"allOf":[)" +
                     numbered(R"({"anyOf":[{"required":["a%"]},{"required":["b%"]}]})", 40) + "]}"));
  CHECK(is_too_large(R"({"minimum":1e9999})"));
  // Each definition is read twice as often as the next.
  CHECK(is_too_large(R"({"not":{"$ref":"#/$defs/0"},"$defs":{)" +
                     numbered(R"("%":{"allOf":[{"$ref":"#/$defs/+"},{"$ref":"#/$defs/+"}]})", 40) +
                     R"(,"40":{"minimum":1.)" + std::string(100'000, '0') + "}}}"));
}

TEST_CASE("compile: long chains and shared parts within the limits are cheap") {
  expect(R"({"$ref":"#/$defs/0","$defs":{)" +
             numbered(R"("%":{"type":"array","items":{"$ref":"#/$defs/+"}})", 5'000) + R"(,"5000":false}})",
         {"[[[]]]"}, {"[1]"});
  expect(R"({"$ref":"#/$defs/0","$defs":{)" +
             numbered(R"("%":{"anyOf":[{"$ref":"#/$defs/+"},{"$ref":"#/$defs/+"}]})", 60) +
             R"(,"60":{"const":1}}})",
         {"1"}, {"2"});
  expect(R"({"oneOf":[)" + numbered(R"({"const":"v%"})", 5'000) + "]}", {R"("v4999")"}, {R"("v5000")"});
  expect(R"({"oneOf":[)" +
             numbered(R"({"type":"object","properties":{"tag":{"const":"k%"}},"required":["tag"]})", 1'000) +
             "]}",
         {R"({"tag":"k999"})"}, {R"({"tag":"k1000"})"});
}

}  // namespace strictly::test::json_schema
