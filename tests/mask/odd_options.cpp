#include <catch2/catch_test_macros.hpp>

#include "support/mask_oracle.hpp"

namespace odd_option_tests {

using namespace strictly;
using test::feed;
using test::passes;
using test::step;

// Walks under the tightest budgets, with each mask checked. Returns the first thing that goes wrong.
std::string fault_under_tight_budgets(const grammar& rules, const vocabulary& tokens,
                                      decode_options options) {
  options.wind_down = true;
  options.max_tokens = 1;
  while (matcher{rules, tokens, options}.is_finished()) ++options.max_tokens;
  std::mt19937 random{3};
  for (int run = 0; run != 8; ++run, ++options.max_tokens) {
    matcher decoding{rules, tokens, options};
    while (!decoding.is_finished()) {
      if (const auto objection = test::oracle_objection(decoding)) return *objection;
      if (!decoding.accept(test::random_token(decoding.mask(), random))) break;
    }
    if (decoding.status() != match_status::stopped)
      return "no stop after " + std::string{decoding.raw_text()};
    if (decoding.calls().empty() && !passes({rules, test::byte_vocabulary()}, decoding.text()))
      return "no answer in " + std::string{decoding.raw_text()};
  }
  return {};
}

const decode_options may_think{.reasoning = {.start = reasoning_start::opened_by_model}};

TEST_CASE("an answer may begin as a marker does") {
  const vocabulary tokens = test::byte_vocabulary_with({"[T", "[1", "[]", "<b", "]["});
  const grammar list = compile(R"({"type":"array","items":{"type":"integer"}})");
  const decode_options options{.reasoning = {reasoning_start::opened_by_model, "[THINK]", "[/THINK]"},
                               .calls = call_options{compile(test::tagged_objects(1)), "[CALLS]", "", "",
                                                     false, without_calls::answer}};
  for (const std::string thought : {"", " ", "[THINK]a[/THINK]"}) {
    matcher decoding{list, tokens, options};
    REQUIRE((feed(decoding, thought + "[1,2]") && decoding.can_stop()));
    CHECK(decoding.text() == "[1,2]");
  }
  CHECK_FALSE(passes({list, tokens, options}, "[T]"));
  CHECK(fault_under_tight_budgets(list, tokens, options).empty());

  const grammar tags = text_one_of({"<", "<table>", "<b>"});
  for (const std::string_view tag : {"<", "<table>", "<b>"}) {
    matcher decoding{tags, tokens, may_think};
    REQUIRE((feed(decoding, tag) && step(decoding, test::byte_stop)));
    CHECK(decoding.text() == tag);
  }
  CHECK(fault_under_tight_budgets(tags, tokens, may_think).empty());
}

TEST_CASE("bare text after reasoning may be empty, or begin with a space") {
  for (const auto& [pattern, text] : {std::pair{"[a-z]*", ""}, std::pair{" a|long text", " a"}}) {
    matcher decoding{text_matching(pattern), test::byte_vocabulary(), may_think};
    REQUIRE((feed(decoding, std::string{"<think>a</think>\n"} + text) && step(decoding, test::byte_stop)));
    CHECK(decoding.text() == text);
    CHECK(fault_under_tight_budgets(text_matching(pattern), test::byte_vocabulary(),
                                    {.reasoning = {.start = reasoning_start::opened_by_prompt}})
              .empty());
  }
}

TEST_CASE("an opening marker may not hide the other") {
  decode_options options = may_think;
  options.calls = call_options{compile(test::tagged_objects(1)), "<think>call"};
  CHECK_THROWS_AS((matcher{compile("true"), test::byte_vocabulary(), options}), std::invalid_argument);
}

TEST_CASE("wind-down does not count on a stop to spell a literal or a marker") {
  const vocabulary tokens =
      test::byte_vocabulary_with({"finish", ""}, {.special_tokens = {{"</think>", 258}}});
  const grammar word = compile(R"({"const":"finish"})");
  decode_options options{.reasoning = {.start = reasoning_start::opened_by_prompt}};
  for (const token_id stop : {test::byte_stop, 257, 258}) {
    options.stops = {stop};
    CHECK(fault_under_tight_budgets(word, tokens, options).empty());
  }
}

TEST_CASE("the largest budget and the largest cache work") {
  const vocabulary tokens = test::byte_vocabulary_with({}, {.cache_bytes = SIZE_MAX});
  const decode_options options{.max_tokens = SIZE_MAX, .wind_down = true};
  const matcher decoding{compile(R"({"type":["array","null"],"minItems":2000000000})"), tokens, options};
  CHECK_FALSE(test::oracle_objection(decoding).has_value());
  CHECK(passes(decoding, "null"));
}

TEST_CASE("a control byte that no token spells is a dead end") {
  const vocabulary tokens = test::byte_vocabulary_with({}, {.stops = {'\n'}});
  matcher decoding{text_matching("a\nb"), tokens};
  REQUIRE(feed(decoding, "a"));
  CHECK(decoding.status() == match_status::dead_end);
}

TEST_CASE("a long list of numbers does not index the vocabulary again") {
  std::vector<std::string> words;
  for (int i = 0; i != 5000; ++i) words.push_back("w" + std::to_string(i));
  const vocabulary tokens = test::byte_vocabulary_with(words);
  std::string schema = R"({"enum":[0)";
  for (int i = 1; i != 200; ++i) schema += "," + std::to_string(i);
  const std::size_t before = tokens.cache_size();
  CHECK(passes({compile(schema + "]}"), tokens}, "123"));
  CHECK(tokens.cache_size() - before < 20'000);
}

}  // namespace odd_option_tests
