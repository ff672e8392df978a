// Properties that tie one schema to another, on seeded random schemas and on the rare values of formats.

#include <random>
#include <string>

#include <boost/json.hpp>

#include <strictly/json_schema.hpp>
#include <strictly/typed/json.hpp>
#include <support/random_schema.hpp>

#include "expect.hpp"

namespace strictly::test::json_schema {

// A schema that admits nothing does not compile.
inline bool is_valid(const compile_result& schema, const std::string& text) {
  return schema && parse(*schema, text);
}

inline bool is_decided(const compile_result& schema) {
  return schema || schema.error().code() == schema_errc::unsatisfiable;
}

inline void check_complement(const std::string& schema, const std::vector<std::string>& values,
                             const std::string& definitions = "") {
  const compile_result inside = try_compile(R"({"allOf":[)" + schema + "]" + definitions + '}');
  const compile_result outside = try_compile(R"({"not":)" + schema + definitions + '}');
  if (!is_decided(inside) || !is_decided(outside)) return;
  for (const std::string& value : values) {
    CAPTURE(schema, definitions, value);
    REQUIRE(is_valid(inside, value) != is_valid(outside, value));
    if (is_valid(inside, value) && outside)
      REQUIRE_FALSE(passes(matcher{*outside, byte_vocabulary()}, value));
  }
}

TEST_CASE("a schema and its `not` never agree") {
  std::mt19937 random{11};
  const auto pick = [&](std::size_t count) { return random() % count; };
  for (int round = 0; round != 400; ++round) {
    std::vector<std::string> values(12);
    for (std::string& value : values) value = random_value(pick);
    check_complement(R"({"$ref":"#/$defs/it"})", values,
                     R"(,"$defs":{"it":)" + random_subschema(pick, 2) + '}');
  }
}

TEST_CASE("nor do they on the rare values of a format") {
  const std::vector<std::string> values{R"("100")",
                                        R"("0+1#")",
                                        R"("{a:1000}")",
                                        R"("{%41}")",
                                        R"("http://[V1.x]")",
                                        R"("xn--bcher-kva.de")",
                                        R"("0000-01-01")",
                                        R"("23:59:60Z")",
                                        R"("22:59:60Z")",
                                        R"("15:59:60.5-08:00")",
                                        R"("15:59:60-07:00")",
                                        R"("00:29:60+00:30")",
                                        R"("1998-12-31T23:59:60Z")",
                                        R"("1998-12-31T23:58:60Z")",
                                        R"("2027-01-05")",
                                        R"("a")"};
  for (const std::string format :
       {"relative-json-pointer", "uri-template", "uri", "iri", "hostname", "date", "time", "date-time"}) {
    for (const char* more :
         {"", R"(,"minLength":3)", R"(,"pattern":"60|V|000|xn")", R"(,"not":{"format":"uri-reference"})"}) {
      check_complement(R"({"type":"string","format":")" + format + '"' + more + '}', values);
    }
  }
  expect(R"({"not":{"format":"relative-json-pointer"}})", {R"("x")"}, {R"("100")"});
  expect(R"({"not":{"format":"uri-template"}})", {R"("{")"}, {R"("{a:1000}")"});
  expect(R"({"oneOf":[{"format":"uri"},{"type":"string"}]})", {R"("x")"}, {R"("http://[V1.x]")"});
  expect(R"({"not":{"format":"time"}})", {R"("15:59:60-07:00")"}, {R"("15:59:60-08:00")"});
  const grammar bounded = compile(R"({"allOf":[{"format":"time"},{"maxLength":14}]})");
  CHECK(parse(bounded, R"("15:59:60-08:00")"));
  CHECK_FALSE(parse(bounded, R"("15:59:60.5-08:00")"));
  // The mask writes a rare value where no other is valid.
  expect(R"({"format":"time","pattern":":60"})", {R"("00:29:60+00:30")"}, {R"("00:29:60+00:31")"});
}

// Whether `strict` admits the value once it has lost the members that it does not declare, and has a null for
// each that it lacks.
inline bool admits_image(const grammar& strict, boost::json::value value) {
  for (int repairs = 0; repairs != 100; ++repairs) {
    const outcome<boost::json::value> result = parse(strict, boost::json::serialize(value));
    if (result) return true;
    const error& failure = std::get<error>(result);
    const std::size_t last = failure.path.rfind('/');
    if (failure.code != parse_errc::missing_member && failure.code != parse_errc::unknown_member) {
      return failure.code == parse_errc::no_alternative;  // which of several objects it is would be a guess
    }
    boost::json::object& owner = value.at_pointer(failure.path.substr(0, last)).as_object();
    if (owner.erase(failure.path.substr(last + 1)) == 0) owner[failure.path.substr(last + 1)] = nullptr;
  }
  return false;
}

TEST_CASE("to_strict admits the image of each valid value, unless it says that it narrowed") {
  std::mt19937 random{12};
  const auto pick = [&](std::size_t count) { return random() % count; };
  int checked = 0;
  for (int round = 0; round != 3000; ++round) {
    const std::string schema = random_schema(pick);
    const compile_result original = try_compile(schema);
    if (!original) continue;
    CAPTURE(schema);
    strict_schema converted;
    REQUIRE_NOTHROW(converted = to_strict(schema));
    CAPTURE(converted.text);
    const grammar strict = compile(converted.text);
    for (int i = 0; i != 30 && converted.narrowed.empty(); ++i) {
      const std::string value = random_value(pick);
      if (!parse(*original, value)) continue;
      CAPTURE(value);
      REQUIRE(admits_image(strict,
                           boost::json::parse(converted.is_wrapped ? R"({"value":)" + value + '}' : value)));
      ++checked;
    }
  }
  CHECK(checked > 400);
}

TEST_CASE("to_strict keeps what a schema without a type admits") {
  expect(to_strict(R"({"properties":{"p":{"minLength":1}}})").text,
         {R"({"p":"a"})", R"({"p":1})", R"({"p":null})"}, {R"({"p":""})"});
  expect(to_strict(R"({"properties":{"next":{"$ref":"#"}}})").text, {R"({"next":{"next":null}})"}, {"{}"});
  expect(to_strict(R"({"properties":{"next":{"$ref":"#"}},"required":["next"]})").text, {R"({"next":1})"},
         {});
}

TEST_CASE("a number that no double holds is refused, unless the mask never writes it") {
  for (const char* schema :
       {R"({"const":1e400})", R"({"enum":[1,-1e400]})", R"({"type":"number","minimum":1e400})",
        R"({"type":"integer","minimum":1e308})"}) {
    CHECK(try_compile(schema).error().code() == schema_errc::unsupported);
  }
  expect(R"({"type":"number","maximum":1e400})", {"1e308"}, {"1e309"});
}

}  // namespace strictly::test::json_schema
