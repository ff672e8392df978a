#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <strictly/detail/json/escapes.hpp>
#include <strictly/detail/regex/string_check.hpp>
#include <strictly/detail/regex/string_language.hpp>

namespace string_lengths {

using namespace strictly::detail;

auto language_of(const string_rule& rule) {
  const auto [language, problem] = make_string_language(rule);
  CAPTURE(problem.cause);
  REQUIRE_FALSE(problem);
  return language;
}

TEST_CASE("lengths count code points") {
  const auto language = language_of({.max_length = 3});
  CHECK(language->dfa() == nullptr);
  for (const auto* text : {"a\"b", "雪雪雪", "🦉ab"}) CHECK(language->matches(text));
  CHECK_FALSE(language->matches("abcd"));
  CHECK(language->can_finish(0, 3));
  CHECK_FALSE(language->can_finish(0, 4));
}

TEST_CASE("a pattern and lengths both hold") {
  const auto language = language_of({.pattern = "^[A-Z]+$", .max_length = 4});
  CHECK(language->matches("ABCD"));
  for (const auto* text : {"ABCDE", "", "abc"}) CHECK_FALSE(language->matches(text));
}

TEST_CASE("a counted repeat becomes a length") {
  const auto line = language_of({.pattern = "^.{0,100000}$"});
  CHECK(line->dfa()->size() == 1);
  CHECK(line->max_length() == 100'000);
  const auto name = language_of({.pattern = "^id-([a-z]{2}){1,5000}$"});
  CHECK(name->dfa()->size() == 5);
  CHECK(name->min_length() == 5);
  CHECK(name->max_length() == 10'003);
  CHECK(*language_of({.pattern = "^[a-z]+$"})->dfa() == *language_of({.pattern = "^[a-z]{3,9}$"})->dfa());
}

TEST_CASE("a large minimum needs no table of its size") {
  CHECK(language_of({.pattern = "^(雪a)*$", .min_length = 1'000'000'001})->shortest_ending(0, 0) ==
        2'000'000'004);
  CHECK(
      language_of({.pattern = "^(ab)*$", .min_length = 1'000'000'001, .max_length = 1'000'000'001})->empty());
}

TEST_CASE("a language says what it cost, however small it came out") {
  CHECK(language_of({.format = "date-time"})->work() == 0);
  CHECK(language_of({.pattern = "^[a-z]{1,5000}$"})->work() < 1'000);
  CHECK(language_of({.pattern = "^(a?){100}a{100}b*$"})->work() > 10'000);
  CHECK(language_of({.pattern = "^(a{97})*$|^(b{89})*$", .min_length = 1'000})->work() > 100'000);
}

TEST_CASE("bounds that the automaton implies are dropped") {
  CHECK(*language_of({.format = "uuid", .min_length = 36, .max_length = 36}) ==
        *language_of({.format = "uuid"}));
}

constexpr std::u32string_view letters = U"ab\"\x01雪";

// Tries every ending.
std::uint32_t cheapest_ending(const string_language& language, std::uint32_t state, std::uint32_t length,
                              int room) {
  if (language.accepts(state, length)) return 0;
  std::uint32_t best = none;
  for (const char32_t c : room == 0 ? U"" : letters) {
    const std::uint32_t to = language.dfa()->next(state, c);
    const std::uint32_t rest = to == none ? none : cheapest_ending(language, to, length + 1, room - 1);
    if (rest == none) continue;
    std::string character;
    std::string spelling;
    append_utf8(character, c);
    append_escaped(spelling, character);
    best = std::min(best, rest + static_cast<std::uint32_t>(spelling.size()));
  }
  return best;
}

TEST_CASE("the shortest ending equals a brute-force search") {
  for (const auto* text : {"^(ab|雪)$", "^(aaaaa|\\x01|雪b)\"?$", "^(aba)*(\"\")*$", "^(a{4}|雪{3})*$",
                           "^a?(\\x01|雪a|bbbb){2}$"}) {
    for (std::uint32_t min = 0; min != 9; ++min) {
      for (const std::uint32_t max : {min, min + 1, min + 2, unbounded}) {
        CAPTURE(text, min, max);
        const string_rule rule{.pattern = text, .min_length = min, .max_length = max};
        const auto language = language_of(rule);
        CHECK(static_cast<bool>(check_string_rule(rule)) == language->empty());
        std::vector<std::uint32_t> expected;
        std::vector<std::uint32_t> actual;
        for (std::uint32_t state = 0; state != language->dfa()->size(); ++state) {
          for (std::uint32_t length = 0; length != 10; ++length) {
            expected.push_back(cheapest_ending(*language, state, length, 14));
            actual.push_back(language->shortest_ending(state, length));
          }
        }
        CHECK(actual == expected);
      }
    }
  }
}

constexpr bool is_unsatisfiable(const string_rule& rule) {
  return check_string_rule(rule).fault == string_fault::unsatisfiable;
}

static_assert(is_unsatisfiable({.min_length = 5, .max_length = 4}));
static_assert(is_unsatisfiable({.pattern = "^(ab)+$", .min_length = 3, .max_length = 3}));
static_assert(is_unsatisfiable({.pattern = "/^[0-9]{4}$/"}));
static_assert(is_unsatisfiable({.pattern = R"(a\bb)"}));
static_assert(is_unsatisfiable({.format = "date", .max_length = 9}));
static_assert(is_unsatisfiable({.format = "uuid", .min_length = 37}));
static_assert(is_unsatisfiable({.format = "hostname", .min_length = 254}));
static_assert(is_unsatisfiable({.pattern = "^x", .format = "uuid"}));
static_assert(is_unsatisfiable({.pattern = "-02-30$", .format = "date"}));
static_assert(!check_string_rule({.pattern = R"(@example\.com$)", .format = "email", .max_length = 60}));
static_assert(!check_string_rule({.format = "iri-reference", .min_length = 5000}));

}  // namespace string_lengths
