#include <initializer_list>
#include <string>
#include <string_view>

#include <catch2/catch_test_macros.hpp>

#include <strictly/detail/regex/string_check.hpp>
#include <strictly/detail/regex/string_language.hpp>
#include <support/many_words.hpp>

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
  check(R"(^\p{Han}\pL\PN$)", {"雪éa"}, {"aéa", "雪é1"});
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

TEST_CASE("lookaround") {
  check(R"(^(?=.*\d)(?!.*\s).{4,}$)", {"abc1", "1234"}, {"abcd", "a 1b", "a1"});
  check("(?<=a+)b|(?<!^|c)d", {"aab", "ad"}, {"b", "d", "cd"});
  check("^(?:(?!ab).)*$", {"", "ba", "aa"}, {"cab"});
  check(R"((?<=(?=a\b).)(?!(?<!^a)$))", {"a", "ba-"}, {"ba", "ab"});
  check("(?<=a(?=.*c))b", {"abc", "ab-c"}, {"ab", "cab"});
  check("^(?:(?=a)|b*)*(?=c){2}(?!c)?c$", {"bbc", "c"}, {"ac"});
}

TEST_CASE("lookaround as schema generators write it") {
  check(R"(^(?!^[-+.]*$)[+-]?0*\d*\.?\d{0,2}0*$)", {"-1.50", ".5"}, {"", "-.", "1.234"});
  const std::string label(63, 'a');
  const std::string longest = label + '.' + label + '.' + label + '.' + label.substr(2);
  check(R"(^(?=.{1,253}\.?$)[a-z](?:[a-z-]{0,61}[a-z])?(?:\.[a-z](?:[a-z-]{0,61}[a-z])?)*\.?$)",
        {longest, longest + '.'}, {longest + 'a', label + 'a'});
  check(R"(^(?=.{1,255}$)(.{1,63}\.){1,127}(?!\d*$)[a-z\d]+$)", {"a.b", repeated("a.", 127) + 'a'},
        {"a.1", repeated("a.", 127) + "aa", label + "a.b"});
  check("^(?=.{3,100000}$)a*b*$", {"aab"}, {"ab", "aba"});
}

TEST_CASE("flags hold in their group, or to the end of the enclosing one") {
  check("^a(?i:b(?-i:c)d)e$", {"aBcDe"}, {"Abcde", "abCde", "abcdE"});
  check("^(?:a(?i)b|c)d$", {"aBd", "Cd"}, {"Abd", "cD"});
  check("^(?s:.).$", {"\na"}, {"a\n"});
  check("(?m)^a$", {"b\na\r", "a"}, {"ba", "ab"});
  check(R"((?m)\Aa\z|\Ab\Z)", {"a", "b"}, {"\na", "a\n", "b\n"});
  check("^(?P<n>a)+$", {"aa"}, {"b"});
}

TEST_CASE("case is ignored by simple folding") {
  check("(?i)^[k-s]σǆß$", {"\u212Aςǅẞ", "ſΣǄß"}, {"kσǆss"});
  check("(?i)^i$", {"I"}, {"ı", "İ"});
  check("(?i)^[^k]$", {"a"}, {"k", "K", "\u212A"});
  check(R"((?i)^\W[\W]$)", {"--"}, {"ſ-", "-ſ", "-s"});
  check(R"((?i)a\b)", {"A-"}, {"aſ"});
  check(R"((?i)^\P{Ll}\p{Lu}$)", {"aā"}, {"a1"});
}

TEST_CASE("POSIX classes are ASCII") {
  check("^[[:alpha:]]+$", {"aZ"}, {":]]", "é", "a]"});
  check("^[[:^alpha:]x][^[:digit:][:space:]-]$", {"1a", "xé"}, {"aa", "11", "1 ", "1-"});
  check("(?i)^[[:upper:]][[:^lower:]]$", {"a1"}, {"aA"});
  check("^[:alpha:]$", {":", "p"}, {"b"});
}

TEST_CASE("a long alternation shares what its branches start with") {
  check("^(|a|ab|abc|b$|b\\b|[ab]d|[ab]e|a+f|ab)c?$", {"", "a", "abcc", "b", "be", "aaf"}, {"bc", "abd"});
  const std::string words{strictly::test::thousand_words};
  const std::string last = words.substr(words.rfind('|') + 1);
  for (const std::string& text : {words, "^(" + words + ")$", "(?i)\\b(" + words + ")\\b"})
    check(text, {last}, {last.substr(1)});
  check("^(?!.*(" + words + "))", {last.substr(1)}, {"a " + last});
}

TEST_CASE("what no automaton can enforce is refused by name") {
  CHECK(problem_of("(?P<n>a)(?P=n)").fault == string_fault::back_reference);
  CHECK(problem_of(R"((a)\1)").fault == string_fault::back_reference);
  CHECK(problem_of(R"((?<n>a)\k<n>)").fault == string_fault::back_reference);
  CHECK(problem_of("(?ix)a").cause == "the flag (?x) is not supported");
  CHECK(problem_of("(?u:a)").fault == string_fault::unsupported_syntax);
  CHECK(problem_of(R"(\p{Klingon})").fault == string_fault::unsupported_syntax);
}

TEST_CASE("a malformed pattern is refused") {
  for (const auto* text : {"(",       ")",          "[a",        "[a-",           "[b-a]",
                           "*",       "a**",        "^+",        "{1}",           "a{2,1}",
                           "\\",      R"(\G)",      R"([\z])",   R"([\B])",       R"([\1])",
                           R"(\01)",  R"(\xG0)",    R"(\u12)",   R"(\u{110000})", R"(\u{})",
                           R"(\p)",   R"(\p{L)",    R"(\c1)",    "(?P<=a)",       "(?<>a)",
                           "(?",      "(?)",        "(?-:a)",    "(?i-i)",        "a(?i)*",
                           "(?<=a)*", "[[:alfa:]]", R"((a)\1[)", "\xFF"}) {
    CAPTURE(text);
    CHECK(problem_of(text).fault == string_fault::bad_syntax);
  }
}

TEST_CASE("a pattern past a limit is refused") {
  check(repeated("(", 100) + "a" + repeated(")+", 100), {"a"}, {"b"});
  for (const std::string& text :
       {repeated("(", 101) + repeated(")", 101), repeated("(", 200'000), repeated("a", 32'769),
        repeated(R"(\p{L})", 200), std::string{"^((a|b){1000}c*){1000}$"},
        std::string{"^(){99999999999}a*b*$"}, std::string{"a[ab]{30}$"}, std::string{"(?<=a.{30})b"},
        std::string{"(?=a)(a?b?){20000}c"}}) {
    CAPTURE(text.substr(0, 30));
    CHECK(problem_of(text).fault == string_fault::too_large);
  }
}

static_assert(!check_string_rule({.pattern = R"(^[\p{L}\p{M}\p{N}_ -]{1,50}$)"}));
static_assert(!check_string_rule({.pattern = "^(?!admin)"}));
static_assert(check_string_rule({.pattern = "ab["}).offset == 2);

}  // namespace pattern_syntax
