#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include <boost/json.hpp>
#include <catch2/catch_test_macros.hpp>

#include <strictly/compile.hpp>
#include <strictly/detail/shape/storage.hpp>
#include <strictly/typed/json.hpp>
#include <strictly/typed/serialize.hpp>

#include <typed/faults.hpp>

namespace json_tests {

using namespace strictly;
using strictly::test::verdict_of;

struct Event {
  std::string kind;
  boost::json::value payload;
  bool operator==(const Event&) const = default;
};
BOOST_DESCRIBE_STRUCT(Event, (), (kind, payload))

// Judges texts by one schema.
struct judge {
  explicit judge(std::string_view text) : schema(compile(text)) {}
  std::string operator()(std::string_view text) const { return verdict_of(parse(schema, text)); }

  grammar schema;
};

TEST_CASE("JSON mode takes any object, with its keys in order and its numbers exact") {
  const std::string text = R"({"z":[1,-2,18446744073709551615,0.1,true,null],"a":{"":"é\n"}})";
  const boost::json::value value = parse(json_object(), text).value();
  CHECK(value == boost::json::parse(text));
  CHECK(detail::serialize_unwrapped(value) == text);
  CHECK(parse(json_object(), R"({"x":2.2250738585072011e-308})")->at("x").as_double() ==
        2.2250738585072011e-308);
  CHECK(verdict_of(parse(json_object(), "[]")) == " wrong_type");
  CHECK(verdict_of(parse(json_object(), R"({"a":{"b":1,"\u0062":2}})")) == "/a/b repeated_member");
  CHECK(verdict_of(parse(json_object(), R"({"a":1e999})")) == "/a bad_number");
}

TEST_CASE("a member may be any JSON value") {
  const Event event{"click", boost::json::parse(R"({"at":[1,2.5]})")};
  CHECK(parse<Event>(serialize(event)).value() == event);
  CHECK(parse<Event>(R"({"kind":"","payload":null})")->payload.is_null());
}

TEST_CASE("optional and undeclared members come in any order, and are counted") {
  const judge check{
      R"({"type":"object","properties":{"a":{"type":"integer"},"b":{"type":"string"}},"required":["b"],
      "patternProperties":{"^x-":{"type":"boolean"}},"additionalProperties":false,"maxProperties":3})"};
  CHECK(check(R"({"x-1":true,"b":"","a":2.0})") == "value");
  CHECK(parse(check.schema, R"({"b":"","a":2.0})")->at("a").as_int64() == 2);
  CHECK(check(R"({"a":1})") == "/b missing_member");
  CHECK(check(R"({"b":"","x-1":1})") == "/x-1 wrong_type");
  CHECK(check(R"({"b":"","y":1})") == "/y unknown_member");
  CHECK(check(R"({"b":"","x-1":true,"x-2":true,"a":1})") == " wrong_count");
}

TEST_CASE("an object may have many members") {
  boost::json::object properties;
  std::string members;
  for (int i = 0; i != 200; ++i) {
    properties["m" + std::to_string(i)] = {{"const", i}};
    members.insert(0, "\"m" + std::to_string(i) + "\":" + std::to_string(i) + (i == 0 ? "" : ","));
  }
  const judge check{
      boost::json::serialize(boost::json::object{{"properties", properties}, {"required", {"m150", "m3"}}})};
  CHECK(check("{" + members + "}") == "value");
  CHECK(check("{" + members + R"(,"m130":130})") == "/m130 repeated_member");
  CHECK(check(R"({"m3":3})") == "/m150 missing_member");
}

TEST_CASE("tuples check each place") {
  const judge check{
      R"({"type":"array","prefixItems":[{"type":"string"},{"type":"integer"}],"items":false,"minItems":1})"};
  CHECK(check(R"(["a"])") == "value");
  CHECK(check(R"(["a","b"])") == "/1 wrong_type");
  CHECK(check(R"(["a",1,2])") == " wrong_count");
  CHECK(check("[]") == " wrong_count");
}

TEST_CASE("constants are compared by value") {
  const judge check{R"({"enum":[100,0,true,"1",{"a":[0.5],"b":null}]})"};
  for (const char* text : {"100", " 1e2 ", "100.00", "-0", "true", R"({"b":null,"a":[5e-1]})"})
    CHECK(check(text) == "value");
  for (const char* text : {"1", "-100", "false", "100.00000000000000000000000000000000000000000001"}) {
    CHECK(check(text) == " not_listed");
  }
}

TEST_CASE("alternatives may overlap") {
  const judge check{R"({"anyOf":[{"type":"array","items":{"type":"integer"},"maxItems":2},
      {"type":"array","items":{"type":["number","string"]},"minItems":3},
      {"type":"string","maxLength":1},{"type":"string","pattern":"^a"}]})"};
  for (const char* text : {"[]", "[1,2]", "[1,2,3]", R"([1,"b",3])", R"("b")", R"("ab")"})
    CHECK(check(text) == "value");
  CHECK(check("[1,2.5]") == " wrong_count");
  CHECK(check("[1,null]") == "/1 no_alternative");
  CHECK(check(R"("bb")") == " no_alternative");
}

TEST_CASE("unique elements are compared by value, at any depth") {
  using detail::node_kind;
  // Arrays of anything with no repeats, or arrays of just three things.
  static constexpr detail::shape_node nodes[] = {
      {.kind = node_kind::choice, .edges = {0, 2}},
      {.kind = node_kind::array, .unique = true, .target = 3},
      {.kind = node_kind::array, .target = 4, .min_count = 3, .max_count = 3},
      {.kind = node_kind::choice, .edges = {2, 3}},
      {.kind = node_kind::any},
      {.kind = node_kind::object, .edges = {5, 1}},
      {.kind = node_kind::string}};
  static constexpr detail::shape_edge edges[] = {{.target = 1}, {.target = 2},
                                                 {.target = 1}, {.target = 5},
                                                 {.target = 6}, {.target = 4, .key = 6, .required = false}};
  detail::shape_storage tables;
  tables.add_copy({nodes, edges, {}, {}});
  const grammar schema = *detail::make_grammar(std::move(tables), nullptr);
  const auto check = [&](std::string_view text) { return verdict_of(parse(schema, text)); };
  CHECK(check(R"([["a","b"],["b","a"],{"a":1},{"a":"1"},{"a":[]},{"a":{}},"a"])") == "value");
  CHECK(check(R"(["a","\u0061"])").starts_with("/1 "));
  CHECK(check(R"(["a","a","a"])") == "value");
  CHECK(check(R"(["x","y",{"a":1,"b":[2]},{"b":[2.0],"a":1e0}])") == "/3 duplicate");
  CHECK(check(R"(["x","y",[["a"],[]],[["a"],[]]])") == "/3 duplicate");
  CHECK(check(R"(["x","y","z",["a","a"]])") == "/3/1 duplicate");
}

TEST_CASE("a run-time value can be watched as it grows") {
  partial<boost::json::value> growing{json_object()};
  growing.feed(R"({"rows":[{"n":1},{"text":"hel)");
  const boost::json::array& rows = growing->at("rows").as_array();
  CHECK(rows.at(1).at("text") == "hel");
  CHECK(growing.final_size(rows) == 1);
  CHECK(!growing.is_final(rows));
  CHECK(!growing.is_final(rows.at(1).at("text")));
  growing.feed(R"(lo"}],"count":1)");
  CHECK(growing.is_final(growing->at("rows")));
  CHECK(!growing->as_object().contains("count"));
  growing.feed("2}");
  const auto result = std::move(growing).finish();
  CHECK(result.value() == boost::json::parse(R"({"rows":[{"n":1},{"text":"hello"}],"count":12})"));
}

}  // namespace json_tests
