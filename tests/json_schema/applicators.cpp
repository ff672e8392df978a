#include <string>

#include "expect.hpp"

namespace strictly::test::json_schema {

TEST_CASE("compile: allOf and the siblings of $ref intersect") {
  expect(R"({"allOf":[{"type":"integer","multipleOf":4},{"multipleOf":6,"maximum":20}]})", {"12"},
         {"8", "6", "24"});
  expect(R"({"$defs":{"s":{"type":"string","pattern":"a"}},"$ref":"#/$defs/s","pattern":"b"})", {R"("ba")"},
         {R"("a")", R"("b")"});
  expect(R"({"allOf":[{"properties":{"a":{}},"additionalProperties":false},{"properties":{"b":{}}}]})",
         {R"({"a":1})"}, {R"({"a":1,"b":2})"});
}

TEST_CASE("compile: merged keys come in the order of the text") {
  expect(R"({"required":["c","b"],"allOf":[{"properties":{"a":{}}}],"properties":{"b":{}}})",
         {R"({"a":1,"b":2,"c":3})"}, {R"({"c":3,"a":1,"b":2})"});
  expect(R"({"properties":{"b":{}},"allOf":[{"properties":{"a":{}}}],"required":["a","b"]})",
         {R"({"b":2,"a":1})"}, {R"({"a":1,"b":2})"});
}

TEST_CASE("compile: recursive schemas intersect") {
  expect(R"({"allOf":[{"$ref":"#/$defs/low"},{"$ref":"#/$defs/even"}],"$defs":{
             "low":{"type":"object","properties":{"n":{"maximum":5},"next":{"$ref":"#/$defs/low"}}},
             "even":{"properties":{"n":{"multipleOf":2},"next":{"properties":{"next":{"$ref":"#/$defs/even"}}}}}}})",
         {R"({"n":2,"next":{"n":3,"next":{"n":4}}})"},
         {R"({"next":{"next":{"n":3}}})", R"({"next":{"next":{"next":{"n":6}}}})"});
}

TEST_CASE("compile: oneOf leaves out what two branches share") {
  expect(R"({"oneOf":[{"type":"integer","minimum":1},{"type":"integer","maximum":3}]})", {"0", "4"},
         {"1", "3"});
  expect(R"({"type":"object","oneOf":[{"required":["a"]},{"required":["b"]}]})", {R"({"a":1})", R"({"b":1})"},
         {"{}", R"({"a":1,"b":1})", R"({"b":1,"a":1})"});
  expect(R"({"oneOf":[{"type":"array","items":{"type":"string"}},{"type":"array","items":{"type":"null"}}]})",
         {R"(["a"])", "[null]"}, {"[]"});
  expect(R"({"oneOf":[{"minLength":1},{"pattern":"^a"}]})", {R"("b")"}, {R"("a")", R"("")", "1"});
  expect(R"({"oneOf":[{"const":"a"},{"enum":["a","b"]}]})", {R"("b")"}, {R"("a")"});
  expect(
      R"({"type":"object","oneOf":[{"properties":{"a":{}}},{"properties":{"a":{}},"additionalProperties":false}]})",
      {R"({"b":1})", R"({"a":1,"b":1})"}, {"{}", R"({"a":1})"});
}

TEST_CASE("compile: a recursive oneOf is told apart by its tag") {
  expect(R"({"oneOf":[{"type":"number"},
             {"type":"object","properties":{"of":{"$ref":"#"},"op":{"const":"neg"}},"required":["of","op"]},
             {"type":"object","properties":{"of":{"$ref":"#"},"op":{"const":"abs"}},"required":["of","op"]}]})",
         {R"({"of":{"of":1,"op":"abs"},"op":"neg"})"}, {R"({"of":"x","op":"neg"})"});
}

TEST_CASE("compile: not is a complement") {
  expect(R"({"not":{"type":["string","object"]}})", {"1", "[]", "null"}, {R"("")", "{}"});
  expect(R"({"type":"number","not":{"enum":[1,2.5]}})", {"0", "2", "2.51"}, {"1", "1.0", "2.50"});
  expect(R"({"type":"string","not":{"enum":["a"]}})", {R"("")", R"("aa")"}, {R"("a")", R"("\u0061")"});
  expect(R"({"not":{"const":[1,true]}})", {"[1]", "[1,false]", "[1,true,0]"}, {"[1,true]"});
  expect(R"({"not":{"not":{"type":"integer"}}})", {"1"}, {"1.5"});
  expect(R"({"type":"string","not":{"format":"date"}})", {R"("2027-02-29")"},
         {R"("2028-02-29")", R"("0000-01-01")"});
}

TEST_CASE("compile: conditions and dependencies") {
  expect(R"({"type":"object","properties":{"kind":{"type":"string"},"size":{"type":"integer"}},
             "if":{"properties":{"kind":{"const":"big"}},"required":["kind"]},
             "then":{"properties":{"size":{"minimum":10}}},"else":{"properties":{"size":{"maximum":9}}}})",
         {R"({"kind":"big","size":10})", R"({"kind":"other","size":9})", R"({"size":1})"},
         {R"({"kind":"big","size":9})", R"({"size":10})"});
  for (const char* dependency : {R"("dependentRequired":{"a":["b"]})", R"("dependencies":{"a":["b"]})",
                                 R"("dependentSchemas":{"a":{"required":["b"]}})"}) {
    expect(R"({"properties":{"a":{},"b":{}},)" + std::string{dependency} + '}',
           {"{}", R"({"b":1})", R"({"a":1,"b":1})", "1"}, {R"({"a":1})"});
  }
}

TEST_CASE("compile: a long chain of conditions on one tag stays small") {
  expect(R"({"type":"object","properties":{"tag":{"type":"integer"}},"required":["tag"],"allOf":[)" +
             numbered(R"({"if":{"properties":{"tag":{"const":%}}},"then":{"required":["m%"]}})", 24) + "]}",
         {R"({"tag":17,"m17":0})", R"({"tag":99})"}, {R"({"tag":17})"});
}

TEST_CASE("compile: unevaluated keywords see through applicators, but not to cousins or under not") {
  expect(
      R"({"anyOf":[{"properties":{"a":{"const":1}}},{"properties":{"b":{"const":2}}}],"unevaluatedProperties":false})",
      {R"({"a":1,"b":2})", R"({"b":2})"}, {R"({"a":1,"b":3})", R"({"c":1})"});
  expect(
      R"({"properties":{"a":{}},"anyOf":[{"minItems":1},{"additionalProperties":{}}],"unevaluatedProperties":false})",
      {R"({"a":1,"b":2})"}, {});
  expect(R"({"allOf":[{"properties":{"a":true}},{"unevaluatedProperties":false}]})", {"{}"}, {R"({"a":1})"});
  expect(R"({"not":{"not":{"properties":{"a":true}}},"unevaluatedProperties":false})", {"{}"},
         {R"({"a":1})"});
  expect(R"({"allOf":[{"prefixItems":[{"const":1}]}],"unevaluatedItems":{"type":"null"}})", {"[1,null]"},
         {"[1,1]"});
}

TEST_CASE("compile: contains holds where it is a count") {
  expect(R"({"items":{"type":"integer"},"contains":{"type":"number"},"maxContains":2})", {"[1]"},
         {"[]", "[1,2,3]"});
  expect(R"({"contains":{"const":1},"minContains":0,"maxContains":0})", {"[2]"}, {"[2,1]"});
}

TEST_CASE("compile: what cannot be exact is refused by name") {
  using enum schema_errc;
  expect_refusal(R"({"properties":{"a":{"not":{"uniqueItems":true}}}})", unsupported, "/properties/a/not");
  expect_refusal(R"x({"pattern":"(a)\\1"})x", unsupported, "/pattern");
  expect_refusal(R"({"$schema":"http://json-schema.org/draft-03/schema#"})", unsupported, "/$schema");
}

}  // namespace strictly::test::json_schema
