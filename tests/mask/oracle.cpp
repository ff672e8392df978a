#include <catch2/catch_test_macros.hpp>

#include <set>

#include "support/mask_oracle.hpp"

namespace oracle_tests {

using namespace strictly;

// Cuts of texts at random places: tokens that span marks, split characters and escapes, and hold markers.
const vocabulary& awkward_vocabulary() {
  static const vocabulary made = [] {
    const std::string_view text =
        R"({"a": "Hello World.json", "b":true}[1,12, "ab",null] {"a":"x\"\\\n\ud83d\ude00\u00e9雪é😀 ab　c","b": false})"
        R"(<think> a</think>{"name":"t7","args":[[]]};<call>{"name":"t0","args":-7}</call> <call>{"kids":[{"kids":[]}]})"
        "\n  \t{\"a\":0.25e+1,\"ab\":\"2028-02-29T10:00:00Z\", \"cd\":\"a_b-9@ex.com\"}\n[[3,30 ,300],1.5] "
        "yes, \"sir\"<|tag|>{";
    std::mt19937 random{7};
    std::set<std::string> cuts;
    while (cuts.size() != 700) cuts.emplace(text.substr(random() % text.size(), 1 + random() % 7));
    std::vector<std::string> tokens{"", "", "a</think>{\"", ">{\"name\":\"t0\",\"args\":1}</call>",
                                    std::string(70, 'a')};
    tokens.insert(tokens.end(), cuts.begin(), cuts.end());
    return test::byte_vocabulary_with(
        tokens, {.special_tokens = {{"</think>", 257}, {"<call>", 258}}, .cache_bytes = 200'000});
  }();
  return made;
}

TEST_CASE("the mask equals the oracle on tokens that cross every boundary") {
  std::mt19937 random{1};
  for (const grammar& rules : test::varied_grammars()) {
    for (int run = 0; run != 6; ++run) {
      const matcher decoding = test::varied_matcher(rules, awkward_vocabulary(), random);
      const auto objection = test::oracle_objection_on_walk(decoding, random, 25);
      INFO(objection.value_or(""));
      CHECK_FALSE(objection.has_value());
    }
  }
}

TEST_CASE("every walk can be finished") {
  std::mt19937 random{2};
  for (const grammar& rules : test::varied_grammars()) {
    for (const std::size_t depth : {3U, 128U}) {
      const decode_options options{.max_depth = depth};
      matcher decoding{rules, awkward_vocabulary(), options};
      const bool finished = test::walk(decoding, random, 40, options);
      CAPTURE(decoding.text());
      CHECK(finished);
    }
  }
}

TEST_CASE("the cache stays within its bound") {
  const vocabulary tokens = test::byte_vocabulary_with({}, {.cache_bytes = 20'000});
  for (int i = 0; i != 200; ++i) {
    const std::string word = "w" + std::to_string(i);
    CHECK(test::passes(matcher{compile(R"({"type":"string","pattern":"^)" + word + R"(+$"})"), tokens},
                       '"' + word + '"'));
    CHECK(tokens.cache_size() <= 20'000);
  }
}

}  // namespace oracle_tests
