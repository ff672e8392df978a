// Aliases, other libraries' containers, and types that travel as others.

#include <map>
#include <string>
#include <variant>
#include <vector>

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <catch2/catch_test_macros.hpp>

#include <strictly/gbnf.hpp>
#include <strictly/typed/parse.hpp>
#include <strictly/typed/serialize.hpp>

#include "inspect.hpp"
#include "support/types.hpp"

namespace strictly::test::undescribed_types {

enum class UserId : std::uint8_t {};
STRICTLY_ANNOTATE(UserId, about{.name = "user"})

struct Tabby {};
STRICTLY_ANNOTATE(Tabby, about{.name = "tabby"})

}  // namespace strictly::test::undescribed_types

template <>
struct strictly::travels_as<strictly::test::undescribed_types::UserId> {
  using type = std::uint8_t;
  static type to_wire(test::undescribed_types::UserId id) { return static_cast<type>(id); }
  static test::undescribed_types::UserId from_wire(type id) { return test::undescribed_types::UserId{id}; }
};

template <>
struct strictly::travels_as<strictly::test::undescribed_types::Tabby> {
  using type = test::Cat;
};

namespace strictly::test::undescribed_types {

struct Coin {
  bool heads;
};
BOOST_DESCRIBE_STRUCT(Coin, (), (heads))

using Coins = std::vector<Coin>;
STRICTLY_ANNOTATE(Coins, about{.name = "tosses", .description = "In order"})

using Bet = std::variant<Coin, bool>;
STRICTLY_ANNOTATE(Bet, about{.name = "bet", .description = "What is backed"})

struct Game {
  Coins first, second;
  Bet mine, yours;
};
BOOST_DESCRIBE_STRUCT(Game, (), (first, second, mine, yours))

struct Purse : std::vector<bool> {
  bool is_open = false;
};
BOOST_DESCRIBE_STRUCT(Purse, (), (is_open))
STRICTLY_ANNOTATE(Purse, about{.omits_members = true})

struct Pocket {
  Purse purse;
};
BOOST_DESCRIBE_STRUCT(Pocket, (), (purse))
STRICTLY_ANNOTATE(Pocket, field<&Pocket::purse>{.max_items = 2})

struct Numbered {};
BOOST_DESCRIBE_STRUCT(Numbered, (), ())
STRICTLY_ANNOTATE(Numbered, about{.as_numbers = true})

TEST_CASE("a map keyed by an enum that travels as another type keeps its entries") {
  using Seen = std::map<UserId, bool>;
  const Seen seen{{UserId{7}, true}};
  CHECK(serialize(seen) == R"({"value":[{"key":7,"value":true}]})");
  CHECK(parse<Seen>(serialize(seen)).value() == seen);
}

TEST_CASE("a type that is not described keeps its name and description") {
  CHECK(part_of(response_format<Coins>, "/json_schema/name") == R"("tosses")");
  CHECK(part_of(schema<Coins>, "/properties/value/description") == R"("In order")");
  CHECK(part_of(schema<Game>, "/$defs/bet/description") == R"("What is backed")");
  CHECK(part_of(schema<Game>, "/properties/second") == R"({"$ref":"#/$defs/tosses"})");
  CHECK(gbnf<Game>.find("\ntosses-") != std::string_view::npos);
  const std::string game = R"({"first":[],"second":[{"heads":true}],"mine":true,"yours":{"heads":false}})";
  CHECK(serialize(parse<Game>(game).value()) == game);
  CHECK(serialize(std::variant<UserId, int>{UserId{7}}) == R"({"value":{"user":7}})");
}

struct Few : std::vector<int> {
  static constexpr std::size_t max_size() { return 3; }
};

TEST_CASE("a container of fixed capacity takes no more") {
  using Two = boost::container::static_vector<int, 2>;
  CHECK(part_of(member_schema<Two>(), "/maxItems") == "2");
  CHECK(part_of(member_schema<Few>(), "/maxItems") == "3");
  CHECK(parse<Two>(R"({"value":[1,2]})").value() == Two{1, 2});
  CHECK_FALSE(parse<Two>(R"({"value":[1,2,3]})"));
  CHECK(parse<boost::container::small_vector<int, 2>>(R"({"value":[1,2,3]})")->size() == 3);
}

TEST_CASE("an option that would be lost fails the build") {
  STATIC_CHECK(fails_with<Pocket>(detail::type_fault::idle_annotation, "Pocket", "purse"));
  STATIC_CHECK(fails_with<Numbered>(detail::type_fault::idle_annotation, "Numbered"));
  STATIC_CHECK(fails_with<Tabby>(detail::type_fault::idle_annotation, "Tabby"));
}

}  // namespace strictly::test::undescribed_types
