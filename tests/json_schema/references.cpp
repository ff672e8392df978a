#include <strictly/engine/json_schema/uri.hpp>
#include "expect.hpp"

namespace strictly::test::json_schema {

TEST_CASE("compile: $ref follows a pointer, however it is escaped") {
  expect(
      R"({"prefixItems":[{"$ref":"#/$defs/a~1b~0c"},{"$ref":"#/$defs/100%25%20x"},{"$ref":"#/prefixItems/0"}],
             "$defs":{"a/b~c":{"const":1},"100% x":{"const":2}}})",
      {"[1,2,1]"}, {"[2]", "[1,1]", "[1,2,2]"});
  expect(R"({"type":"array","items":{"$ref":"#"}})", {"[[],[[]]]"}, {"[[1]]"});
  expect(R"({"$ref":"#/components/schemas/N","components":{"schemas":{"N":{"type":"null"}}}})", {"null"},
         {"1"});
}

TEST_CASE("compile: $ref finds an $id or an anchor") {
  expect(R"({"$id":"https://example.com/a/root.json","prefixItems":[{"$ref":"../b/n.json"},{"$ref":"#top"},
             {"$ref":"/b/n.json#top"}],"$defs":{"t":{"$anchor":"top","const":1},"n":{"$id":"https://example.com/b/n.json",
             "$ref":"#/$defs/t","$defs":{"t":{"$anchor":"top","const":2}}}}})",
         {"[2,1,2]"}, {"[1]", "[2,2]", "[2,1,1]"});
  expect(R"({"$schema":"http://json-schema.org/draft-04/schema#","items":{"$ref":"#n"},
             "definitions":{"x":{"id":"#n","type":"null"}}})",
         {"[null]"}, {"[1]"});
  expect(R"({"$dynamicAnchor":"node","type":"array","items":{"$dynamicRef":"#node"}})", {"[[]]"}, {"[1]"});
}

TEST_CASE("compile: a reference never leaves the document") {
  using enum schema_errc;
  expect_refusal(R"({"items":{"$ref":"other.json#/a"}})", unresolved, "/items/$ref");
  expect_refusal(R"({"$ref":"#/$defs/missing"})", unresolved, "/$ref");
  expect_refusal(R"({"$ref":"urn:x","const":{"$id":"urn:x"}})", unresolved, "/$ref");
  expect_refusal(R"({"$ref":"#/$defs/a","$defs":{"a":{"anyOf":[{"$ref":"#"}]}}})", invalid,
                 "/$defs/a/anyOf/0/$ref");
}

TEST_CASE("compile: the draft decides whether the siblings of $ref count") {
  const auto in_draft = [](const std::string& draft) {
    return R"({"$schema":")" + draft +
           R"(","items":{"$ref":"#/definitions/n","maximum":1,"title":"t"},"definitions":{"n":{"type":"integer"}}})";
  };
  for (const std::string number : {"4", "6", "7"}) {
    const std::string schema = in_draft("http://json-schema.org/draft-0" + number + "/schema#");
    expect(schema, {"[2]"}, {"[null]"});
    std::vector<ignored_keyword> ignored;
    static_cast<void>(compile(schema, {.ignored = &ignored}));
    CHECK(ignored == std::vector<ignored_keyword>{{"/items/maximum", "maximum"}});
  }
  expect(in_draft("https://json-schema.org/draft/2019-09/schema"), {"[1]"}, {"[2]"});
  expect(in_draft("https://json-schema.org/draft/2020-12/schema"), {"[1]"}, {"[2]"});
}

TEST_CASE("URI references resolve as RFC 3986 says") {
  const char* const cases[][2] = {
      {"g", "http://a/b/c/g"},      {"./g/", "http://a/b/c/g/"},  {"/g", "http://a/g"},
      {"//g", "http://g"},          {"?y", "http://a/b/c/d?y"},   {"..", "http://a/b/"},
      {"../../../g", "http://a/g"}, {"g/../h", "http://a/b/c/h"}, {"urn:x:y", "urn:x:y"}};
  for (const auto& [reference, resolved] : cases) {
    CHECK(detail::resolve_uri("http://a/b/c/d?q", reference) == resolved);
  }
  CHECK(detail::resolve_uri("http://a", "g") == "http://a/g");
}

}  // namespace strictly::test::json_schema
