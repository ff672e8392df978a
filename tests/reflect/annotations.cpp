#include <catch2/catch_test_macros.hpp>

#include <strictly/typed/parse.hpp>
#include <strictly/typed/serialize.hpp>

#include "inspect.hpp"
#include "support/types.hpp"

namespace strictly::test::annotations {

struct Cents {
  std::int64_t amount = 0;
};
STRICTLY_ANNOTATE(Cents, about{.description = "In cents"})

}  // namespace strictly::test::annotations

template <>
struct strictly::travels_as<strictly::test::annotations::Cents> {
  using type = std::int64_t;
  static constexpr options<type> constraints{.minimum = 0, .maximum = 1000};

  static type to_wire(test::annotations::Cents value) { return value.amount; }
  static test::annotations::Cents from_wire(type amount) { return {amount}; }
};

namespace strictly::test::annotations {

template <class Options>
concept offers_pattern = requires(Options given) { given.pattern; };
template <class Options>
concept offers_minimum = requires(Options given) { given.minimum; };
template <class Options>
concept offers_min_items = requires(Options given) { given.min_items; };

static_assert(offers_pattern<field<&Profile::nickname>> && !offers_minimum<field<&Profile::nickname>>);
static_assert(offers_minimum<field<&Profile::age>> && !offers_pattern<field<&Profile::age>>);
static_assert(offers_min_items<field<&Tree::children>> && !offers_min_items<field<&Palette::rgb>>);
static_assert(!offers_pattern<field<&Profile::tint>> && !offers_minimum<field<&Profile::tint>>);

TEST_CASE("constraints are written as the user stated them") {
  constexpr std::string_view text = schema<Reading>;
  CHECK(text.find(R"("level":{"type":"number","minimum":-2.5,"exclusiveMaximum":0.75})") != text.npos);
  CHECK(text.find(R"("minimum":0,"maximum":1000,"multipleOf":0.01})") != text.npos);
  CHECK(part_of(text, "/properties/scores") ==
        R"({"type":"array","minItems":2,"maxItems":4,)"
        R"("items":{"type":"integer","minimum":5,"maximum":50,"multipleOf":5}})");
  CHECK(part_of(schema<Profile>, "/properties/nickname/anyOf/0") ==
        R"({"type":"string","minLength":2,"maxLength":8})");
  CHECK(boost::json::parse(schema<Contact>).at_pointer("/properties/code/pattern") ==
        R"(^[A-Z]{2}-\d{3,5}$)");
}

TEST_CASE("names and descriptions keep every character") {
  const boost::json::value text = boost::json::parse(schema<Parcel>);
  CHECK(part_of(schema<Parcel>, "/required") ==
        R"x(["name","size (cm)","größe","a-b","a_b","root","extra"])x");
  CHECK(text.at_pointer("/properties/size (cm)/description") == "Longest side,\nrounded up");
  CHECK(text.at_pointer("/properties/root/enum/0") == "5\" nail");
}

struct Grid {
  std::vector<std::vector<std::optional<float>>> cells;
  std::vector<Step> steps;
  std::map<std::string, std::string> notes;
  std::uint64_t serial;
};
BOOST_DESCRIBE_STRUCT(Grid, (), (cells, steps, notes, serial))
STRICTLY_ANNOTATE(
    Grid, field<&Grid::serial>{.minimum = 5, .exclusive_minimum = 7, .maximum = 18446744073709551614ULL},
    field<&Grid::cells>{.items = {.max_items = 3, .items = {.description = "A cell", .maximum = 0.1F}}},
    field<&Grid::steps>{.items = {.description = "One step"}},
    field<&Grid::notes>{.max_items = 2, .items = {.max_length = 5}})

TEST_CASE("options reach elements at any depth, and bounds keep their digits") {
  constexpr std::string_view text = schema<Grid>;
  CHECK(
      text.find(R"("maxItems":3,"items":{"anyOf":[{"type":"number","description":"A cell","maximum":0.1})") !=
      text.npos);
  CHECK(part_of(text, "/properties/steps/items/description") == R"("One step")");
  CHECK(part_of(text, "/properties/notes/items/properties/value") == R"({"type":"string","maxLength":5})");
  CHECK(part_of(text, "/properties/serial") ==
        R"({"type":"integer","exclusiveMinimum":7,"maximum":18446744073709551614})");
}

struct Exam : Solution {};
BOOST_DESCRIBE_STRUCT(Exam, (Solution), ())
STRICTLY_ANNOTATE(Exam, field<&Exam::confidence>{.name = "sure", .minimum = 50, .maximum = 200})

TEST_CASE("a base's annotations hold in a derived type, which may narrow them") {
  CHECK(part_of(schema<Exam>, "/properties/answer/maxLength") == "80");
  CHECK(part_of(schema<Exam>, "/properties/sure") ==
        R"({"type":"integer","description":"In percent","minimum":50,"maximum":100})");
  CHECK_FALSE(boost::json::parse(schema<Exam>).as_object().contains("description"));
}

template <class Item>
class Page {
 public:
  enum class Order { newest, oldest };
  BOOST_DESCRIBE_NESTED_ENUM(Order, newest, oldest)
  STRICTLY_ANNOTATE_IN_CLASS(Order, enumerator<Order::newest>{.name = "new"})

  std::vector<Item> items;
  Order order{};

 private:
  std::string cursor_;

  BOOST_DESCRIBE_CLASS(Page, (), (items, order), (), (cursor_))
  STRICTLY_ANNOTATE_IN_CLASS(Page, about{.name = "page"}, field<&Page::items>{.max_items = 20},
                             field<&Page::cursor_>{.name = "cursor"})
};

TEST_CASE("the in-class form annotates templates, private members and nested enums") {
  CHECK(part_of(text_format<Page<Step>>, "/name") == R"("page")");
  CHECK(part_of(schema<Page<Step>>, "/required") == R"(["items","order","cursor"])");
  CHECK(part_of(schema<Page<bool>>, "/properties/items/maxItems") == "20");
  CHECK(part_of(schema<Page<bool>>, "/properties/order/enum") == R"(["new","oldest"])");
}

struct Later;
struct Earlier {
  std::unique_ptr<Later> next;
};
BOOST_DESCRIBE_STRUCT(Earlier, (), (next))
STRICTLY_ANNOTATE(Earlier, field<&Earlier::next>{.description = "Defined below"})
struct Later {
  Cents price;
};
BOOST_DESCRIBE_STRUCT(Later, (), (price))
STRICTLY_ANNOTATE(Later, field<&Later::price>{.minimum = 10})

TEST_CASE("a user's type travels as another, with its own constraints and the member's") {
  CHECK(part_of(schema<Earlier>, "/properties/next/anyOf/0/properties/price") ==
        R"({"type":"integer","description":"In cents","minimum":10,"maximum":1000})");
}

enum class Baud : std::int16_t { off = -1, slow = 3, fast = 300 };
BOOST_DESCRIBE_ENUM(Baud, off, slow, fast)
STRICTLY_ANNOTATE(Baud, about{.as_numbers = true}, enumerator<Baud::fast>{.description = "The usual"})

TEST_CASE("an enum can travel as its values") {
  CHECK(member_schema<Baud>() ==
        R"({"type":"integer","description":"-1: off\n3: slow\n300: The usual","enum":[-1,3,300]})");
  CHECK(part_of(member_schema<std::variant<Baud, int>>(), "/anyOf/0/required") == R"(["Baud"])");
  CHECK(serialize(Baud::off) == R"({"value":-1})");
  CHECK(parse<Baud>(R"({"value":3e2})").value() == Baud::fast);
  CHECK_FALSE(parse<Baud>(R"({"value":30})"));
}

struct Sensor {
  double t;
  Colour light;
};
BOOST_DESCRIBE_STRUCT(Sensor, (), (t, light))
STRICTLY_ANNOTATE(Sensor, about{.description = "A reading"},
                  field<&Sensor::t>{.description = "temperature in kelvin"})

TEST_CASE("a prompt has the descriptions and the way to refuse") {
  for (const std::string_view wanted :
       {"A reading", "temperature in kelvin", "red: Warm", "the key refusal."}) {
    CHECK(prompt<Sensor>.find(wanted) != std::string_view::npos);
  }
  CHECK(prompt<Sensor, false>.find("refusal") == std::string_view::npos);
  CHECK(prompt<Verdict>.find("the key refusal_.") != std::string_view::npos);
}

}  // namespace strictly::test::annotations
