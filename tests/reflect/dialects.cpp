#include <catch2/catch_test_macros.hpp>

#include "inspect.hpp"
#include "support/types.hpp"

namespace strictly::test::dialects {

std::string around(std::string_view head, std::string_view tail) {
  return std::string{head}.append(schema<Cat>).append(tail);
}

TEST_CASE("each API gets its own form") {
  CHECK(response_format<Cat> ==
        around(R"({"type":"json_schema","json_schema":{"name":"Cat","schema":)", R"(,"strict":true}})"));
  CHECK(text_format<Cat> == around(R"({"type":"json_schema","name":"Cat","schema":)", R"(,"strict":true})"));
  CHECK(response_format<Cat, dialect::anthropic> == around(R"({"type":"json_schema","schema":)", "}"));
  CHECK(tool_definition<Cat> ==
        around(R"({"type":"function","function":{"name":"Cat","parameters":)", R"(,"strict":true}})"));
  CHECK(tool_definition<Cat, dialect::openai_responses> ==
        around(R"({"type":"function","name":"Cat","parameters":)", R"(,"strict":true})"));
  CHECK(tool_definition<Cat, dialect::anthropic> ==
        around(R"({"name":"Cat","input_schema":)", R"(,"strict":true})"));
  CHECK(tool_definition<Cat, dialect::gemini> == around(R"({"name":"Cat","parametersJsonSchema":)", "}"));
  CHECK(part_of(tool_definition<Solution>, "/function/description") == R"("A worked solution")");
}

TEST_CASE("the writers give the same text at run time") {
  std::string text;
  detail::append_tool(text, "Solution", "A worked solution", detail::shape_of<Solution>, dialect::openai);
  CHECK(text == tool_definition<Solution>);
}

TEST_CASE("what a provider cannot take moves into the description") {
  CHECK(part_of(schema<Solution, dialect::openai_fine_tuned>, "/properties/confidence") ==
        R"({"type":"integer","description":"In percent\nminimum: 0, maximum: 100"})");
  CHECK(part_of(schema<Contact, dialect::openai_fine_tuned>, "/properties/code") ==
        R"({"type":"string","description":"pattern: ^[A-Z]{2}-\\d{3,5}$"})");
  CHECK(part_of(schema<Contact, dialect::anthropic>, "/properties/email") ==
        R"({"type":"string","description":"maxLength: 40","format":"email"})");
  CHECK(part_of(schema<Reading, dialect::anthropic>, "/properties/scores/description") ==
        R"("minItems: 2, maxItems: 4")");
  CHECK(member_schema<int, dialect::anthropic>() == R"({"type":"integer"})");
  CHECK(part_of(schema<Reading, dialect::gemini>, "/properties/scores/items") ==
        R"({"type":"integer","description":"multipleOf: 5","minimum":5,"maximum":50})");
  CHECK(part_of(schema<Contact, dialect::gemini>, "/properties/id") ==
        R"({"type":"string","description":"format: uuid"})");
  CHECK(part_of(schema<Reading, dialect::llama_cpp>, "/properties/level") ==
        R"({"type":"number","description":"minimum: -2.5, exclusiveMaximum: 0.75"})");
  CHECK(part_of(schema<Contact, dialect::llama_cpp>, "/properties/code") ==
        R"({"type":"string","pattern":"^[A-Z]{2}-[0-9]{3,5}$"})");
  CHECK(part_of(schema<Inventory>, "/properties/shelves/description") == R"("uniqueItems: true")");
}

TEST_CASE("a pattern goes only to those who read its syntax as we do") {
  using detail::takes_pattern;
  for (const char* plain : {R"(^(?:a)(?<n>b)\(?=[(?=]$)", R"(\\A[:alpha:])"}) {
    CAPTURE(plain);
    CHECK(takes_pattern(dialect::anthropic, plain));
  }
  for (const char* ecma : {"(?=a)", "(?<!a)", "(?i:a)"}) {
    CAPTURE(ecma);
    CHECK(takes_pattern(dialect::standard, ecma));
    for (const dialect target : {dialect::openai, dialect::anthropic})
      CHECK_FALSE(takes_pattern(target, ecma));
  }
  for (const char* foreign : {"(?i)a", R"(\Aa)", R"(a\Z)", "(?P<n>a)", "^[[:alpha:]]$"}) {
    CAPTURE(foreign);
    for (const dialect target : {dialect::standard, dialect::openai, dialect::anthropic, dialect::llama_cpp})
      CHECK_FALSE(takes_pattern(target, foreign));
  }
}

TEST_CASE("llama.cpp's server gets only patterns that its converter reads rightly") {
  for (const char* taken : {R"(^[\w.-]+\.(com|org)$)", R"(^\d{4}-?[a-f]*$)", "^[-a-z ]{1,2000}$"}) {
    CAPTURE(taken);
    CHECK(detail::llama_cpp_takes(taken));
  }
  for (const char* moved : {"[a-z]+", "^a|b", "^.+$", "^[^a]$", "^[ -~]$", "^[A-z]$", R"(^\s$)", "^(?:a)$",
                            "^a+?$", "^a$|^b$", "^a{1,2001}$", R"(^a\$)", R"(^"$)"}) {
    CAPTURE(moved);
    CHECK_FALSE(detail::llama_cpp_takes(moved));
  }
}

}  // namespace strictly::test::dialects
