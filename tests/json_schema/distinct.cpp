// Elements and keys that must differ.

#include <algorithm>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "expect.hpp"

namespace strictly::test::json_schema {

inline std::string distinct(const std::string& items, const std::string& more = "") {
  return R"({"type":"array","uniqueItems":true,"items":)" + items + more + '}';
}

constexpr const char* one_to_three = R"({"type":"integer","minimum":1,"maximum":3})";

TEST_CASE("no key repeats, however it is escaped") {
  expect_exactly(
      "true", {R"({"a":{"a":1},"ab":{"a":1},"":1})", R"([{"a":1},{"a":1}])"},
      {R"({"a":1,"b":2,"a":3})", R"({"":1,"":2})", R"({"a":1,"\u0061":2})", R"({"\n":1,"\u000A":2})",
       R"({"/":1,"\/":2})", R"({"\ud83e\udd89":1,"🦉":2})", R"([{"x":{"é":1,"\u00e9":2}}])"});
}

TEST_CASE("uniqueItems compares by JSON equality") {
  expect_exactly(
      distinct("true"),
      {R"([1,"1",true,[1],{"1":1},null,"null",0,false,[],{},""])", "[[1,2],[2,1]]", "[1,10,-1,0.1]",
       R"([{"a":1,"b":2},{"a":2,"b":1}])", "[9007199254740992,9007199254740993]", "[[[]],[[],[]]]"},
      {"[1,1.0]", "[10,1e1]", "[0,-0.0]", R"(["a","b","\u0061"])", "[[1,[2]],[1.0,[2]]]", "[null,null]",
       R"([{"a":1,"b":[2]},{"b":[2],"a":1}])", "[9007199254740993,9007199254740993.0]"});
}

TEST_CASE("a repeat rules out only the alternatives that mind it") {
  expect_exactly(R"({"anyOf":[)" + distinct("true") + R"(,{"items":{"type":"integer"}}]})",
                 {"[1,1,2]", R"([1,2,"a"])"}, {R"([1,1,"a"])"});
}

TEST_CASE("a beginning that has only used endings is masked") {
  CHECK(allowed_after(distinct(one_to_three), "[3,1,") == "2");
  CHECK(allowed_after(distinct(one_to_three), "[3,1,2") == "]");
  CHECK(allowed_after(distinct(R"({"type":"integer","minimum":0,"maximum":12})"), "[1,10,12,1") == "1");
  CHECK(allowed_after(distinct(R"({"type":"number","minimum":0.5,"maximum":1,"multipleOf":0.5})"),
                      "[0.50,") == "1");
  CHECK(allowed_after(distinct(R"({"type":"string","pattern":"^(north|south)[12]$"})"),
                      R"(["north1","north2",")") == "s");
  CHECK(allowed_after(R"({"propertyNames":{"pattern":"^[ab]$"}})", R"({"b":null,")") == "a");
  CHECK(allowed_after(R"({"propertyNames":{"pattern":"^[ab]$"}})", R"({"b":null,"a":null)") == "}");
  const std::string flags =
      distinct(R"({"type":"object","required":["on","name"],"additionalProperties":false,
      "properties":{"on":{"type":"boolean"},"name":{"enum":["x","y"]}}})");
  CHECK(allowed_after(flags, R"([{"on":true,"name":"x"},{"on":true,"name":"y"},{"on":)") == "f");
  CHECK(allowed_after(distinct(distinct(one_to_three, R"(,"maxItems":2)")), "[[1],[1,2],[1") == ",");
}

TEST_CASE("a token cannot fill a string to its maximum with a repeat") {
  const vocabulary tokens = byte_vocabulary_with({R"(,"abcdefgh)", R"(,"abcdefg)", "abcdefgh"});
  matcher decoding{compile(distinct(R"({"type":"string","maxLength":8})")), tokens};
  REQUIRE(feed(decoding, R"(["abcdefgh")"));
  CHECK_FALSE(in_mask(decoding.mask(), byte_stop + 1));
  CHECK(in_mask(decoding.mask(), byte_stop + 2));
  REQUIRE((step(decoding, ',') && step(decoding, '"')));
  CHECK_FALSE(in_mask(decoding.mask(), byte_stop + 3));
}

TEST_CASE("an element leaves the later ones their values") {
  const std::string pair =
      distinct("false", R"(,"minItems":2,"prefixItems":[)" + std::string{one_to_three} + R"(,{"const":1}])");
  CHECK(allowed_after(pair, "[") == "23");
  const std::string with_two_odd =
      distinct(one_to_three, R"(,"maxItems":2,"minContains":2,"contains":{"not":{"const":2}})");
  CHECK(allowed_after(with_two_odd, "[") == "13");
}

TEST_CASE("too few values for minItems is unsatisfiable") {
  expect_exactly(distinct(one_to_three, R"(,"minItems":3)"), {"[2,3,1]"}, {"[1,2]", "[1,2,2]"});
  for (const std::string items :
       {one_to_three,
        R"({"anyOf":[{"enum":[1,2]},{"type":"number","minimum":1,"maximum":3,"multipleOf":1}]})",
        R"({"type":"string","pattern":"^a?b?$","minLength":1})",
        R"({"type":"array","maxItems":1,"items":{"type":"boolean"}})"}) {
    expect_refusal(distinct(items, R"(,"minItems":4)"), schema_errc::unsatisfiable, "");
  }
}

TEST_CASE("distinct values may need more depth than one does") {
  const grammar nested = compile(
      distinct(R"({"$ref":"#/$defs/a"})",
               R"(,"minItems":3,"$defs":{"a":{"type":"array","maxItems":1,"items":{"$ref":"#/$defs/a"}}})"));
  CHECK(passes(matcher{nested, byte_vocabulary(), {.max_depth = 4}}, "[[[]],[],[[[]]]]"));
  CHECK_THROWS_AS((matcher{nested, byte_vocabulary(), {.max_depth = 3}}), std::invalid_argument);
}

TEST_CASE("wind-down prices the values that are left") {
  const decode_options exact{.max_tokens = sizeof "[0,1,2,3,4,5,6,7,8,9,10,11]", .wind_down = true};
  const std::string twelve = distinct(R"({"type":"integer","minimum":0})", R"(,"minItems":12)");
  CHECK(allowed_after(twelve, "[0,1,2,3,4,5,6,7,8,9,10,1", exact) == "123456789");
  CHECK(matcher{compile(twelve), byte_vocabulary(), {.max_tokens = exact.max_tokens - 1, .wind_down = true}}
            .is_finished());
  const std::string strings = distinct(R"({"type":"string"})");
  CHECK(allowed_after(strings, R"(["")", {.max_tokens = sizeof R"(["",""])", .wind_down = true}) == "]");
  CHECK(allowed_after(strings, R"(["")", {.max_tokens = sizeof R"(["","a"])", .wind_down = true}) == ",]");
}

TEST_CASE("wind-down does not count on a cheap key that is gone") {
  const char* const schema =
      R"({"patternProperties":{"^a$":{"const":0}},"additionalProperties":{"type":"string","minLength":500}})";
  CHECK(allowed_after(schema, R"({"a":0)", {.max_tokens = 400, .wind_down = true}) == "}");
}

TEST_CASE("a budget that withholds one of the values left says so") {
  matcher decoding{
      compile(distinct(R"({"enum":["a",{"long":true},"b"]})", R"(,"minItems":2)")),
      byte_vocabulary(),
      {.max_tokens = sizeof R"(["a","b"])", .wind_down = true, .whitespace = whitespace_style::compact}};
  REQUIRE(feed(decoding, R"(["a","b"])"));
  CHECK(decoding.altered());
}

TEST_CASE("rollback and forks forget and keep their own values") {
  matcher decoding{compile(distinct(one_to_three)), byte_vocabulary()};
  REQUIRE(feed(decoding, "[1,2,"));
  const matcher fork = decoding;
  decoding.rollback(2);
  REQUIRE(feed(decoding, "3,"));
  CHECK((passes(decoding, "2]") && !passes(decoding, "3]")));
  CHECK((passes(fork, "3]") && !passes(fork, "2]")));
}

TEST_CASE("thousands of values can all be used, in any order") {
  std::vector<int> numbers(2000);
  std::ranges::iota(numbers, 1);
  std::ranges::shuffle(numbers, std::mt19937{1});
  matcher decoding{compile(distinct(R"({"type":"integer","minimum":1,"maximum":2000})")), byte_vocabulary()};
  for (const int number : numbers)
    REQUIRE(feed(decoding, (number == numbers[0] ? '[' : ',') + std::to_string(number)));
  CHECK_FALSE(in_mask(decoding.mask(), ','));
}

TEST_CASE("long strings are compared whole, however they are escaped") {
  const std::string start = "[\"" + repeated("ab\\n", 50);
  const std::string other = "\",\"" + repeated("a\\u0062\\u000a", 50);
  expect_exactly(distinct(R"({"type":"string"})"), {start + other + "c\"]", start + 'c' + other + "\"]"},
                 {start + other + "\"]"});
}

TEST_CASE("the orders of optional keys are one value") {
  const std::string all_nine =
      distinct(R"({"type":"object","additionalProperties":false,"minProperties":9,"properties":{)" +
               numbered(R"("k%":{"const":1})", 9) + "}}");
  CHECK(allowed_after(all_nine, "[{" + numbered(R"("k%":1)", 9) + '}') == "]");
}

TEST_CASE("U+0000 is one of the values") {
  expect_exactly(distinct(R"({"type":"string","pattern":"^[\\x00\\x01]$"})", R"(,"minItems":2)"),
                 {R"(["\u0001","\u0000"])"}, {R"(["\u0001"])"});
}

TEST_CASE("each call of a turn has its own keys") {
  const matcher decoding{json_object(), byte_vocabulary(), {.calls = call_options{json_object(), "<", ">"}}};
  CHECK(passes(decoding, R"(<{"a":1,"b":1}><{"a":1,"b":1}>)"));
  CHECK_FALSE(passes(decoding, R"(<{"a":1}><{"b":1,"b":1}>)"));
}

}  // namespace strictly::test::json_schema
