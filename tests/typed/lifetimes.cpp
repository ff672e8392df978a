#include <list>
#include <map>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <strictly/compile.hpp>
#include <strictly/typed/json.hpp>

#include <support/walk.hpp>

// These tests use objects after a move on purpose.
// NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
namespace lifetime_tests {

using namespace strictly;

struct Step {
  std::string title;
  std::list<std::string> notes;
};
BOOST_DESCRIBE_STRUCT(Step, (), (title, notes))

struct Plan {
  std::string name;
  std::vector<Step> steps;
};
BOOST_DESCRIBE_STRUCT(Plan, (), (name, steps))

TEST_CASE("the grammar of a temporary result is a value") {
  STATIC_REQUIRE(std::is_same_v<decltype(*try_compile("")), grammar>);
  const grammar& rules = *try_compile(R"({"type":"null"})");
  CHECK(parse(rules, "null"));
}

TEST_CASE("what was moved from or finished is still safe to call") {
  grammar rules = compile(R"({"type":"null"})");
  vocabulary tokens = test::byte_vocabulary();
  const std::pair taken{std::move(rules), std::move(tokens)};
  matcher decoding{rules, tokens};
  CHECK(test::passes(std::move(decoding), "null"));
  CHECK_THROWS_AS(decoding.mask(), std::logic_error);

  partial<Plan> growing;
  static_cast<void>(std::move(growing).finish());
  CHECK_THROWS_AS(growing.feed("{"), std::logic_error);
}

TEST_CASE("no part of a copy is final") {
  partial<Plan> growing;
  for (const char* bytes : {R"({"name":"a","steps":[{"title":"b","notes":["c",)", R"("d"]}]})"}) {
    REQUIRE(growing.feed(bytes));
    const Plan copy = *growing;
    CHECK((growing.is_final(growing->name) && growing.is_final(growing->steps[0].notes.front())));
    CHECK_FALSE((growing.is_final(copy.name) || growing.is_final(copy.steps[0].notes.front())));
  }
}

}  // namespace lifetime_tests
// NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
