#include <catch2/catch_test_macros.hpp>

#include <algorithm>

#include "support/mask_oracle.hpp"

namespace speculation_tests {

using namespace strictly;
using test::feed;
using words = std::vector<std::uint32_t>;
using ids = std::vector<token_id>;

words mask_of(const matcher& decoding) { return {decoding.mask().begin(), decoding.mask().end()}; }

const grammar& city() {
  static const grammar made = compile(
      R"({"type":"object","properties":{"city":{"type":["string","integer"]}},"required":["city"],"additionalProperties":false})");
  return made;
}

TEST_CASE("a draft is checked, accepted and undone without a trace") {
  matcher decoding{city(), test::byte_vocabulary()};
  REQUIRE(feed(decoding, R"({"city":)"));
  const words before = mask_of(decoding);
  const ids draft{'1', '}', test::byte_stop, '\n'};
  CHECK(decoding.check_draft(draft) == 3);
  words rows(5 * before.size(), 7);
  CHECK(decoding.fill_draft_masks(draft, rows) == 3);
  for (std::size_t i = 0; i != 5; ++i) {
    CHECK(std::ranges::equal(decoding.mask(), std::span{rows}.subspan(i * before.size(), before.size())));
    if (i != 4) CHECK(decoding.accept(draft[i]) == (i < 3));
  }
  CHECK(decoding.last_error()->code == decode_errc::finished);
  decoding.rollback(3);
  CHECK((mask_of(decoding) == before && decoding.text() == R"({"city":)"));
  CHECK_THROWS_AS(decoding.rollback(9), std::out_of_range);
}

TEST_CASE("rollback, reset and copies give the masks of the first pass") {
  std::mt19937 random{10};
  for (const grammar& rules : test::varied_grammars()) {
    matcher decoding = test::varied_matcher(rules, test::byte_vocabulary(), random);
    std::vector<matcher> forks;
    std::vector<words> masks;
    for (int move = 0; move != 60; ++move) {
      if (decoding.is_finished() || (random() % 6 == 0 && !forks.empty())) {
        const std::size_t kept = forks.size() - 1 - random() % std::min<std::size_t>(forks.size(), 4);
        decoding.rollback(forks.size() - kept);
        REQUIRE((mask_of(decoding) == masks[kept] && mask_of(forks[kept]) == masks[kept]));
        REQUIRE(decoding.text() == forks[kept].text());
        forks.erase(forks.begin() + static_cast<std::ptrdiff_t>(kept), forks.end());
        masks.resize(kept);
      }
      masks.push_back(mask_of(decoding));
      forks.push_back(decoding);
      REQUIRE(decoding.accept(test::biased_token(decoding, random)));
    }
    decoding.reset();
    CHECK(mask_of(decoding) == masks.front());
  }
}

TEST_CASE("forced tokens leave a tail that a longer token could absorb") {
  const decode_options compact{.whitespace = whitespace_style::compact};
  const matcher absorbing{city(), test::byte_vocabulary_with({"{\"", "city", "\":", "\":\""}), compact};
  CHECK(absorbing.forced_text() == R"({"city":)");
  CHECK(absorbing.forced_tokens() == ids{257, 258});
  const matcher illegal_tail{city(), test::byte_vocabulary_with({"{\"", "city", "\":", "\":["}), compact};
  CHECK(illegal_tail.forced_tokens() == ids{257, 258, 259});
}

TEST_CASE("forced tokens are the tokenizer's own, if it spells the text") {
  const auto forced_with = [](const ids& encoded) {
    const vocabulary tokens = test::byte_vocabulary_with(
        {"city", "ci", "ty"}, {.encode = [=](std::string_view) { return encoded; }});
    matcher decoding{city(), tokens};
    CHECK(decoding.forced_text().empty());
    REQUIRE(feed(decoding, "{\""));
    return decoding.forced_tokens();
  };
  CHECK(forced_with({258, 259, '"'}) == ids{258, 259, '"'});
  CHECK(forced_with({' ', 257, '"'}) == ids{257, '"'});
}

}  // namespace speculation_tests
