#include <chrono>
#include <string>
#include <string_view>
#include <variant>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <strictly/detail/regex/member_language.hpp>
#include <strictly/gbnf.hpp>
#include <strictly/schema.hpp>
#include <strictly/typed/parse.hpp>
#include <support/many_words.hpp>

namespace strictly::test::patterns {

using Catch::Matchers::StartsWith;

struct Login {
  std::string password, filter;
};
BOOST_DESCRIBE_STRUCT(Login, (), (password, filter))
STRICTLY_ANNOTATE(Login, field<&Login::password>{.pattern = "^(?=.*[0-9]).{4,}$"},
                  field<&Login::filter>{.format = "regex"})

TEST_CASE("a member's lookahead holds, and a provider gets it as a description") {
  CHECK(parse<Login>(R"({"password":"abc1","filter":"(a)\\1"})"));
  CHECK(std::get<error>(parse<Login>(R"({"password":"abcd","filter":""})")).path == "/password");
  CHECK(std::get<error>(parse<Login>(R"({"password":"abc1","filter":"("})")).path == "/filter");
  STATIC_CHECK(schema<Login>.contains(R"("description":"pattern: ^(?=.*[0-9]).{4,}$")"));
  STATIC_CHECK(schema<Login, dialect::standard>.contains(R"("pattern":"^(?=.*[0-9]).{4,}$")"));
}

struct Words {
  std::string whole, within;
};
BOOST_DESCRIBE_STRUCT(Words, (), (whole, within))
STRICTLY_ANNOTATE(Words, field<&Words::whole>{.pattern = thousand_anchored_words},
                  field<&Words::within>{.pattern = thousand_words})

TEST_CASE("a member's pattern may list 1,000 words") {
  const std::string last{thousand_words.substr(thousand_words.rfind('|') + 1)};
  CHECK(parse<Words>(R"({"whole":")" + last + R"(","within":"a )" + last + R"("})"));
  CHECK_FALSE(parse<Words>(R"({"whole":"a )" + last + R"(","within":")" + last + R"("})"));
  CHECK(schema<Words>.contains(thousand_anchored_words));
  CHECK(gbnf<Words>.size() > 2 * thousand_words.size());
}

struct Refused {
  std::string vast, empty;
};
BOOST_DESCRIBE_STRUCT(Refused, (), (vast, empty))
STRICTLY_ANNOTATE(Refused, field<&Refused::vast>{.pattern = "a[ab]{30}$"},
                  field<&Refused::empty>{.pattern = "(?=a)b"})

TEST_CASE("a refusal at run time names the member") {
  const auto rules = detail::shape_of<Refused>.strings;
  CHECK_THROWS_WITH(detail::language_of_member(rules[0]), StartsWith("strictly: Refused::vast: "));
  CHECK_THROWS_WITH(detail::language_of_member(rules[1]), StartsWith("strictly: Refused::empty: "));
}

struct Timeout {
  std::chrono::seconds whole{};
  std::chrono::duration<double> real{};
};
BOOST_DESCRIBE_STRUCT(Timeout, (), (whole, real))

TEST_CASE("parse takes Pydantic's durations, and never rounds one") {
  const auto read = parse<Timeout>(R"({"whole":"PT1H30S","real":"-PT1.5S"})");
  REQUIRE(read);
  CHECK(read->whole.count() == 3630);
  CHECK(read->real.count() == -1.5);
  const error cut = std::get<error>(parse<Timeout>(R"({"whole":"PT1.5S","real":"PT0S"})"));
  CHECK(cut.code == parse_errc::bad_conversion);
  CHECK(cut.path == "/whole");
  CHECK(cut.message == "this duration is not a whole number of its C++ type's ticks");
}

}  // namespace strictly::test::patterns
