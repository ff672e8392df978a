// The mask must not turn what a model began into another value, or not without saying so.

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <boost/json.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <strictly/typed/json.hpp>

#include "support/mask_oracle.hpp"

namespace meant_value_tests {

using namespace strictly;
using test::feed;

const grammar& invoice() {
  static const grammar made = compile(R"({"type":"object","additionalProperties":false,
      "required":["note","lines","total","paid","due"],"properties":{"note":{"type":"string"},
      "lines":{"type":"array","items":{"type":"integer"}},"total":{"type":"integer"},"paid":{"type":"boolean"},
      "due":{"type":["string","null"],"format":"date"}}})");
  return made;
}

const std::vector<std::string> meant_parts{R"({"note":"Deliver to the back door)",
                                           R"(","lines":[)",
                                           "120,3400,56000",
                                           R"(],"total":1234567)",
                                           R"(,"paid":false)",
                                           R"(,"due":"2027-03-14"})"};

// A model that writes its parts in turn, and goes on to the next where the mask will not let it finish one.
outcome<boost::json::value> write_invoice(const vocabulary& tokens, std::size_t budget, bool shows_logits) {
  decoder decoding{invoice(), tokens, {.allow_refusal = false, .max_tokens = budget, .wind_down = true}};
  std::vector<std::string> parts = meant_parts;
  std::size_t part = 0;
  while (!decoding.is_finished()) {
    while (part != parts.size() && parts[part].empty()) ++part;
    std::vector<float> logits(tokens.size());
    const auto follows = [&](std::size_t which, token_id token) {
      return which < parts.size() && !tokens.bytes(token).empty() &&
             parts[which].starts_with(tokens.bytes(token));
    };
    for (token_id token = 0; tokens.contains(token); ++token) {
      const auto size = static_cast<float>(tokens.bytes(token).size());
      logits[static_cast<std::size_t>(token)] = follows(part, token)       ? 200 + size
                                                : follows(part + 1, token) ? 100 + size
                                                : token > ' '              ? 1
                                                                           : 0;
    }
    if (shows_logits) decoding.observe(logits);
    for (token_id token = 0; tokens.contains(token); ++token) {
      if (!test::in_mask(decoding.mask(), token)) logits[static_cast<std::size_t>(token)] = -1;
    }
    const auto chosen = static_cast<token_id>(std::ranges::max_element(logits) - logits.begin());
    if (!follows(part, chosen) && follows(part + 1, chosen)) ++part;
    if (follows(part, chosen)) parts[part].erase(0, tokens.bytes(chosen).size());
    REQUIRE(decoding.accept(decoding.can_stop() ? test::byte_stop : chosen));
  }
  return decoding.finish();
}

TEST_CASE("under any budget, a success has only text and lists shortened, and names one that was") {
  const bool shows_logits = GENERATE(false, true);
  const vocabulary tokens =
      GENERATE(test::byte_vocabulary(),
               test::byte_vocabulary_with({"note", "lines", "total", "\":", "\",\"", "\":[", "123", "456",
                                           " the", "false", "null", "],\"", ",\""}));
  std::string meant_text;
  for (const std::string& part : meant_parts) meant_text += part;
  const boost::json::value meant = boost::json::parse(meant_text);
  std::size_t shortened = 0;
  std::size_t altered = 0;
  std::size_t misnamed = 0;
  std::size_t least = 1;
  while (matcher{invoice(), tokens, {.max_tokens = least, .wind_down = true}}.is_finished()) ++least;
  for (std::size_t budget = least; budget != 200; ++budget) {
    const outcome<boost::json::value> result = write_invoice(tokens, budget, shows_logits);
    CAPTURE(shows_logits, budget, result.text(), result.wound_down().value_or("none"));
    const boost::json::value written = parse(invoice(), result.text()).value();
    if (written == meant && (shows_logits || budget > 190)) CHECK((result && !result.wound_down()));
    if (written == meant) continue;
    REQUIRE(result.wound_down());
    if (shows_logits)
      CHECK(written.at_pointer(*result.wound_down()) != meant.at_pointer(*result.wound_down()));
    ++(result ? shortened : altered);
    if (!result) {
      CHECK(std::get<incomplete>(result).reason == incomplete_reason::length);
      continue;
    }
    if (written.at_pointer(*result.wound_down()) == meant.at_pointer(*result.wound_down())) ++misnamed;
    for (const char* member : {"total", "paid", "due"}) CHECK(written.at(member) == meant.at(member));
    for (std::size_t i = 0; i != written.at("lines").as_array().size(); ++i)
      CHECK(written.at("lines").at(i) == meant.at("lines").at(i));
  }
  // Only a budget too small for the total, the flag and the date alters anything.
  CHECK(altered <= 6 + 1 + 8 + 3);
  CHECK(altered != 0);
  // Without logits, a text that ends just where it must looks like one that was cut.
  CHECK(misnamed <= (shows_logits ? 0 : 1));
  CHECK(shortened > 30);
}

TEST_CASE("a call with a shortened argument is altered") {
  const decode_options options{
      .max_tokens = 15,
      .wind_down = true,
      .calls = call_options{
          .grammar = compile(
              R"({"type":"object","required":["p"],"additionalProperties":false,"properties":{"p":{"type":"string"}}})"),
          .otherwise = without_calls::forbidden}};
  matcher decoding{json_object(), test::byte_vocabulary(), options};
  REQUIRE(feed(decoding, R"({"p":"/tmp/a)"));
  CHECK_FALSE(decoding.allows('b'));
  REQUIRE(feed(decoding, R"("})"));
  CHECK(decoding.altered());
  CHECK(decoding.wound_down_path() == "/p");
}

TEST_CASE("a string allows an escape only if some valid value needs one") {
  const auto allows_escape = [](const std::string& keywords) {
    matcher decoding{compile(R"({"type":"string",)" + keywords + '}'), test::byte_vocabulary()};
    return feed(decoding, "\"\\");
  };
  for (const char* plain :
       {R"("format":"date")", R"("format":"uri")", R"("format":"uuid")", R"("pattern":"^[a-zé/]+$")"})
    CHECK_FALSE(allows_escape(plain));
  for (const char* free :
       {R"("maxLength":3)", R"("format":"email")", R"("pattern":"^[a\n]+$")", R"("pattern":"a")"})
    CHECK(allows_escape(free));
}

TEST_CASE("bare text is priced in its own bytes") {
  matcher decoding{text_one_of({"a\n\n\nb"}), test::byte_vocabulary(), {.max_tokens = 6, .wind_down = true}};
  CHECK(test::passes(decoding, "a\n\n\nb"));
}

}  // namespace meant_value_tests
