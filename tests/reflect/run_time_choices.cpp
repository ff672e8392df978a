#include <stdexcept>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <strictly/typed/choices.hpp>

#include "inspect.hpp"
#include "support/types.hpp"

namespace strictly::test::run_time_choices {

using Catch::Matchers::ContainsSubstring;

struct Filing : Cat {
  std::optional<std::string> folder, comment;
  std::set<std::string> labels;
  Cat owner;
};
BOOST_DESCRIBE_STRUCT(Filing, (Cat), (folder, comment, labels, owner))
STRICTLY_ANNOTATE(Filing, field<&Filing::labels>{.min_items = 2, .items = {.max_length = 4}})

TEST_CASE("choices limit the named members and no others") {
  const choices<Filing> lists{one_of<&Filing::folder>({"in", "5\" \\ é", "in"}),
                              one_of<&Filing::labels>({"a", "b"}),
                              one_of<&Cat::name>(std::set<std::string>{"Tom"})};
  const std::string text = lists.schema();
  CHECK(part_of(text, "/properties/folder") ==
        R"({"anyOf":[{"type":"string","enum":["in","5\" \\ é"]},{"type":"null"}]})");
  CHECK(part_of(text, "/properties/comment") == part_of(schema<Filing>, "/properties/comment"));
  CHECK(part_of(text, "/properties/labels/items/enum") == R"(["a","b"])");
  CHECK(part_of(text, "/properties/name/enum") == R"(["Tom"])");
  CHECK(part_of(text, "/properties/owner/properties/name/enum") == R"(["Tom"])");
  CHECK(part_of(lists.response_format(), "/json_schema/schema") == text);
  CHECK(part_of(lists.text_format(), "/schema") == text);
  CHECK(part_of(lists.tool_definition(), "/function/parameters") == text);
  CHECK_THAT(lists.prompt(), ContainsSubstring(R"(["Tom"])"));
}

TEST_CASE("ten thousand choices serve local decoding, and OpenAI's limit is reported") {
  std::vector<std::string> ids;
  for (int i = 0; i != 10'000; ++i) ids.push_back(std::to_string(i));
  const choices<Cat> lists{one_of<&Cat::name>(ids)};
  ids.clear();
  CHECK(part_of(lists.schema(), "/properties/name/enum/9999") == R"("9999")");
  CHECK(lists.prompt().size() < 1000);
  CHECK_THROWS_WITH(lists.response_format(),
                    ContainsSubstring("Cat::name: OpenAI takes at most 1,000 enum values"));
}

TEST_CASE("a list that cannot be used is refused, with the member's name") {
  using filing = choices<Filing>;
  CHECK_THROWS_WITH(filing{one_of<&Filing::folder>(std::vector<std::string>{})},
                    ContainsSubstring("Filing::folder: the list of choices is empty"));
  CHECK_THROWS_WITH(filing{one_of<&Filing::labels>({"a", "too long"})}, ContainsSubstring("\"too long\""));
  CHECK_THROWS_WITH(filing{one_of<&Filing::labels>({"a", "a"})}, ContainsSubstring("more elements"));
  CHECK_THROWS_AS(filing{one_of<&Filing::folder>({"\xC0\xAF"})}, std::invalid_argument);
  CHECK_THROWS_WITH(filing(one_of<&Filing::folder>({"a"}), one_of<&Filing::folder>({"b"})),
                    ContainsSubstring("two lists"));
}

}  // namespace strictly::test::run_time_choices
