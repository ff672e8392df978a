#include <vector>

#include "expect.hpp"

namespace strictly::test::json_schema {

TEST_CASE("compile: a strict object keeps its keys in schema order") {
  expect(R"({"type":"object","properties":{"why":{"type":"string"},"answer":{"type":"integer"}},
             "required":["answer","why"],"additionalProperties":false})",
         {R"({"why":"x","answer":1})", R"({"why": "", "answer": -7})"},
         {R"({"answer":1,"why":"x"})", R"({"why":"x"})", R"({"why":"x","answer":1.5})",
          R"({"why":"x","answer":1,"more":2})", "[]"});
}

TEST_CASE("compile: types may be listed, missing or nullable") {
  expect(R"({"type":["string","null"],"maxLength":1})", {R"("a")", "null"}, {R"("ab")", "1"});
  expect(R"({"minimum":2,"minLength":2})", {"2", R"("ab")", "null", "[1]", "{}"}, {"1", R"("a")"});
  expect(R"({"type":"integer","nullable":true})", {"1", "null"}, {"true"});
  expect(R"({"type":"string","enum":["a"],"nullable":true})", {R"("a")"}, {"null"});
  expect("true", {R"({"a":[1,null]})", "1"}, {"tru"});
  expect(R"({"properties":{"a":false,"b":true}})", {R"({"b":1})"}, {R"({"a":1})"});
}

TEST_CASE("compile: numbers are read exactly from their text") {
  expect(R"({"type":"integer","maximum":9007199254740993})", {"9007199254740993"}, {"9007199254740994"});
  expect(R"({"type":"number","multipleOf":0.01})", {"0.07", "19.99"}, {"0.075"});
  expect(R"({"type":"number","minimum":-2.5,"exclusiveMaximum":75e-2})", {"-2.5", "0.7499"},
         {"0.75", "-2.51"});
  expect(R"({"type":"integer","minimum":1,"exclusiveMinimum":true})", {"2"}, {"1"});
  expect(R"({"type":"integer","minimum":1,"exclusiveMinimum":false})", {"1"}, {"0"});
  expect(R"({"type":"string","maxLength":2.0,"minLength":1e0})", {R"("ab")"}, {R"("abc")", R"("")"});
  expect(R"({"type":"array","maxItems":1e30})", {"[1,2]"}, {});
}

TEST_CASE("compile: a pattern, a format and lengths all hold") {
  expect(R"({"type":"string","pattern":"^[A-Z]+$","maxLength":4})", {R"("ABCD")"}, {R"("ABCDE")", R"("ab")"});
  expect(R"({"type":"string","format":"date","pattern":"-02-"})", {R"("2028-02-29")"},
         {R"("2027-02-29")", R"("2028-03-01")"});
  expect(R"({"type":"string","format":"uri"})", {R"("https://example.com/a?b")"}, {R"("/a")"});
}

TEST_CASE("compile: enum and const take any value, and their siblings filter them") {
  expect(R"({"enum":[1,"1",null,true,[1,"a"],{"k":{"j":2}}]})",
         {"1", R"("1")", "null", "true", R"([1, "a"])", R"({"k": {"j": 2}})"},
         {"2", "false", "[1]", R"([1,"a",1])", R"({"k":{}})", "{}"});
  expect(R"({"type":"string","maxLength":2,"enum":["a","abc",1]})", {R"("a")"}, {R"("abc")", "1"});
  expect(R"({"enum":[{"a":1},{"a":"x"}],"properties":{"a":{"type":"string"}}})", {R"({"a":"x"})"},
         {R"({"a":1})"});
  expect(R"({"const":2.50})", {"2.50", "2.5"}, {"2"});
  expect(R"({"type":"integer","enum":[2.0,2.5]})", {"2"}, {"2.0", "2.5"});
  expect(R"({"const":10,"enum":[1e1,3]})", {"10"}, {"3"});
  expect(R"({"const":"a\u0000\"b"})", {R"("a\u0000\"b")"}, {R"("a")"});
}

TEST_CASE("compile: tuples in both spellings") {
  for (const char* schema :
       {R"({"type":"array","prefixItems":[{"type":"string"},{"const":1}],"items":{"type":"null"}})",
        R"({"type":"array","items":[{"type":"string"},{"const":1}],"additionalItems":{"type":"null"}})"}) {
    expect(schema, {"[]", R"(["a"])", R"(["a",1,null,null])"}, {"[1]", R"(["a",1,1])"});
  }
  expect(R"({"type":"array","prefixItems":[true,true,false],"minItems":2})", {"[1,2]"}, {"[1]", "[1,2,3]"});
}

TEST_CASE("compile: uniqueItems holds where the elements come from a list") {
  expect(
      R"({"type":"array","uniqueItems":true,"items":{"anyOf":[{"enum":["a",1.0]},{"enum":["a",1,null]}]}})",
      {R"([1,"a",null])"}, {R"(["a","a"])", "[1,1]", "[1,1.0]"});
  expect(R"({"type":"array","uniqueItems":true,"maxItems":1})", {"[{}]"}, {"[1,2]"});
  expect_refusal(R"({"type":"array","items":{"type":"boolean"},"uniqueItems":true,"minItems":3})",
                 schema_errc::unsatisfiable, "");
}

TEST_CASE("compile: a declared key never returns as an additional one") {
  expect(
      R"({"type":"object","properties":{"a":{"type":"integer"}},"additionalProperties":{"type":"string"}})",
      {"{}", R"({"a":1,"ab":"x"})", R"({"":"x"})"},
      {R"({"a":"x"})", R"({"\u0061":"x"})", R"({"b":"x","a":"x"})", R"({"a":1,"a":"x"})", R"({"b":1})"});
}

TEST_CASE("compile: a key obeys every pattern that it matches") {
  expect(R"({"type":"object","properties":{"ab":{"multipleOf":2}},"additionalProperties":{"type":"null"},
             "patternProperties":{"^a":{"type":"integer"},"b$":{"minimum":5}}})",
         {R"({"ab":6,"a":1,"axb":5,"b":"x","c":null})"},
         {R"({"ab":4})", R"({"ab":7})", R"({"axb":4})", R"({"axb":"x"})", R"({"c":1})", R"({"a":null})"});
  expect(
      R"({"type":"object","patternProperties":{"^.{2,3}$":{"const":1}},"additionalProperties":{"const":2}})",
      {R"({"a":2,"ab":1,"abcd":2})"}, {R"({"a":1})", R"({"abc":2})", R"({"abcd":1})"});
}

TEST_CASE("compile: propertyNames and required apply to keys that nothing declares") {
  expect(
      R"({"type":"object","properties":{"long":{}},"propertyNames":{"anyOf":[{"maxLength":1},{"const":"id"}]}})",
      {R"({"a":1,"id":2})"}, {R"({"long":1})", R"({"ab":1})"});
  expect(R"({"type":"object","required":["a","a"],"additionalProperties":{"type":"null"}})",
         {R"({"a":null})"}, {"{}", R"({"a":1})"});
}

TEST_CASE("compile: minProperties counts distinct keys") {
  expect(R"({"type":"object","minProperties":1,"maxProperties":2})", {R"({"a":1})"},
         {"{}", R"({"a":1,"b":2,"c":3})"});
  expect(
      R"({"type":"object","properties":{"a":{},"b":{},"c":{}},"additionalProperties":false,"minProperties":2})",
      {R"({"a":1,"c":1})"}, {R"({"b":1})"});
  expect(R"({"minProperties":2})", {R"({"a":1,"b":1})"}, {R"({"a":1})", R"({"a":1,"a":2})"});
  expect(R"({"minProperties":4000000000})", {"1"}, {R"({"a":1})"});
  expect_refusal(R"({"type":"object","propertyNames":{"pattern":"^[a-c]$"},"minProperties":4})",
                 schema_errc::unsatisfiable, "");
}

TEST_CASE("compile: what nothing satisfies is pruned, and only such a root is refused") {
  expect(R"({"anyOf":[{"type":"integer","minimum":2,"maximum":1},{"type":"null"}]})", {"null"}, {"1"});
  expect(R"({"type":"array","items":{"type":"string","pattern":"^a$","minLength":2}})", {"[]"}, {R"(["a"])"});
  for (const char* schema :
       {"false", R"({"enum":[]})", R"({"type":"object","required":["a"],"additionalProperties":false})",
        R"({"type":"object","properties":{"next":{"$ref":"#"}},"required":["next"]})"}) {
    expect_refusal(schema, schema_errc::unsatisfiable, "");
  }
}

TEST_CASE("compile: what the specification does not define is ignored, and listed") {
  std::vector<ignored_keyword> ignored;
  const grammar compiled =
      compile(R"({"title":"t","x-order":1,"properties":{"a/b":{"type":"integer","format":"int32"},
                                       "c":{"format":"date","maxLenght":2,"nullable":true}}})",
              {.ignored = &ignored});
  CHECK(passes(matcher{compiled, byte_vocabulary()}, R"({"a/b":9999999999})"));
  CHECK(ignored == std::vector<ignored_keyword>{{"/x-order", "x-order"},
                                                {"/properties/a~1b/format", "format"},
                                                {"/properties/c/maxLenght", "maxLenght"},
                                                {"/properties/c/nullable", "nullable"}});
}

}  // namespace strictly::test::json_schema
