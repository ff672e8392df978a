#include <cstdint>
#include <forward_list>
#include <limits>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <unordered_map>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>

#include <strictly/typed/parse.hpp>
#include <strictly/typed/serialize.hpp>

#include <support/types.hpp>
#include <typed/faults.hpp>

namespace parse_tests {

// An even number, which travels as its half.
struct Even {
  int value = 0;
  bool operator==(const Even&) const = default;
};

}  // namespace parse_tests

template <>
struct strictly::travels_as<parse_tests::Even> {
  using type = int;
  static int to_wire(parse_tests::Even even) {
    if (even.value % 2 != 0) throw std::domain_error{"it is odd"};
    return even.value / 2;
  }
  static std::optional<parse_tests::Even> from_wire(int half) {
    if (half > 100) throw std::out_of_range{"too big to double"};
    return half < 0 ? std::nullopt : std::optional{parse_tests::Even{2 * half}};
  }
};

namespace parse_tests {

using namespace strictly;
using namespace strictly::test;

struct Words {
  std::string brief, line, code;
};
BOOST_DESCRIBE_STRUCT(Words, (), (brief, line, code))
STRICTLY_ANNOTATE(Words, field<&Words::brief>{.max_length = 3}, field<&Words::line>{.pattern = "^.+$"},
                  field<&Words::code>{.pattern = "^[A-Z]+$", .max_length = 4})

enum class Level { low = -1, high = 30 };
BOOST_DESCRIBE_ENUM(Level, low, high)
STRICTLY_ANNOTATE(Level, about{.as_numbers = true})

struct Prefilled {
  std::vector<int> list{1, 2};
  std::optional<int> maybe = 5;
  std::string text = "initial";
  std::map<bool, int> votes{{true, 1}};
  bool operator==(const Prefilled&) const = default;
};
BOOST_DESCRIBE_STRUCT(Prefilled, (), (list, maybe, text, votes))

struct Containers {
  std::vector<bool> bits;
  std::forward_list<int> chain;
  std::multiset<int> bag;
  std::multimap<int, Even> pairs;
  std::unordered_map<std::string, std::vector<Even>> groups;
  std::variant<Even, double> amount;
  bool operator==(const Containers&) const = default;
};
BOOST_DESCRIBE_STRUCT(Containers, (), (bits, chain, bag, pairs, groups, amount))

// Only the key after `inner` tells a `Left` from a `Right`.
struct Nest;
struct Left {
  std::unique_ptr<Nest> inner;
  int left = 0;
};
struct Right {
  std::unique_ptr<Nest> inner;
  int right = 0;
};
struct Nest {
  std::variant<Left, Right> side;
};
BOOST_DESCRIBE_STRUCT(Left, (), (inner, left))
BOOST_DESCRIBE_STRUCT(Right, (), (inner, right))
BOOST_DESCRIBE_STRUCT(Nest, (), (side))

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

// The verdict on a type's sample with one piece of its text changed.
template <class T>
std::string changed(std::string_view from, std::string_view to) {
  return verdict<T>(replaced(serialize(sample<T>()), from, to));
}

template <class T>
std::string refusal_of(const T& value) {
  try {
    return serialize(value);
  } catch (const serialize_error& refused) {
    return refused.path();
  }
}

TEMPLATE_LIST_TEST_CASE("a value round-trips, and no part of its text is a value", "[parse]", sample_types) {
  const std::string text = serialize(sample<TestType>());
  const outcome<TestType> result = parse<TestType>(text);
  CHECK(result.value() == sample<TestType>());
  CHECK(result.text() == text);
  for (std::size_t size = 0; size != text.size(); ++size) {
    REQUIRE(verdict<TestType>(text.substr(0, size)).ends_with(" unexpected_end"));
  }
}

TEST_CASE("serialize writes compact JSON in declaration order") {
  CHECK(serialize(sample<Profile>()) == R"({"age":null,"tint":"dark blue","nickname":"Zoë"})");
  CHECK(serialize(sample<Household>()).starts_with(R"({"pet":{"Dog":{"name":"Rex"}},)"));
  CHECK(serialize(std::vector<double>{100000, 1e-7, 0.1}) == wrapped("[100000,1e-7,0.1]"));
  CHECK(detail::serialize_unwrapped(std::vector<double>{1}) == "[1]");
}

TEST_CASE("serialize refuses what JSON cannot say, with its path") {
  CHECK(refusal_of(std::vector<double>{1, std::numeric_limits<double>::quiet_NaN()}) == "/value/1");
  CHECK(refusal_of(Circle{std::numeric_limits<double>::infinity()}) == "/radius");
  CHECK(refusal_of(Tree{"a", {{"b", {}}, {"\xC0\xAF", {}}}}) == "/children/1/label");
  CHECK(refusal_of(Profile{1, static_cast<Colour>(9), {}}) == "/tint");
  CHECK(refusal_of(Containers{.bits{}, .chain{}, .bag{}, .pairs{{1, {3}}}, .groups{}, .amount{}}) ==
        "/pairs/0/value");
  Tree deep;
  Tree* leaf = &deep;
  for (int i = 0; i != 300; ++i) leaf = &leaf->children.emplace_back();
  CHECK_THROWS_AS(serialize(deep), serialize_error);
}

TEST_CASE("containers that are filled indirectly round-trip") {
  const Containers all{{true, false}, {1, 2, 3}, {4, 4}, {{1, {2}}, {1, {4}}}, {{"a", {{6}, {8}}}}, Even{10}};
  CHECK(parse<Containers>(serialize(all)).value() == all);
  const std::string text = serialize(all);
  CHECK(verdict<Containers>(replaced(text, "[3,4]", "[3,-4]")) == "/groups/0/value/1 bad_conversion");
  CHECK(parse<Containers>(replaced(text, "[3,4]", "[300]")).cause() ==
        "/groups/0/value/0: too big to double");
}

TEST_CASE("an enum can travel as its numbers") {
  CHECK(serialize(std::vector{Level::high, Level::low}) == wrapped("[30,-1]"));
  CHECK(parse<Level>(wrapped("3e1")).value() == Level::high);
  CHECK(verdict<Level>(wrapped("0")) == "/value not_listed");
}

TEST_CASE("the text replaces member initialisers") {
  const auto result =
      parse<Prefilled>(R"({"list":[3],"maybe":null,"text":"","votes":{"false":2,"true":null}})");
  CHECK(result.value() == Prefilled{{3}, std::nullopt, "", {{false, 2}}});
}

TEST_CASE("any valid spelling gives the same value") {
  const auto result = parse<Profile>(
      "\xEF\xBB\xBF \r\n{\t\"nickname\" : \"Z\\u006F\\u00eb\",\r\n \"\\u0074int\":\"dark\\u0020blue\" , "
      "\"age\":4.20e1}\r\n\r\n");
  CHECK(result.value() == Profile{42, Colour::dark_blue, "Zoë"});
}

TEST_CASE("text that is no JSON is an error that says where") {
  for (const char* text : {R"({"name":"a",})", R"({"name":"a"}x)", R"({"name":"a"}{})", "{name:1}", "Sure!",
                           R"({"name":"a"])"}) {
    CAPTURE(text);
    CHECK(verdict<Cat>(text) == " syntax");
  }
  for (const char* number : {"01", "1.", ".5", "+1", "1e", "--1", "1.2.3", "NaN", "tru", "-"}) {
    CAPTURE(number);
    CHECK(verdict<std::vector<double>>(wrapped(std::string{"[0,"} + number + "]")) == "/value/1 syntax");
  }
  CHECK(verdict<std::vector<double>>(wrapped("[0,]")) == "/value/1 syntax");
  CHECK(parse<Cat>(R"({"name" "a"})").cause() == "/name: expected ':' after the key at byte 8");
}

TEST_CASE("an error names the path and the cause") {
  const auto cause = [](std::string_view step) {
    return parse<Solution>(std::string{R"({"steps":[{"explanation":"","output":""},)"}.append(step)).cause();
  };
  CHECK(cause(R"({"explanation":"","output":3)"
              "}") == "/steps/1/output: expected a string, not a number");
  CHECK(cause(R"({"explanation":""})") == "/steps/1/output: this required member is missing");
  CHECK(cause(R"({"a/b~":1)") ==
        R"(/steps/1/a~1b~0: this key is not allowed; the members are "explanation", "output")");
  CHECK(parse<Solution>(R"({"confidence":101})").cause() == "/confidence: 101 must be at most 100");
  CHECK(parse<Profile>(R"({"tint":"pink"})").cause() ==
        R"(/tint: "pink" must be one of "red", "green", "dark blue")");
  CHECK(parse<Profile>(R"({"age":"3"})").cause() == "/age: expected null or a number, not a string");
  CHECK(parse<Profile>(R"({"nickname":"x"})").cause() == R"(/nickname: "x" must have at least 2 characters)");
  CHECK_THROWS_AS(parse<Profile>("[]").value(), bad_outcome_access);
}

TEST_CASE("lengths and patterns see the decoded value, and all of them hold") {
  const auto words = [](const std::string& brief, const std::string& line = "x",
                        const std::string& code = "A") {
    return verdict<Words>(R"({"brief":")" + brief + R"(","line":")" + line + R"(","code":")" + code + "\"}");
  };
  for (const char* brief : {R"(a\"b)", "雪雪雪", R"(\ud83e\udd89ab)"}) CHECK(words(brief) == "value");
  CHECK(words("abcd") == "/brief bad_string");
  CHECK(words("", R"(say \"hi\")") == "value");
  CHECK(words("", R"(two\nlines)") == "/line bad_string");
  CHECK(words("", "x", "ABCDE") == "/code bad_string");
  CHECK(words("", "x", "ab") == "/code bad_string");
}

TEST_CASE("control bytes, broken escapes and bad Unicode are errors") {
  const auto named = [](const std::string& name) { return parse<Cat>(R"({"name":")" + name + "\"}"); };
  for (const char* name : {"a\tb", R"(\u12g4)", R"(\x41)", "0123456789\n"})
    CHECK(verdict_of(named(name)) == "/name syntax");
  for (const char* name : {R"(\ud83e)", R"(\udd89)", R"(\ud83e\u0041)", R"(\ud83e\n)", "\x80", "\xC0\xAF",
                           "\xED\xA0\x80", "\xF5\x80\x80\x80", "\xE9\x9B", "\xF0"}) {
    CHECK(verdict_of(named(name)) == "/name bad_unicode");
  }
  CHECK(named(R"(a\u0000b)")->name == std::string{"a\0b", 3});
  CHECK(named(R"(\/\b\f\n\r\t\\)")->name == "/\b\f\n\r\t\\");
}

TEST_CASE("dates are real dates") {
  CHECK(changed<Meeting>("2028-02-29", "2031-04-31") == "/day bad_string");
  CHECK(changed<Meeting>("2028-02-29", "2027-02-29") == "/day bad_string");
}

TEST_CASE("negative and fractional ranges are exact") {
  for (const char* level : {"-2.5", "0.7499", "-25e-1"}) CHECK(changed<Reading>("-0.25", level) == "value");
  for (const char* level : {"0.75", "-2.51"}) CHECK(changed<Reading>("-0.25", level) == "/level bad_number");
  CHECK(changed<Reading>("-10", "-3") == "value");
  for (const char* offset : {"-2", "-13", "0", "-3.5"})
    CHECK(changed<Reading>("-10", offset) == "/offset bad_number");
  CHECK(changed<Reading>("-10", "-03") == "/offset syntax");
  CHECK(changed<Reading>("0.07", "0.075") == "/price bad_number");
}

TEST_CASE("numbers must fit their C++ type, and bounds hold for what is stored") {
  CHECK(changed<Widths>("18446744073709551615", "18446744073709551616") == "/u64 bad_number");
  for (const char* byte : {"256", "-1"}) CHECK(changed<Widths>("255", byte) == "/u8 bad_number");
  CHECK(changed<Widths>("0.1", "1e39") == "/single bad_number");
  CHECK(changed<Reading>("0.5", "0.99999999") == "/share bad_number");
}

TEST_CASE("counts, sets and maps are checked") {
  CHECK(changed<Reading>("[5,50,25]", "[5]") == "/scores wrong_count");
  CHECK(changed<Reading>("[5,50,25]", "[5,5,5,5,5]") == "/scores wrong_count");
  CHECK(changed<Reading>("[5,50,25]", "[5,7]") == "/scores/1 bad_number");
  CHECK(changed<Palette>("[1,2,255]", "[1,2,3,4]") == "/rgb wrong_count");
  CHECK(changed<Inventory>("[4,7]", "[4,4.0]") == "/shelves/1 duplicate");
  CHECK(changed<Inventory>("nuts", R"(b\u006flts)") == "/stock/1 duplicate");
}

TEST_CASE("keys may come in any order, once each, and null is not absence") {
  CHECK(parse<Step>(R"({"output":"1","explanation":"x"})").value() == Step{"x", "1"});
  CHECK(verdict<Step>(R"({"explanation":"x","explanation":"y","output":"1"})") ==
        "/explanation repeated_member");
  CHECK(parse<Profile>(R"({"age":null,"tint":null,"nickname":null})").value() == Profile{});
  CHECK(verdict<Profile>(R"({"age":null,"nickname":null})") == "/tint missing_member");
}

TEST_CASE("deep nesting is an error, not a stack overflow") {
  const auto tree = [](int depth, bool closed) {
    std::string text;
    for (int i = 0; i != depth; ++i) text += R"({"label":"","children":[)";
    for (int i = 0; closed && i != depth; ++i) text += "]}";
    return text;
  };
  CHECK(verdict<Tree>(tree(200'000, false)).ends_with("/children/0 too_deep"));
  CHECK(verdict<Tree>(tree(256, true)) == "value");
  CHECK(verdict_of(parse<Tree>(tree(2, true), {.max_depth = 3})) == "/children/0/children too_deep");
}

TEST_CASE("a variant is never misread") {
  const auto drawing = parse<Drawing>(R"({"note":true,"figures":[{"radius":1},{"width":2,"radius":1}]})");
  CHECK(drawing.value() == Drawing{{Circle{1}, Ring{1, 2}}, true});
  CHECK(changed<Household>(R"({"Dog":{"name":"Rex"}})", R"({"name":"Rex"})") == "/pet/name no_alternative");
  CHECK(changed<Drawing>("0.5", R"("wide")") == "/figures/0/width wrong_type");
  CHECK(changed<Drawing>(R"("draft")", "[]") == "/note wrong_type");
}

TEST_CASE("variants that are told apart only at their end nest without blowing up") {
  constexpr int depth = 250;  // trying each alternative in turn would take 2^250 steps
  std::string text;
  for (int i = 0; i != depth; ++i) text += R"({"side":{"inner":)";
  text += "null";
  for (int i = 0; i != depth; ++i) text += i % 3 == 0 ? R"(,"left":1}})" : R"(,"right":2}})";
  CHECK(serialize(parse<Nest>(text).value()) == text);
  CHECK(verdict<Nest>(replaced(text, "1", "true")).ends_with("/inner/side/left wrong_type"));
}

TEST_CASE("run-time choices are checked") {
  const choices<Cat> names{one_of<&Cat::name>({"Tom", "Felix"})};
  CHECK(parse<Cat>(R"({"name":"Felix"})", names)->name == "Felix");
  CHECK(verdict_of(parse<Cat>(R"({"name":"Rex"})", names)) == "/name not_listed");
}

}  // namespace parse_tests
