// Containers in which some parts must be of a kind: `contains`, and complements.

#include <string>

#include "expect.hpp"

namespace strictly::test::json_schema {

TEST_CASE("contains counts the elements that fit") {
  expect_exactly(R"({"contains":{"const":1},"minContains":2,"maxContains":3})",
                 {"[1,1]", R"(["a",1,[1],1,1])", "{}"}, {"[]", "[1,[1]]", "[1,1,1,1]"});
  expect_exactly(
      R"({"allOf":[{"contains":{"multipleOf":2}},{"contains":{"multipleOf":3}}],"items":{"type":"integer"}})",
      {"[6]", "[1,2,3]"}, {"[2,4]", "[3]"});
  expect_exactly(R"({"prefixItems":[{"type":"integer"},true],"contains":{"type":"object","required":["a"]}})",
                 {R"([1,{"a":1}])", R"([1,{},{"a":1}])"}, {"[1,{},{}]"});
}

TEST_CASE("the mask keeps room for what an array still owes") {
  const std::string digits = R"({"type":"array","items":{"type":"integer","minimum":1,"maximum":9},)";
  CHECK(allowed_after(digits + R"("maxItems":2,"contains":{"const":7}})", "[1,") == "7");
  CHECK(allowed_after(
            digits + R"("maxItems":1,"allOf":[{"contains":{"multipleOf":2}},{"contains":{"multipleOf":3}}]})",
            "[") == "6");
  CHECK(allowed_after(digits + R"("contains":{"minimum":3},"maxContains":1})", "[5,") == "12");
  CHECK(allowed_after(digits + R"("contains":{"const":7}})", "[1,",
                      {.max_tokens = sizeof "[1,7]", .wind_down = true}) == "7");
  expect_refusal(
      digits +
          R"("minItems":3,"allOf":[{"contains":{"minimum":5},"maxContains":1},{"contains":{"maximum":4},"maxContains":1}]})",
      schema_errc::unsatisfiable, "");
}

TEST_CASE("large counts are counters") {
  const grammar many = compile(
      R"({"contains":{"const":1},"minContains":3000,"maxContains":2000000000,"maxItems":2000000000})");
  CHECK(passes(matcher{many, byte_vocabulary()}, '[' + repeated("0,1,", 3000) + "0]"));
  CHECK_FALSE(passes(matcher{many, byte_vocabulary()}, '[' + repeated("0,1,", 2999) + "0]"));
}

TEST_CASE("contains evaluates the elements that fit it") {
  expect_exactly(R"({"prefixItems":[true],"contains":{"type":"string"},"unevaluatedItems":{"type":"null"}})",
                 {R"([1,"a",null,"b"])", R"(["a"])"}, {R"([1,"a",2])", "[1,null]"});
}

TEST_CASE("a complement may ask for some failing element") {
  expect_exactly(R"({"not":{"prefixItems":[true],"items":{"type":"string"}}})", {R"([1,"a",2,"b"])"},
                 {"[]", R"([1,"a"])", "1"});
  expect_exactly(R"({"not":{"contains":{"const":1},"minContains":2,"maxContains":2}})", {"[1,2]", "[1,1,1]"},
                 {"[1,2,1]"});
  expect_exactly(R"({"items":{"enum":[1,"a"]},"not":{"uniqueItems":true}})", {R"(["a",1,"a"])"},
                 {R"([1,"a"])"});
}

TEST_CASE("a complement may ask for some failing member") {
  const std::string failing = R"("not":{"properties":{"x":true},"additionalProperties":{"type":"string"}})";
  expect_exactly('{' + failing + '}', {R"({"a":"","b":1,"c":""})"}, {"{}", R"({"x":1,"a":""})"});
  expect_exactly(R"({"allOf":[{)" + failing + R"(},{"properties":{"a":true}}]})",
                 {R"({"a":1})", R"({"a":"","b":1})"}, {R"({"a":"","x":1})"});
  expect_exactly(
      R"({"not":{"not":{"patternProperties":{"^a":{"type":"null"}}}},"oneOf":[{"maxProperties":1},{"additionalProperties":false}]})",
      {R"({"ab":null})", R"({"b":1})"}, {R"({"ab":1})", "{}"});
  // The last key that is left must be the one.
  CHECK(
      allowed_after(
          R"({"propertyNames":{"enum":["a","b"]},"additionalProperties":{"type":"boolean"},"not":{"additionalProperties":{"const":true}}})",
          R"({"a":true,"b":)") == "f");
}

TEST_CASE("Pydantic's union with default tags is exact") {
  expect_exactly(
      R"({"oneOf":[{"type":"object","properties":{"kind":{"const":"one"},"file":{"type":"string"}},"required":["file"]},
                              {"type":"object","properties":{"kind":{"const":"many"},"sizes":{"type":"object","additionalProperties":{"type":"integer"}}},
                               "required":["sizes"]}]})",
      {R"({"file":"a"})", R"({"file":"a","kind":"one"})", R"({"sizes":{"a":1},"kind":"many"})"},
      {R"({"file":"a","sizes":{"a":1}})"});
}

TEST_CASE("a discriminator's tag is demanded only where the values without one cannot be said") {
  const auto union_of = [](const std::string& models) {
    return R"({"discriminator":{"propertyName":"kind"},"oneOf":[)" + models + "]}";
  };
  const std::string model =
      R"({"type":"object","required":["a%","b%"],"properties":{"kind":{"const":"k%"},"a%":{"type":"string"},"b%":{"type":"null"}}})";
  expect_exactly(union_of(numbered(model, 2)),
                 {R"({"a1":"","b1":null})", R"({"kind":"k1","a1":"","b1":null})"},
                 {R"({"kind":"k0","a1":"","b1":null})"});
  expect_exactly(union_of(numbered(model, 40)),
                 {R"({"kind":"k7","a7":"","b7":null})", R"({"a7":"","b7":null,"kind":"k7"})"},
                 {R"({"a7":"","b7":null})"});
  const std::string with_set = union_of(
      numbered(model, 1) +
      R"(,{"type":"object","properties":{"kind":{"const":"set"},"tags":{"type":"array","uniqueItems":true}}})");
  expect_exactly(with_set, {R"({"kind":"set","tags":[1,2]})"}, {R"({"kind":"set","tags":[1,1]})"});
  expect_refusal(R"({"not":)" + with_set + '}', schema_errc::unsupported, "/not/oneOf");
}

TEST_CASE("several quotas can be met under a budget") {
  const grammar flags =
      compile(R"({"type":"array","items":{"type":"integer","minimum":0,"maximum":9999},"allOf":[
      {"contains":{"multipleOf":2}},{"contains":{"multipleOf":3}},{"contains":{"multipleOf":5}},{"contains":{"multipleOf":7}},
      {"contains":{"minimum":100}},{"contains":{"maximum":500}}]})");
  CHECK(
      passes(matcher{flags, byte_vocabulary(), {.max_tokens = sizeof "[210]", .wind_down = true}}, "[210]"));
}

TEST_CASE("parse says which count is off") {
  const outcome<boost::json::value> result =
      parse(compile(R"({"items":{"contains":{"const":1},"minContains":2}})"), "[[1,1],[1,2]]");
  CHECK(std::get<error>(result).path == "/1");
  CHECK(std::get<error>(result).message.starts_with("must have at least 2 elements of the kind"));
}

}  // namespace strictly::test::json_schema
