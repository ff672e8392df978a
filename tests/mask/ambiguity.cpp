#include <catch2/catch_test_macros.hpp>

#include "support/mask_oracle.hpp"

namespace ambiguity_tests {

using namespace strictly;

TEST_CASE("alternatives do not multiply within one token") {
  std::string numbers;
  std::string strings;
  for (int i = 0; i != 64; ++i) numbers += "1,", strings += R"("a",)";
  matcher decoding{compile(R"({"type":"array","items":{"anyOf":[{"type":"integer","maximum":5},
      {"type":"number","minimum":0.5},{"type":"string","maxLength":3},{"type":"string","pattern":"^a+$"}]}})"),
                   test::byte_vocabulary_with({numbers, strings})};
  CHECK((test::step(decoding, '[') && test::step(decoding, 257) && test::step(decoding, 258)));
}

TEST_CASE("each of many alternatives with one prefix keeps its own rules") {
  std::string schema = R"({"anyOf":[)";
  for (int i = 0; i != 80; ++i) {
    const std::string length = std::to_string(i % 40);
    schema += R"({"type":"array","items":false,"minItems":2,"prefixItems":[{"type":"string","maxLength":)" +
              length + R"(},{"const":)" + std::to_string(i) + "}]}" + (i == 79 ? "]}" : ",");
  }
  const grammar rules = compile(schema);
  const vocabulary tokens = test::byte_vocabulary_with({"\",", "a\",1", "[\"a", "\",41]", "[\"\",0]"});
  for (int i = 0; i != 80; ++i)
    CHECK(test::passes({rules, tokens}, R"(["aaa",)" + std::to_string(i) + "]") == (i % 40 >= 3));
  std::mt19937 random{4};
  for (int run = 0; run != 4; ++run)
    CHECK_FALSE(test::oracle_objection_on_walk(test::varied_matcher(rules, tokens, random), random, 12));
}

}  // namespace ambiguity_tests
