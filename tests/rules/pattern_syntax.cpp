#include <initializer_list>
#include <string>
#include <string_view>

#include <catch2/catch_test_macros.hpp>

#include <strictly/detail/regex/string_check.hpp>
#include <strictly/detail/regex/string_language.hpp>

namespace pattern_syntax {

using namespace strictly::detail;
using texts = std::initializer_list<std::string_view>;

void check(std::string_view pattern, texts valid, texts invalid) {
  CAPTURE(pattern);
  const auto [language, problem] = make_string_language({.pattern = pattern});
  CAPTURE(problem.cause);
  REQUIRE_FALSE(problem);
  CHECK_FALSE(check_string_rule({.pattern = pattern}));
  for (const std::string_view text : valid) {
    CAPTURE(text);
    CHECK(language->matches(text));
  }
  for (const std::string_view text : invalid) {
    CAPTURE(text);
    CHECK_FALSE(language->matches(text));
  }
}

string_problem problem_of(std::string_view pattern) {
  return make_string_language({.pattern = pattern}).problem;
}

std::string repeated(std::string_view piece, int count) {
  std::string text;
  for (int i = 0; i != count; ++i) text += piece;
  return text;
}

TEST_CASE("a pattern is unanchored") {
  check("[0-9]{2}", {"a12b", "12"}, {"a1b2", ""});
  check("^ab|cd$", {"abx", "xcd"}, {"xab", "cdx", "cd\n"});
  check("()", {"", "x"}, {});
}

TEST_CASE("a pattern sees the decoded value, a code point at a time") {
  check("^.+$", {R"(say "hi")", "\\", "\t"}, {"", "a\nb", "\r", "\u2028"});
  check("^.$", {"🦉", "雪"}, {"e\u0301", "\xED\xA0\x80", "\xC0\xAF"});
  check(R"(^\ud83e\udd89\u{96EA}\u0041\x42\cJ\0$)", {{"🦉雪AB\n\0", 11}}, {"🦉雪AB\n"});
  check("^[🦀-🦊]$", {"🦉"}, {"a"});
}

TEST_CASE("shorthands mean what they do in ECMA-262") {
  check(R"(^\d\/\w$)", {"4/x", "4/_"}, {"٤/x", "4/é"});
  check(R"(^\s$)", {" ", "\v", "\u00A0", "\uFEFF", "\u2003"}, {"\u0085", "\u200B"});
  check(R"(^[^\W\d][\b]$)", {"a\b"}, {"1\b", "ab"});
  check("^(?<year>a)[^]$|[]", {"a\n"}, {"a"});
}

TEST_CASE("Annex B's literals are taken") {
  check(R"(^\_\-\:\@\ \"$)", {"_-:@ \""}, {});
  check(R"(^[\w-.]+$)", {"a-b.c"}, {","});
  check(R"(^[+-\d]$)", {"+", "-", "5"}, {",", "."});
  check("^{a}]x{,2}$", {"{a}]x{,2}"}, {"{a}]x"});
}

TEST_CASE("Unicode classes") {
  check(R"(^\p{Lu}\p{Ll}+$)", {"Émile", "Ωμέγα"}, {"émile", "A1"});
  check(R"(^[\p{Letter}\p{gc=Nd} ]+$)", {"雪 ٤x"}, {"!"});
  check(R"(^\P{L}$)", {"1", "\U0010FFFF"}, {"a"});
  check(R"(^[^\p{Script=Han}\p{Emoji_Presentation}]$)", {"a"}, {"雪", "🦉"});
  check(R"(^\p{scx=Kana}\P{sc=Kana}$)", {"ーー"}, {"ーカ"});
}

TEST_CASE("assertions hold wherever they stand") {
  check("(^a|b)c($|d)", {"ac", "xbcdx"}, {"xac", "bcx"});
  check("$^", {""}, {"a"});
  check(R"(\bcat\b)", {"cat", "a cat.", "雪cat"}, {"cats", "_cat"});
  check(R"(^\B|a\Bb)", {"", "-", "xab"}, {"a", "a b"});
}

TEST_CASE("loops that can match nothing terminate") {
  check("^(x*)*$", {"", "xxx"}, {"xy"});
  check("^(|a|(^|$)+)+(){3,}$", {"", "aa"}, {"b"});
}

TEST_CASE("overlapping counted repeats need no state for each subset") {
  check("^.{1,50}-.{1,50}$", {"a-b", "---", repeated("-", 101)}, {"a-", repeated("-", 102)});
  check("a.{40,}$", {"ba" + repeated("ab", 20)}, {repeated("ab", 20)});
  check("x{3,1000000}", {"axxxa"}, {"xxaxx"});
}

TEST_CASE("what no automaton can enforce is refused by name") {
  for (const auto* text : {"a(?=b)", "a(?!b)", "a(?<=b)", "a(?<!b)"}) {
    CAPTURE(text);
    CHECK(problem_of(text).fault == string_fault::lookaround);
    CHECK(problem_of(text).offset == 1);
  }
  CHECK(problem_of(R"((a)\1)").fault == string_fault::back_reference);
  CHECK(problem_of(R"((?<n>a)\k<n>)").fault == string_fault::back_reference);
  CHECK(problem_of("(?i)a").fault == string_fault::unsupported_syntax);
  CHECK(problem_of(R"(\p{Klingon})").fault == string_fault::unsupported_syntax);
}

TEST_CASE("a malformed pattern is refused") {
  for (const auto* text : {"(",      ")",       "[a",      "[a-",           "[b-a]",
                           "*",      "a**",     "^+",      "{1}",           "a{2,1}",
                           "\\",     R"(\A)",   R"(\z)",   R"([\B])",       R"([\1])",
                           R"(\01)", R"(\xG0)", R"(\u12)", R"(\u{110000})", R"(\u{})",
                           R"(\pL)", R"(\p{L)", R"(\c1)",  "(?P<n>a)",      "(?<>a)",
                           "(?",     "\xFF"}) {
    CAPTURE(text);
    CHECK(problem_of(text).fault == string_fault::bad_syntax);
  }
}

TEST_CASE("a pattern past a limit is refused") {
  check(repeated("(", 100) + "a" + repeated(")+", 100), {"a"}, {"b"});
  for (const std::string& text :
       {repeated("(", 101) + repeated(")", 101), repeated("(", 200'000), repeated("a", 32'769),
        repeated(R"(\p{L})", 200), std::string{"^((a|b){1000}c*){1000}$"},
        std::string{"^(){99999999999}a*b*$"}, std::string{"a[ab]{30}$"}}) {
    CAPTURE(text.substr(0, 30));
    CHECK(problem_of(text).fault == string_fault::too_large);
  }
}

static_assert(!check_string_rule({.pattern = R"(^[\p{L}\p{M}\p{N}_ -]{1,50}$)"}));
static_assert(check_string_rule({.pattern = "^(?!admin)"}).fault == string_fault::lookaround);
static_assert(check_string_rule({.pattern = "ab["}).offset == 2);

}  // namespace pattern_syntax
