#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "expect.hpp"

namespace strictly::test::json_schema {

constexpr std::string_view fetch = R"({"type":"object","required":["why","url"],"properties":{
    "max_length":{"type":"integer"},"why":{"type":"string"},"raw":{"type":"boolean"},"url":{"type":"string"}}})";

TEST_CASE("an optional key may stand anywhere, once") {
  expect(fetch,
         {R"({"why":"","url":"","raw":true,"max_length":5})",
          R"({"raw":true,"why":"","max_length":5,"url":""})", R"({"why":"","url":"","other":1,"raw":true})"},
         {R"({"raw":true,"why":"","url":"","raw":true})", R"({"why":"","url":"","raw":true,"r\u0061w":true})",
          R"({"url":"","why":""})", R"({"why":"","raw":true})"});
}

TEST_CASE("no undeclared key comes before the last required one") {
  CHECK(allowed_after(fetch, R"({")") == "mrw");
  CHECK(allowed_after(fetch, R"({"why":"","raw":true,")") == "mu");
  CHECK(allowed_after(fetch, R"({"why":"","raw)") == "\"");
}

TEST_CASE("key_order::any frees all keys, and still needs the required ones") {
  const matcher decoding{compile(fetch), byte_vocabulary(), {.keys = key_order::any}};
  CHECK(passes(decoding, R"({"other":1,"url":"","raw":true,"why":""})"));
  CHECK_FALSE(passes(decoding, R"({"url":"","other":1})"));
  CHECK_FALSE(passes(decoding, R"({"url":"","why":"","url":""})"));
}

TEST_CASE("a key that only some cases require keeps its freedom") {
  const std::string base = R"({"type":"object","properties":{"a":{},"b":{},"url":{}},"required":["url"],)";
  expect(base + R"("anyOf":[{"required":["a"]},{"required":["b"]}]})",
         {R"({"url":0,"a":0})", R"({"b":0,"url":0})"}, {R"({"url":0})", R"({"url":0,"other":0,"a":0})"});
  for (const char* condition :
       {R"("dependentRequired":{"a":["b"]}})", R"("if":{"required":["a"]},"then":{"required":["b"]}})"})
    expect(base + condition, {R"({"url":0,"other":0,"b":0,"a":0})", R"({"url":0})"}, {R"({"url":0,"a":0})"});
}

TEST_CASE("an optional key may come before a tag") {
  const std::string schema = R"({"anyOf":[)" +
                             numbered(R"({"type":"object","additionalProperties":false,"required":["kind"],
      "properties":{"kind":{"const":"k%"},"n":{"const":%}}})",
                                      5) +
                             "]}";
  expect_exactly(schema, {R"({"n":3,"kind":"k3"})", R"({"kind":"k3","n":3})"}, {R"({"n":3,"kind":"k2"})"});
}

TEST_CASE("maxProperties leaves room for the required keys") {
  const char* const schema = R"({"properties":{"a":{},"b":{},"r":{}},"required":["r"],"maxProperties":2})";
  CHECK(allowed_after(schema, R"({"b":null,")") == "r");
  CHECK(allowed_after(schema, R"({"z":null,")", {.keys = key_order::any}) == "r");
}

TEST_CASE("an object remembers each of thousands of keys") {
  constexpr std::size_t count = 1500;
  const grammar wide = compile(R"({"additionalProperties":false,"properties":{)" +
                               numbered(R"("k%":{"const":0})", count) + "}}");
  std::vector<std::string> members;
  for (std::size_t i = 0; i != count; ++i) members.push_back("\"k" + std::to_string(i) + "\":0");
  std::ranges::shuffle(members, std::mt19937{1});
  matcher decoding{wide, byte_vocabulary()};
  for (std::size_t i = 0; i != count; ++i) {
    if (i % 100 == 99) REQUIRE_FALSE(passes(decoding, ',' + members[i / 2] + '}'));
    REQUIRE(feed(decoding, (i == 0 ? '{' : ',') + members[i]));
  }
  CHECK_FALSE(in_mask(decoding.mask(), ','));
  CHECK(passes(decoding, "}"));
}

}  // namespace strictly::test::json_schema
