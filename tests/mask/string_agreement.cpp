// The mask against the string languages, which tests/rules compares with outside judges.

#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <strictly/detail/json/escapes.hpp>
#include <strictly/detail/shape/storage.hpp>
#include <strictly/grammar.hpp>
#include <support/string_walk.hpp>
#include <support/walk.hpp>

namespace string_agreement {

using namespace strictly;
using namespace strictly::detail;

matcher matcher_of_string(const string_rule& rule) {
  shape_storage tables;
  tables.nodes.add({.kind = node_kind::string, .rule = tables.strings.add(rule)});
  return {make_grammar(std::move(tables), nullptr).value(), test::byte_vocabulary()};
}

std::string spelled(std::string_view value) {
  std::string text;
  append_quoted(text, value);
  return text;
}

TEST_CASE("a length limit counts escapes and multi-byte characters once") {
  const matcher three = matcher_of_string({.max_length = 3});
  for (const auto* text : {R"("a\"b")", R"("雪雪雪")", R"("\ud83e\udd89ab")"})
    CHECK(test::passes(three, text));
  matcher full = three;
  REQUIRE(test::feed(full, "\"abc"));
  for (token_id byte = 0; byte != 256; ++byte) CHECK(test::in_mask(full.mask(), byte) == (byte == '"'));
}

TEST_CASE("a pattern lets no bare quote or backslash through") {
  const matcher line = matcher_of_string({.pattern = "^.+$"});
  CHECK(test::passes(line, R"("say \"hi\"")"));
  for (const auto* text : {R"("say "hi"")", R"("a\")", R"("a\n")", R"("a\u000A")", R"("")"}) {
    CHECK_FALSE(test::passes(line, text));
  }
}

TEST_CASE("the mask admits exactly a string rule's texts") {
  std::vector<string_rule> rules{
      {.pattern = "^[A-Z]+$", .max_length = 4},
      {.pattern = "[0-9]{2}", .min_length = 3, .max_length = 6},
      {.pattern = R"(^(\p{Lu}\p{Ll}|[🦀-🦊]|["\\\t])*$)", .min_length = 3, .max_length = 5},
      {.pattern = R"(\bab?\b)"},
      {.pattern = R"(\.org$)", .format = "email", .max_length = 12}};
  for (const std::string_view name : enforced_formats) rules.push_back({.format = name});
  std::mt19937 random{1};
  for (const string_rule& rule : rules) {
    CAPTURE(rule.pattern, rule.format);
    const matcher string = matcher_of_string(rule);
    const auto language = make_string_language(rule).language;
    for (std::uint32_t i = 0; i != 30; ++i) {
      std::string text = test::random_text(*language, random, i / 2);
      if (i % 2 == 1) text.insert(random() % (text.size() + 1), 1, "aB1-.:\n\""[random() % 8]);
      if (!is_valid_utf8(text)) continue;
      CAPTURE(text);
      CHECK(test::passes(string, spelled(text)) ==
            (language->matches(text) && language->dfa()->matches(text)));
    }
    for (int i = 0; i != 5; ++i) {
      matcher decoding = string;
      CHECK(test::walk(decoding, random, 20, {.allow_nul = true}));
    }
  }
}

}  // namespace string_agreement
