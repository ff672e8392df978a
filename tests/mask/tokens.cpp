#include <catch2/catch_test_macros.hpp>

#include <algorithm>
#include <cmath>

#include <strictly/matcher.hpp>

#include "support/mask_oracle.hpp"

namespace token_tests {

using namespace strictly;
using test::feed;
using test::in_mask;
using test::step;

constexpr token_id extra = 257;  // the first token after the bytes and the stop

matcher in_string(const vocabulary& tokens, const decode_options& options = {}) {
  matcher decoding{compile(R"({"type":"object","properties":{"note":{"type":"string"}},"required":["note"],
                               "additionalProperties":false})"),
                   tokens, options};
  REQUIRE(feed(decoding, R"({"note":")"));
  return decoding;
}

TEST_CASE("a token may split a character") {
  matcher decoding =
      in_string(test::byte_vocabulary_with({"\xE9\x9B", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90"}));
  for (const token_id bad : {0x80, 0xC0, 0xF5, extra + 1, extra + 2, extra + 3})
    CHECK_FALSE(in_mask(decoding.mask(), bad));
  REQUIRE(step(decoding, extra));
  for (token_id token = 0; token != extra + 4; ++token) {
    CHECK(in_mask(decoding.mask(), token) == (token >= 0x80 && token <= 0xBF));
  }
  CHECK(test::passes(decoding, "\xAA\"}"));
}

TEST_CASE("strings take only well-formed escapes") {
  const matcher decoding = in_string(test::byte_vocabulary());
  for (const char* bad : {"\t", "\\u12g4", "\\ud83e\"", "\\udd89", "\\ud83e\\u0041", "\\x"}) {
    matcher trial = decoding;
    CHECK_FALSE(feed(trial, bad));
  }
  CHECK(test::passes(decoding, R"(a\u0000b\ud83e\udd89\/"})"));
  matcher without_nul = in_string(test::byte_vocabulary(), {.allow_nul = false});
  REQUIRE(feed(without_nul, "\\u000"));
  CHECK_FALSE(in_mask(without_nul.mask(), '0'));
  CHECK(in_mask(without_nul.mask(), '1'));
}

TEST_CASE("control tokens never enter a string, though their letters may") {
  const vocabulary tokens = test::byte_vocabulary_with({"<pad>", ""}, {.special_tokens = {{"<pad>", extra}}});
  matcher decoding = in_string(tokens);
  for (const token_id control : {test::byte_stop, extra, extra + 1}) {
    CHECK_FALSE(in_mask(decoding.mask(), control));
    CHECK_FALSE(decoding.accept(control));
  }
  CHECK(test::passes(decoding, R"(<pad>"})"));
}

TEST_CASE("ids past the tokenizer are masked, and short buffers are errors") {
  const vocabulary tokens = test::byte_vocabulary_with({}, {.logits_size = 300});
  const matcher decoding = in_string(tokens);
  std::vector<float> logits(333, 1);
  REQUIRE(decoding.apply(logits));
  CHECK(std::all_of(logits.begin() + 256, logits.end(),
                    [](float logit) { return std::isinf(logit) && logit < 0; }));
  CHECK(logits['a'] == 1);
  std::vector<std::int32_t> mask(12, -1);
  REQUIRE(decoding.fill_mask(mask));
  CHECK(std::count(mask.begin() + 8, mask.end(), 0) == 4);
  CHECK_THROWS_AS(decoding.apply(std::span{logits}.first(299)), std::length_error);
  CHECK_THROWS_AS(decoding.fill_mask(std::span{mask}.first(9)), std::length_error);
  CHECK_THROWS_AS(test::byte_vocabulary_with({}, {.stops = {900}}), std::invalid_argument);
}

TEST_CASE("every stop is masked until the value is whole") {
  const vocabulary tokens = test::byte_vocabulary_with({"</s>"}, {.stops = {extra}});
  matcher decoding = in_string(tokens);
  for (const token_id stop : tokens.stops()) CHECK_FALSE(in_mask(decoding.mask(), stop));
  REQUIRE(feed(decoding, "x\"}"));
  for (const token_id stop : tokens.stops()) CHECK(in_mask(decoding.mask(), stop));

  matcher own = in_string(tokens, {.stops = {'#'}});
  CHECK_FALSE(in_mask(own.mask(), '#'));
  REQUIRE(feed(own, "\"}"));
  CHECK_FALSE(in_mask(own.mask(), extra));
  CHECK(step(own, '#'));
  CHECK(own.status() == match_status::stopped);
  CHECK(own.text() == R"({"note":""})");
}

TEST_CASE("a token may cross any boundary that its bytes can") {
  const vocabulary tokens = test::byte_vocabulary_with({"\"}]", "7,\"", "]Done"});
  matcher decoding{compile(R"({"type":"array","items":{"type":"object"}})"), tokens};
  REQUIRE(feed(decoding, R"([{"n":)"));
  REQUIRE(step(decoding, extra + 1));
  REQUIRE(feed(decoding, R"(s":"x)"));
  CHECK(in_mask(decoding.mask(), extra));
  REQUIRE(feed(decoding, R"("})"));
  CHECK_FALSE(in_mask(decoding.mask(), extra + 2));
}

TEST_CASE("a dead end is reported before sampling") {
  const vocabulary tokens = vocabulary::from_tokens({"\"", "a", ""}, {.stops = {2}});
  matcher decoding{compile(R"({"const":"Ω"})"), tokens};
  REQUIRE(step(decoding, 0));
  CHECK(decoding.status() == match_status::dead_end);
  CHECK(decoding.last_error()->code == decode_errc::dead_end);
  std::vector<float> logits{1, 2, 3};
  CHECK_FALSE(decoding.apply(logits));
  CHECK(logits == std::vector<float>{1, 2, 3});
  CHECK_FALSE(decoding.accept(2));
  decoding.rollback(1);
  CHECK(decoding.status() == match_status::running);

  matcher without_stops{compile(R"({"const":"a"})"), vocabulary::from_tokens({"\"", "a"})};
  REQUIRE(feed(without_stops, "\"a\""));
  CHECK(without_stops.status() == match_status::stopped);
}

TEST_CASE("with no stop token, a whole value finishes") {
  const vocabulary tokens = vocabulary::from_tokens({"[", "]", " ", "1", "2"});
  matcher list{compile(R"({"type":"array"})"), tokens};
  CHECK(list.check_draft(std::vector<token_id>{0, 1, 2}) == 2);
  REQUIRE((list.accept(0) && list.accept(1)));
  CHECK(list.status() == match_status::stopped);

  // A number ends where it cannot go on.
  matcher number{compile(R"({"enum":[1,12]})"), tokens, {.whitespace = whitespace_style::compact}};
  REQUIRE(number.accept(3));
  CHECK(number.status() == match_status::running);
  REQUIRE(number.accept(4));
  CHECK(number.status() == match_status::stopped);
}

TEST_CASE("a refused token changes nothing and says why") {
  matcher decoding = in_string(test::byte_vocabulary_with({"ab\"x"}));
  const std::vector<std::uint32_t> before(decoding.mask().begin(), decoding.mask().end());
  for (const auto& [token, code] : {std::pair{extra, decode_errc::illegal_token},
                                    {-1, decode_errc::unknown_token},
                                    {9999, decode_errc::unknown_token},
                                    {test::byte_stop, decode_errc::early_stop}}) {
    CHECK_FALSE(decoding.accept(token));
    CHECK(decoding.last_error()->code == code);
    CHECK(std::ranges::equal(decoding.mask(), before));
  }
  CHECK_FALSE(decoding.accept(extra));
  CHECK(decoding.last_error()->message ==
        R"(token 257 "ab\"x" is not allowed at byte 9, after "{\"note\":\"")");
  CHECK(decoding.accept('a'));
  CHECK_FALSE(decoding.last_error());
}

TEST_CASE("a stripped leading space is allowed at the start only") {
  const vocabulary tokens = test::byte_vocabulary_with({}, {.strips_leading_space = true});
  const matcher decoding{compile("true"), tokens, {.whitespace = whitespace_style::compact}};
  CHECK(test::passes(decoding, R"( ["dark red"])"));
  CHECK(test::passes(decoding, "[1]"));
  CHECK_FALSE(test::passes(decoding, "  [1]"));
  CHECK_FALSE(test::passes(decoding, "[ 1]"));
}

TEST_CASE("one call fills the rows of a batch") {
  matcher running{
      compile(R"({"const":1})"), test::byte_vocabulary(), {.whitespace = whitespace_style::compact}};
  matcher stopped = running;
  REQUIRE((step(stopped, '1') && step(stopped, test::byte_stop)));
  const std::vector<const matcher*> batch{&running, nullptr, &stopped};
  std::vector<std::int32_t> rows(30, 5);
  CHECK(fill_masks(batch, rows, 10) == 1);
  std::vector<std::int32_t> expected(30);
  expected['1' / 32] = 1 << '1' % 32;
  std::fill_n(expected.begin() + 10, 10, -1);
  CHECK(rows == expected);
  CHECK(fill_masks(std::vector{running, running}, rows, 10) == 0);
  CHECK_THROWS_AS(fill_masks(batch, rows, 11), std::length_error);
}

}  // namespace token_tests
