#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <random>
#include <span>
#include <string>
#include <string_view>

#include <catch2/catch_test_macros.hpp>

#include <strictly/detail/regex/string_check.hpp>
#include <strictly/detail/regex/string_language.hpp>
#include <support/string_walk.hpp>

namespace format_rules {

using namespace strictly::detail;
using texts = std::initializer_list<std::string_view>;

// `unmasked` values are valid, and no mask writes them.
void check(std::string_view format, texts valid, texts invalid, texts unmasked = {}) {
  const auto language = make_string_language({.format = format}).language;
  for (const std::string_view text : valid) {
    CAPTURE(format, text);
    CHECK(language->dfa()->matches(text));
    CHECK(language->matches(text));
  }
  for (const std::string_view text : invalid) {
    CAPTURE(format, text);
    CHECK_FALSE(language->matches(text));
  }
  for (const std::string_view text : unmasked) {
    CAPTURE(format, text);
    CHECK_FALSE(language->dfa()->matches(text));
    CHECK(language->matches(text));
  }
}

TEST_CASE("each format's table is its pattern's language") {
  for (const std::string_view name : std::span{enforced_formats}.first(first_partial_format)) {
    INFO(name << ": run scripts/format_tables.cpp after a change to format.hpp");
    const automaton_ptr built = build_format_automaton(name, format_values::masked);
    CHECK(intersect(*built, *complement(*format_automaton(name)))->empty());
    CHECK(intersect(*complement(*built), *format_automaton(name))->empty());
  }
}

TEST_CASE("dates are those of the calendar") {
  check("date", {"2028-02-29"}, {"2031-04-31", "2027-02-29", "2028-2-9", "20280229"}, {"0000-02-29"});
  const automaton_ptr date = format_automaton("date");
  const auto agrees = [&](int year, unsigned month, unsigned day) {
    std::array<char, 40> text{};
    const int size = std::snprintf(text.data(), text.size(), "%04d-%02u-%02u", year, month, day);
    const bool real = (std::chrono::year{year} / std::chrono::month{month} / std::chrono::day{day}).ok();
    if (size != 10 || date->matches(text.data()) != real) FAIL(text.data());
  };
  for (int year = 1; year != 10'000; ++year) agrees(year, 2, 29);
  for (unsigned day = 0; day != 14 * 33; ++day) agrees(2027, day / 33, day % 33);
}

TEST_CASE("times need an offset, and a leap second ends a UTC day") {
  check("time", {"23:59:59Z", "08:30:06.283z", "00:00:00-23:59"},
        {"08:30:06", "24:00:00Z", "08:30:06.Z", "08:30:06+24:00", "22:59:60Z", "23:59:60+01:00", "23:59:60",
         "23:59:61Z"},
        {"23:59:60Z", "15:59:60.5-08:00", "01:29:60+01:30"});
  check("date-time", {"2028-02-29t12:00:00+05:30"},
        {"2028-02-29 12:00:00Z", "2027-02-29T23:59:60Z", "2028-02-29"}, {"1998-12-31T23:59:60Z"});
  check("duration", {"P1Y2M3DT4H5M6S", "PT36H", "P2W"}, {"P", "P1YT", "PT1H2S", "PT0.5S", "-P1D", "P1Y2W"});
}

TEST_CASE("network names and addresses") {
  const std::string label(63, 'a');
  const std::string longest = label + '.' + label + '.' + label + '.' + label.substr(2);
  check("hostname", {"a", "1host.example", "a--b", "xn-a", "xn", longest, "xn-" + label.substr(3)},
        {"", "a.", "-a", "a-", "a_b", "xn--", label + 'a', longest + 'a', "xn" + label.substr(1)},
        {"xn--9n2bp8q.example", "a.XN--qmbc"});
  check("email", {"a.b~@example.com", R"("a \"b"@x)", "a@[127.0.0.1]", "a@[IPv6:::1]"},
        {"a..b@x", "@x", "a@", "a@x-", "a b@x", "a@[1.2.3.256]"});
  check("ipv4", {"0.0.0.0", "255.255.255.255"}, {"1.2.3", "1.2.3.256", "01.2.3.4"});
  check("ipv6", {"::", "1:2:3:4:5:6:7:8", "1::8", "::ffff:192.0.2.1"},
        {":", "1::2::3", "12345::", "fe80::1%eth0"});
  check("uuid", {"123e4567-E89B-12d3-a456-426614174000"}, {"123e4567e89b12d3a456426614174000"});
}

TEST_CASE("references and pointers") {
  check("uri", {"https://u:p@[::1]:80/a%20b?q=/#f", "urn:isbn:1", "a:"},
        {"/a", "//x", "a:b c", "a:%G0", "a:雪"}, {"a://[V1.x]"});
  check("uri-reference", {"", "../a", "//x", "#f", "a:b"}, {"1:b", "\\a", "#a#"});
  check("iri", {"https://例え.jp/雪"}, {"/雪"});
  check("iri-reference", {"/雪"}, {"雪 "});
  check("json-pointer", {"", "/", "/a~0b/~1/ "}, {"a", "/~2", "/~"});
  check("relative-json-pointer", {"0", "10/a", "2#"}, {"", "/a", "01", "0##", "-1", "0+"}, {"100", "0-1/a"});
  check("uri-template", {"/a/{b}{?c,d:3,e*}"}, {"{a", "{}", "{a:0}", "{a:10000}", "{a..b}"},
        {"{%41}", "{a,%41:9999}"});
}

TEST_CASE("a format, a pattern and lengths all hold") {
  const auto language =
      make_string_language({.pattern = R"(\.org$)", .format = "email", .max_length = 9}).language;
  CHECK(language->matches("ab@cd.org"));
  for (const auto* text : {"ab@cd.com", "abc@cd.org", "ab.cd.org"}) CHECK_FALSE(language->matches(text));
  std::mt19937 random{1};
  for (int i = 0; i != 50; ++i) {
    const std::string text = strictly::test::random_text(*language, random, 9);
    CAPTURE(text);
    CHECK((text.size() <= 9 && text.ends_with(".org") && format_automaton("email")->matches(text)));
  }
  const auto utc = make_string_language({.pattern = "Z$", .format = "time", .max_length = 9}).language;
  CHECK(utc->matches("23:59:60Z"));
  for (const auto* text : {"23:59:60z", "23:59:60.1Z"}) CHECK_FALSE(utc->matches(text));
}

TEST_CASE("regex: a mask writes common syntax, and parse takes all of ECMA-262") {
  check("regex",
        {"", "^[a-zA-Z0-9_]{3,16}$", R"(^[\w.+-]+@[a-z0-9-_]+\.[a-z]{2,}$)", R"(^(?=.*\d)(?!\s).{8,64}?$)",
         R"(^((\d|1\d{2})(\.(a|b))?){3}\b)", R"((?<![a-z])\d{13,19}\-[^\u4e00-\u9fff\]])"},
        {"(", "a)", "[a", "[z-a]", "a{3,2}", "*", "a**", "\\", R"(\a)", R"((a)\2)", R"((a)\10)",
         R"((?<a>x)(?<a>y))", R"((?<a>x)\k<b>)", "(?i)a", "(?P<n>a)", R"(\Aa)", R"((a)\1[)"},
        {"((((a))))", R"((a)\1)", R"((?<a>x)\k<a>)", R"(\p{L})", "(?<=a+)b", "(?i:a)", "[^]", "a{25,27}"});
}

TEST_CASE("international names") {
  const auto repeated = [](std::string_view piece, std::size_t count) {
    std::string text;
    while (count-- != 0) text += piece;
    return text;
  };
  check("idn-hostname",
        {"Example.com", "a.b.c.d.e", "münchen.de", "пример.рф", "例え.jp", "실례.테스트", "مثال.إختبار"},
        {"", "a.", "ü..a", "-ü", "ü-", "ab--ü", "Ü.de", "u\u0308", "\u0903a", "aא", "1a.אב", "l·a", "☃.net",
         repeated("ü", 58), repeated("ü.", 31) + "üü"},
        {"xn--mnchen-3ya.de", "1ü.a.b.c.d", "ไทย", repeated("ü", 57)});
  check("idn-email", {"a@b", "josé@münchen.de", "\"雪 \"@[127.0.0.1]", "실례@실례.테스트"},
        {"雪", "é..a@b", "é@", "é@ü-", "a b@ü"}, {"é@ไทย"});
  STATIC_CHECK(punycode_size(U"münchen") == std::string_view{"mnchen-3ya"}.size());
}

TEST_CASE("whatever a mask writes of a partial format is judged valid") {
  std::mt19937 random{1};
  for (const std::string_view name : {"regex", "idn-hostname", "idn-email"}) {
    const auto language = make_string_language({.format = name}).language;
    for (std::uint32_t i = 0; i != 300; ++i) {
      const std::string text = strictly::test::random_text(*language, random, i / 3);
      CAPTURE(name, text);
      CHECK(judge_format(format_index(name), text) == format_verdict::valid);
    }
  }
}

TEST_CASE("a partial format is called empty only if no valid value fits") {
  CHECK(make_string_language({.pattern = ":", .format = "idn-hostname"}).language->empty());
  constexpr string_rule deep{.pattern = R"(^\({5}a)", .format = "regex"};
  STATIC_CHECK_FALSE(check_string_rule(deep));
  CHECK(make_string_language(deep).problem.fault == string_fault::partial_format);
}

TEST_CASE("a format that JSON Schema does not define is refused") {
  CHECK(make_string_language({.format = "color"}).problem.fault == string_fault::unknown_format);
}

}  // namespace format_rules
