#include <forward_list>
#include <unordered_map>
#include <unordered_set>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>

#include "inspect.hpp"
#include "support/types.hpp"

namespace strictly::test::encodings {

static_assert(schema<Step> ==
              R"({"type":"object","properties":{"explanation":{"type":"string"},"output":{"type":"string"}},)"
              R"("required":["explanation","output"],"additionalProperties":false})");
static_assert(schema<Empty> ==
              R"({"type":"object","properties":{},"required":[],"additionalProperties":false})");

// What OpenAI documents of strict mode, for every schema inside `node`.
void check_strict(const boost::json::object& node) {
  for (const char* refused : {"oneOf", "allOf", "prefixItems", "uniqueItems", "nullable", "default"}) {
    CHECK_FALSE(node.contains(refused));
  }
  if (node.contains("$ref")) CHECK(node.size() == 1);
  if (const auto* properties = node.if_contains("properties")) {
    boost::json::array keys;
    for (const auto& property : properties->as_object()) {
      keys.emplace_back(property.key());
      check_strict(property.value().as_object());
    }
    CHECK(node.at("required") == keys);
    CHECK(node.at("additionalProperties") == false);
  }
  if (const auto* items = node.if_contains("items")) check_strict(items->as_object());
  if (const auto* branches = node.if_contains("anyOf")) {
    for (const auto& branch : branches->as_array()) check_strict(branch.as_object());
  }
  if (const auto* definitions = node.if_contains("$defs")) {
    for (const auto& definition : definitions->as_object()) check_strict(definition.value().as_object());
  }
}

TEMPLATE_LIST_TEST_CASE("a schema lies in the strict subset", "[reflect]", sample_types) {
  const boost::json::object root = boost::json::parse(schema<TestType>).as_object();
  CHECK(root.at("type") == "object");
  check_strict(root);
}

TEST_CASE("an integer is held to its type's range, but 64-bit ends are left to the parser") {
  CHECK(member_schema<std::uint8_t>() == R"({"type":"integer","minimum":0,"maximum":255})");
  CHECK(member_schema<std::int32_t>() == R"({"type":"integer","minimum":-2147483648,"maximum":2147483647})");
  CHECK(member_schema<std::int64_t>() == R"({"type":"integer"})");
  CHECK(member_schema<std::uint64_t>() == R"({"type":"integer","minimum":0})");
  CHECK(member_schema<std::uint64_t, dialect::standard>() ==
        R"({"type":"integer","minimum":0,"maximum":18446744073709551615})");
}

TEST_CASE("an optional is a required key that admits null, also for an enum") {
  CHECK(part_of(schema<Profile>, "/required") == R"(["age","tint","nickname"])");
  CHECK(part_of(schema<Profile>, "/properties/tint/anyOf/1") == R"({"type":"null"})");
  CHECK(member_schema<std::unique_ptr<bool>>() == R"({"anyOf":[{"type":"boolean"},{"type":"null"}]})");
  CHECK(member_schema<std::shared_ptr<const bool>>() == member_schema<std::optional<bool>>());
  CHECK(member_schema<std::optional<std::variant<bool, std::string>>>() ==
        R"({"anyOf":[{"type":"boolean"},{"type":"string"},{"type":"null"}]})");
}

TEST_CASE("containers, maps and tuples take forms that strict mode accepts") {
  constexpr std::string_view list = R"({"type":"array","items":{"type":"boolean"}})";
  CHECK(member_schema<std::forward_list<bool>>() == list);
  CHECK(member_schema<std::multiset<bool>>() == list);
  CHECK(member_schema<std::array<bool, 2>>() ==
        R"({"type":"array","minItems":2,"maxItems":2,"items":{"type":"boolean"}})");
  CHECK(member_schema<std::unordered_set<bool>, dialect::standard>() ==
        R"({"type":"array","uniqueItems":true,"items":{"type":"boolean"}})");
  CHECK(part_of(member_schema<std::unordered_map<std::string, bool>>(), "/items/required") ==
        R"(["key","value"])");
  CHECK(part_of(member_schema<std::multimap<Colour, bool>>(), "/items/required") == R"(["key","value"])");
  CHECK(part_of(member_schema<std::map<bool, int>>(), "/required") == R"(["false","true"])");
  CHECK(part_of(schema<Palette>, "/properties/counts/required") == R"(["red","green","dark blue"])");
  CHECK(part_of(schema<Palette>, "/properties/label/required") == R"(["first","second"])");
  CHECK(part_of(schema<Palette>, "/properties/entry/required") == R"(["0","1","2"])");
}

TEST_CASE("a root that is no object is wrapped in one") {
  CHECK(schema<bool> == R"({"type":"object","properties":{"value":{"type":"boolean"}},"required":["value"],)"
                        R"("additionalProperties":false})");
  CHECK(part_of(schema<std::variant<Circle, Ring>>, "/required") == R"(["value"])");
  CHECK(part_of(schema<std::pair<bool, bool>>, "/required") == R"(["first","second"])");
}

TEST_CASE("a recursive type has a finite schema") {
  CHECK(part_of(schema<Tree>, "/properties/children/items") == R"({"$ref":"#/$defs/Tree"})");
  CHECK(part_of(schema<Tree>, "/$defs/Tree/properties") == part_of(schema<Tree>, "/properties"));
  CHECK(part_of(schema<Entry>, "/properties/folder/anyOf/0/properties/entries/items") ==
        R"({"$ref":"#/$defs/Entry"})");
}

template <class Variant>
std::vector<std::string> tags_of() {
  constexpr const detail::shape& value = detail::shape_of<Variant>;
  std::vector<std::string> tags;
  for (const auto& edge : value.edges_of(value.nodes[value.edges_of(value.nodes[value.root])[0].target])) {
    tags.emplace_back(edge.name);
  }
  return tags;
}

BOOST_DEFINE_ENUM_CLASS(IsCat, cat)
BOOST_DEFINE_ENUM_CLASS(IsDog, dog)

template <class Kind>
struct Pet {
  std::string name;
  Kind kind;
  BOOST_DESCRIBE_CLASS(Pet, (), (name, kind), (), ())
};

struct Forward {
  int a, b;
};
BOOST_DESCRIBE_STRUCT(Forward, (), (a, b))

struct Backward {
  double b, a;
};
BOOST_DESCRIBE_STRUCT(Backward, (), (b, a))

struct Cat {
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Cat, (), (name))

TEST_CASE("alternatives get tags exactly when one text could be two of them") {
  using tags = std::vector<std::string>;
  using std::variant;
  CHECK(tags_of<variant<Circle, Ring, int, std::string>>() == tags{"", "", "", ""});
  CHECK(tags_of<variant<Pet<IsCat>, Pet<IsDog>>>() == tags{"", ""});
  CHECK(tags_of<variant<IsCat, IsDog>>() == tags{"", ""});
  CHECK(tags_of<variant<std::monostate, test::Cat, Dog>>() == tags{"", "Cat", "Dog"});
  CHECK(tags_of<variant<Forward, Backward>>() == tags{"Forward", "Backward"});
  CHECK(tags_of<variant<int, double>>() == tags{"integer", "number"});
  CHECK(tags_of<variant<Colour, std::string>>() == tags{"Colour", "string"});
  CHECK(tags_of<variant<std::string, std::chrono::year_month_day>>() == tags{"string", "date"});
  CHECK(tags_of<variant<std::vector<int>, std::vector<bool>>>() == tags{"option-1", "option-2"});
  CHECK(tags_of<variant<Cat, Dog, test::Cat>>() == tags{"option-1", "Dog", "option-3"});
  CHECK(tags_of<variant<std::monostate, std::optional<int>>>() == tags{"", "integer"});
  CHECK(tags_of<variant<std::unique_ptr<Ring>, std::unique_ptr<Dog>>>() == tags{"Ring", "Dog"});
  CHECK(tags_of<variant<variant<bool, int>, double>>() == tags{"value", "number"});
  CHECK(part_of(schema<Household>, "/properties/pet/anyOf/1/required") == R"(["Dog"])");
}

struct Namesakes {
  Cat a, b;
  test::Cat c, d;
};
BOOST_DESCRIBE_STRUCT(Namesakes, (), (a, b, c, d))
STRICTLY_ANNOTATE(Namesakes, field<&Namesakes::b>{.description = "The second"})

TEST_CASE("shared types are defined once, under names that differ, and nothing stands beside a reference") {
  CHECK(part_of(schema<Namesakes>, "/properties") ==
        R"({"a":{"$ref":"#/$defs/Cat"},"b":{"anyOf":[{"$ref":"#/$defs/Cat"}],"description":"The second"},)"
        R"("c":{"$ref":"#/$defs/Cat_2"},"d":{"$ref":"#/$defs/Cat_2"}})");
}

namespace {
struct Hidden {
  std::optional<Step> step;
};
BOOST_DESCRIBE_STRUCT(Hidden, (), (step))
}  // namespace

TEST_CASE("a type's name is one that providers take") {
  CHECK(detail::name_of<Pet<IsCat>>() == "Pet_IsCat");
  CHECK(detail::name_of<std::pair<std::set<Step>, std::unique_ptr<Dog>>>() == "pair_set_Step_unique_ptr_Dog");
  CHECK(part_of(tool_definition<Hidden>, "/function/name") == R"("Hidden")");
  using deep = holder<holder<holder<holder<holder<holder<holder<holder<holder<holder<int>>>>>>>>>>;
  CHECK(detail::name_of<deep>().size() == 64);
  CHECK(detail::is_valid_name(detail::name_of<deep>()));
}

struct Root {
  int id;
};
BOOST_DESCRIBE_STRUCT(Root, (), (id))
struct Left : virtual Root {
  int left;
};
BOOST_DESCRIBE_STRUCT(Left, (Root), (left))
struct Right : virtual Root {
  int right;
};
BOOST_DESCRIBE_STRUCT(Right, (Root), (right))
struct Diamond : Left, Right {
  int own;
};
BOOST_DESCRIBE_STRUCT(Diamond, (Left, Right), (own))

TEST_CASE("inherited members come first, and those of a virtual base once") {
  CHECK(part_of(schema<Diamond>, "/required") == R"(["id","left","right","own"])");
}

}  // namespace strictly::test::encodings
