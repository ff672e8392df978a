// Schemas that call for a number that is no integer, or no multiple of something.

#include <iterator>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <strictly/json_schema.hpp>
#include <strictly/typed/json.hpp>

#include "expect.hpp"

namespace strictly::test::json_schema::excluded_numbers {

// The mask and `parse` both.
inline void expect_both(std::string_view schema, texts valid, texts invalid) {
  expect(schema, valid, invalid);
  const grammar compiled = compile(schema);
  for (const std::string_view text : valid) {
    CAPTURE(schema, text);
    CHECK(parse(compiled, text));
  }
  for (const std::string_view text : invalid) {
    CAPTURE(schema, text);
    CHECK_FALSE(parse(compiled, text));
  }
}

TEST_CASE("compile: numbers that are no integers") {
  expect_both(R"({"oneOf":[{"type":"integer"},{"type":"number"}]})", {"0.5", "-2.25", "1.25e1"},
              {"0", "-0", "2", "2.0", "1.5e1", "null"});
  expect_both(R"({"not":{"type":"integer"}})", {"1.5", "null", R"("1")"}, {"1", "1.0"});
  expect_both(R"({"oneOf":[{"type":"integer"},{"minimum":2}]})", {"1", "2.5"}, {"3", "1.5"});
  expect_both(R"({"if":{"type":"integer"},"then":{"minimum":10},"else":{"maximum":1}})", {"10", "0.5"},
              {"1", "10.5"});
  expect_both(R"({"enum":[1,1.5,2.0],"not":{"type":"integer"}})", {"1.5"}, {"1", "2", "2.0"});
}

TEST_CASE("compile: numbers that are no multiples") {
  expect_both(R"({"type":"integer","oneOf":[{"multipleOf":3},{"multipleOf":5}]})", {"3", "-10", "99"},
              {"0", "15", "7", "4.5"});
  expect_both(R"({"type":"number","oneOf":[{"multipleOf":0.3},{"multipleOf":0.5}]})", {"0.9", "1", "-2.50"},
              {"0", "1.5", "3", "0.7"});
  expect_both(R"({"type":"integer","minimum":2,"maximum":10,"not":{"multipleOf":2}})", {"3", "9"},
              {"1", "2", "10", "11"});
  expect_both(R"({"type":"number","not":{"not":{"multipleOf":1.5}}})", {"0", "4.5", "3"}, {"1", "0.5"});
}

TEST_CASE("compile: the complement of the non-integers is spelled as integers") {
  // In draft 4, 2.0 is no integer.
  expect(R"({"type":"number","not":{"oneOf":[{"type":"integer"},{"type":"number"}]}})", {"2", "0"},
         {"2.0", "2.5"});
}

TEST_CASE("parse: the error names the excluded step") {
  const auto complaint = [](std::string_view schema, std::string_view text) {
    return std::get<error>(parse(compile(schema), text)).message;
  };
  CHECK(complaint(R"({"type":"number","not":{"type":"integer"}})", "2.0") == "2.0 must not be an integer");
  CHECK(complaint(R"({"type":"integer","not":{"multipleOf":3}})", "6") == "6 must not be a multiple of 3");
}

TEST_CASE("compile: the limits of excluded steps") {
  const auto none_of = [](texts steps) {
    std::string list;
    for (const std::string_view step : steps) {
      list += (list.empty() ? R"({"multipleOf":)" : R"(,{"multipleOf":)") + std::string{step} + '}';
    }
    return R"({"type":"integer","not":{"anyOf":[)" + list + "]}}";
  };
  expect_both(none_of({"2", "3", "5", "7", "11", "13", "26", "49"}), {"1", "17", "289"},
              {"0", "169", "9449"});
  expect_refusal(none_of({"2", "3", "5", "7", "11", "13", "17"}), schema_errc::unsupported, "/not");
  expect_refusal(none_of({"999999999999999989", "7"}), schema_errc::unsupported, "/not");
  expect_both(R"({"type":"number","minimum":1e30,"not":{"type":"integer"}})",
              {"1000000000000000000000000000000.5"}, {"1e30"});
  expect_refusal(R"({"type":"integer","minimum":1e50,"not":{"multipleOf":2}})", schema_errc::unsupported,
                 "/not");
  const compile_result odd_and_even =
      try_compile(R"({"type":"integer","multipleOf":4,"not":{"multipleOf":2}})");
  REQUIRE_FALSE(odd_and_even);
  CHECK(odd_and_even.error().code() == schema_errc::unsatisfiable);
}

// A schema, and whether it admits each number of tenths from -`reach` to `reach`.
struct judged_schema {
  static constexpr int reach = 130;

  std::string text;
  std::vector<bool> admits{};

  template <class Admits>
  judged_schema(std::string schema, const Admits& judge) : text(std::move(schema)) {
    for (int tenths = -reach; tenths <= reach; ++tenths) admits.push_back(judge(tenths));
  }

  [[nodiscard]] bool operator()(int tenths) const { return admits[static_cast<unsigned>(tenths + reach)]; }
};

inline judged_schema random_number_schema(std::mt19937& random, int depth) {
  if (depth == 0) {
    constexpr int steps[] = {2, 3, 5, 15, 20, 30};
    const int step = steps[random() % std::size(steps)];
    const int bound = static_cast<int>(random() % 200) - 100;
    const auto keyword = [](const std::string& name, int tenths) {
      return "{\"" + name + "\":" + std::to_string(tenths) + "e-1}";
    };
    switch (random() % 7) {
      case 0: return {R"({"type":"integer"})", [](int x) { return x % 10 == 0; }};
      case 1: return {keyword("minimum", bound), [&](int x) { return x >= bound; }};
      case 2: return {keyword("exclusiveMaximum", bound), [&](int x) { return x < bound; }};
      case 3: return {keyword("const", bound), [&](int x) { return x == bound; }};
      default: return {keyword("multipleOf", step), [&](int x) { return x % step == 0; }};
    }
  }
  const judged_schema a = random_number_schema(random, depth - 1);
  const judged_schema b = random_number_schema(random, depth - 1);
  const std::string both = '[' + a.text + ',' + b.text + "]}";
  switch (random() % 5) {
    case 0: return {R"({"not":)" + a.text + '}', [&](int x) { return !a(x); }};
    case 1: return {R"({"oneOf":)" + both, [&](int x) { return a(x) != b(x); }};
    case 2: return {R"({"anyOf":)" + both, [&](int x) { return a(x) || b(x); }};
    case 3: return {R"({"allOf":)" + both, [&](int x) { return a(x) && b(x); }};
    default:
      return {R"({"if":)" + a.text + R"(,"then":)" + b.text + '}', [&](int x) { return !a(x) || b(x); }};
  }
}

TEST_CASE("compile: mask and parse agree with arithmetic on random combinations of steps") {
  std::mt19937 random{12};
  for (int round = 0; round != 150; ++round) {
    const judged_schema schema = random_number_schema(random, 1 + round % 3);
    CAPTURE(schema.text);
    const compile_result compiled = try_compile(schema.text);
    if (!compiled) REQUIRE(compiled.error().code() == schema_errc::unsatisfiable);
    for (int tenths = -judged_schema::reach; tenths <= judged_schema::reach; ++tenths) {
      std::string text;
      detail::append_decimal(text, detail::to_decimal(tenths, -1));
      if ((compiled && parse(*compiled, text)) != schema(tenths)) FAIL("parse misjudged " << text);
      if ((compiled && passes(matcher{*compiled, byte_vocabulary()}, text)) != schema(tenths)) {
        FAIL("the mask misjudged " << text);
      }
    }
  }
}

}  // namespace strictly::test::json_schema::excluded_numbers
