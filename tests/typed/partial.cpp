#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>

#include <strictly/typed/partial.hpp>
#include <strictly/typed/serialize.hpp>

#include <support/types.hpp>
#include <typed/faults.hpp>

namespace partial_tests {

using namespace strictly;
using namespace strictly::test;

struct Order {
  int qty = 0;
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Order, (), (qty, name))

TEMPLATE_LIST_TEST_CASE("a text fed byte by byte gives its value, and not before", "[partial]",
                        sample_types) {
  partial<TestType> growing;
  for (const char byte : "\xEF\xBB\xBF" + serialize(sample<TestType>())) {
    REQUIRE(!growing.is_complete());
    REQUIRE(!growing.is_final(*growing));
    REQUIRE(growing.feed({&byte, 1}));
  }
  CHECK(growing.is_final(*growing));
  const auto result = std::move(growing).finish();
  CHECK(result.value() == sample<TestType>());
}

TEST_CASE("an unfinished number is held back") {
  partial<Order> order;
  order.feed(R"({"qty":1)");
  CHECK(order->qty == 0);
  CHECK(!order.is_final(order->qty));
  order.feed(R"(2,"name":"A)");
  CHECK(order->qty == 12);
  CHECK(order.is_final(order->qty));
  CHECK(order->name == "A");
  CHECK(!order.is_final(order->name));
  order.feed(R"(l")");
  CHECK(order->name == "Al");
  CHECK(order.is_final(order->name));
}

TEST_CASE("half characters are held back") {
  partial<Cat> cat;
  std::vector<std::string> seen;
  for (const char byte : std::string{R"({"name":"雪\n\ud83e\udd89x"})"}) {
    cat.feed({&byte, 1});
    if (seen.empty() || seen.back() != cat->name) seen.push_back(cat->name);
  }
  CHECK(seen == std::vector<std::string>{"", "雪", "雪\n", "雪\n🦉", "雪\n🦉x"});
}

TEST_CASE("each element can be taken as it closes") {
  const Solution whole = sample<Solution>();
  partial<Solution> solution;
  std::size_t taken = 0;
  for (const char byte : serialize(whole)) {
    solution.feed({&byte, 1});
    if (taken == solution.final_size(solution->steps)) continue;
    CHECK(byte == '}');
    CHECK(solution->steps[taken] == whole.steps[taken]);
    CHECK(!solution.is_final(solution->steps));
    ++taken;
  }
  CHECK(taken == 2);
}

TEST_CASE("what is final is known at any depth and in any key order") {
  partial<Solution> solution;
  solution.feed(R"({"confidence":5,"steps":[{"explanation":"a","output":"b"},{"output":"c","explanation":)");
  CHECK(solution.is_final(solution->confidence));
  CHECK(!solution.is_final(solution->answer));
  CHECK(solution.is_final(solution->steps[0].explanation));
  CHECK(!solution.is_final(solution->steps[1]));
  CHECK(solution.is_final(solution->steps[1].output));
  CHECK(!solution.is_final(solution->steps[1].explanation));

  partial<Folder> folder;
  folder.feed(R"({"entries":[{"name":"a","folder":{"entries":[)");
  CHECK(folder.is_final(folder->entries[0].name));
  CHECK(!folder.is_final(folder->entries[0].folder));
  folder.feed("]}");
  CHECK(folder.is_final(folder->entries[0].folder));

  partial<Palette> palette;
  palette.feed(R"({"used":["red","gre)");
  CHECK(palette.final_size(palette->used) == 1);
  palette.feed(R"(en"],"rgb":[1,2)");
  CHECK(palette.is_final(palette->used));
  CHECK(palette.final_size(palette->rgb) == 1);
  CHECK(!palette.is_final(palette->label.second));
}

TEST_CASE("an alternative appears once it is certain") {
  partial<Drawing> drawing;
  drawing.feed(R"({"figures":[{"radius":2,)");
  CHECK(drawing->figures.empty());
  drawing.feed(R"("width")");
  CHECK(std::get<Ring>(drawing->figures.at(0)).radius == 2);
  CHECK(drawing.final_size(drawing->figures) == 0);

  partial<Household> household;
  household.feed(R"({"pet":{"Dog":{"name":"Re)");
  CHECK(std::get<Dog>(household->pet).name == "Re");
}

TEST_CASE("a value is checked only once it has closed") {
  partial<Profile> profile;
  CHECK(profile.feed(R"({"nickname":"Z)"));
  CHECK(profile->nickname == "Z");
  CHECK(!profile.feed("\""));
  CHECK(!profile.is_final(profile->nickname));
  CHECK(!profile.feed("}"));
  const outcome<Profile> result = std::move(profile).finish();
  CHECK(verdict_of(result) == "/nickname bad_string");
  CHECK(result.text() == R"({"nickname":"Z"})");
}

TEST_CASE("a cut stream is incomplete, and text after the value is an error") {
  partial<Order> cut;
  cut.feed(R"({"name":"","qty":1)");
  const auto result = std::move(cut).finish();
  CHECK(std::get<incomplete>(result) == incomplete{R"({"name":"","qty":1)", incomplete_reason::cut_stream});
  partial<Cat> cat;
  CHECK(cat.feed("{\"name\":\"\"}\n"));
  CHECK(!cat.feed("x"));
  CHECK(!cat.is_complete());
}

TEST_CASE("a long string, fed byte by byte, is not read again") {
  partial<Cat> cat;
  cat.feed(R"({"name":"\n)");
  for (int i = 0; i != 500'000; ++i) cat.feed("a");  // reading it again each time would take minutes
  CHECK(cat->name.size() == 500'001);
}

}  // namespace partial_tests
