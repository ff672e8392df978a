#include <string>

#include <catch2/catch_test_macros.hpp>

#include <support/many_words.hpp>

#include "expect.hpp"

namespace strictly::test::json_schema {

TEST_CASE("compile: lookaround and flags hold, also when negated") {
  expect(R"x({"pattern":"^(?!a)(?i:.b)(?<!B)"})x", {R"("Ab")", "1"}, {R"("ab")", R"("AB")"});
  expect(R"x({"type":"string","not":{"pattern":"(?<=a)b"}})x", {R"("ba")"}, {R"("ab")"});
  expect_refusal(R"x({"type":"string","pattern":"(?=a)b"})x", schema_errc::unsatisfiable, "");
  expect_refusal(R"({"items":{"pattern":"(a)\\1"}})", schema_errc::unsupported, "/items/pattern");
}

TEST_CASE("compile: a pattern may list 1,000 words") {
  const std::string last{thousand_words.substr(thousand_words.rfind('|') + 1)};
  for (const std::string_view words : {thousand_words, thousand_anchored_words})
    expect(R"({"pattern":")" + std::string{words} + R"("})", {'"' + last + '"'},
           {'"' + last.substr(1) + '"'});
}

TEST_CASE("compile: a partial format is enforced where that is sound, and refused elsewhere") {
  expect(R"({"oneOf":[{"type":"string","format":"regex"},{"type":"array"}]})", {R"("^[a-z]+$")"}, {R"("(")"});
  expect(R"({"enum":["a+","+"],"not":{"format":"regex"}})", {R"("+")"}, {R"("a+")"});
  expect(R"({"enum":["ü.de","a b"],"format":"idn-hostname"})", {R"("ü.de")"}, {R"("a b")"});
  for (const char* schema :
       {R"({"not":{"format":"regex"}})", R"({"oneOf":[{"format":"idn-email"},{"maxLength":9}]})",
        R"({"enum":["l·l"],"not":{"format":"idn-hostname"}})",
        R"({"type":"string","format":"idn-hostname","pattern":"·"})"}) {
    CAPTURE(schema);
    const compile_result result = try_compile(schema);
    REQUIRE_FALSE(result);
    CHECK(result.error().code() == schema_errc::unsupported);
    CHECK(result.error().cause().contains("idn-hostname"));
  }
}

}  // namespace strictly::test::json_schema
