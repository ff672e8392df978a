#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <strictly/detail/regex/automaton_algebra.hpp>
#include <strictly/detail/regex/determinise.hpp>
#include <strictly/detail/regex/pattern_parser.hpp>

namespace string_algebra {

using namespace strictly::detail;

automaton_ptr of_pattern(std::string_view text) { return determinise(parse_pattern(text)).dfa; }

std::vector<std::string> short_texts() {
  std::vector<std::string> texts{""};
  for (std::size_t i = 0; count_code_points(texts[i]) != 3; ++i) {
    for (const auto* letter : {"a", "b", "\n", "雪"}) texts.push_back(texts[i] + letter);
  }
  return texts;
}

TEST_CASE("the algebra of automata is that of sets") {
  const std::vector<std::string_view> words{"ab", "", "雪a", "ab", "a"};
  const std::vector<automaton_ptr> samples{
      of_pattern("^a*$"), of_pattern("b.$"),         of_pattern("[]"),         of_pattern(R"(^\p{Lo})"),
      any_text(),         automaton_of_words(words), of_pattern("^[^]{1,2}$"), of_pattern("[^]{2}")};
  const std::vector<std::string> texts = short_texts();
  for (const automaton_ptr& a : samples) {
    const automaton_ptr outside = complement(*a);
    CHECK(intersect(*a, *outside)->empty());

    for (const automaton_ptr& b : samples) {
      const automaton_ptr both = intersect(*a, *b);
      std::size_t work = 0;
      const automaton_ptr either = minimise(*unite(*a, *b), work);
      for (const std::string& text : texts) {
        CAPTURE(text);
        REQUIRE(both->matches(text) == (a->matches(text) && b->matches(text)));
        REQUIRE(either->matches(text) == (a->matches(text) || b->matches(text)));
      }
    }
  }
}

TEST_CASE("a list of words admits those alone") {
  const std::vector<std::string_view> words{"on", "once", "größe", "\xFF"};
  const automaton_ptr listed = automaton_of_words(words);
  const automaton_ptr others = automaton_without_words(words);
  for (const auto* text : {"on", "once", "größe"}) CHECK((listed->matches(text) && !others->matches(text)));
  for (const auto* text : {"", "onc", "oncer", "雪"})
    CHECK((!listed->matches(text) && others->matches(text)));
  CHECK(automaton_of_words({})->empty());
  CHECK(*automaton_without_words({}) == *complement(*automaton_of_words({})));
}

TEST_CASE("no automaton reads a surrogate") {
  for (const automaton_ptr& dfa : {of_pattern("[^]"), complement(*of_pattern("^a$")), any_text()}) {
    CHECK(dfa->next(0, first_surrogate) == none);
    CHECK(dfa->next(0, last_surrogate + 1) != none);
  }
  CHECK(of_pattern(R"(\uD800)")->empty());
}

TEST_CASE("a result past the limits is null") {
  CHECK(intersect(*of_pattern("^(a{331})*$"), *of_pattern("^(a{337})*$")) == nullptr);
}

}  // namespace string_algebra
