#include <cstddef>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <strictly/gbnf.hpp>
#include <support/gbnf.hpp>
#include <support/types.hpp>

namespace gbnf_text {

struct root {
  bool ws = false;
};
BOOST_DESCRIBE_STRUCT(root, (), (ws))

struct a_b {
  root inner;
};
BOOST_DESCRIBE_STRUCT(a_b, (), (inner))

struct Dashed {
  a_b inner;
};
BOOST_DESCRIBE_STRUCT(Dashed, (), (inner))
STRICTLY_ANNOTATE(Dashed, about{.name = "a-b"})

// Together these take more evaluation steps than one constant may.
struct Costly {
  std::string name, link, mail, filter, host;
  std::vector<std::string> pages;
  double share = 0, price = 0;
};
BOOST_DESCRIBE_STRUCT(Costly, (), (name, link, mail, filter, host, pages, share, price))
STRICTLY_ANNOTATE(Costly, field<&Costly::name>{.pattern = R"(^[\p{L}\p{N}][\p{L}\p{M} ]{0,4999}$)"},
                  field<&Costly::link>{.format = "iri-reference"}, field<&Costly::mail>{.format = "email"},
                  field<&Costly::filter>{.format = "regex"}, field<&Costly::host>{.format = "idn-hostname"},
                  field<&Costly::pages>{.max_items = 50'000, .items = {.max_length = 100'000}},
                  field<&Costly::share>{.minimum = -1, .maximum = 1, .multiple_of = 0.01},
                  field<&Costly::price>{.minimum = -1e6, .maximum = 1e6, .multiple_of = 0.01})

template <class T>
std::string written_at_run_time() {
  return strictly::test::gbnf_of(strictly::detail::shape_of<T>);
}

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

TEST_CASE("gbnf<T> is a constant that ends in a zero byte") {
  constexpr std::string_view text = strictly::gbnf<strictly::test::Solution>;
  STATIC_CHECK(text.starts_with("root ::= ws Solution-"));
  STATIC_CHECK(std::char_traits<char>::length(std::data(text)) == text.size());
  CHECK(has(text, R"("\"" char{0,80} "\"")"));
  CHECK(text == written_at_run_time<strictly::test::Solution>());
  CHECK(strictly::gbnf<Costly> == written_at_run_time<Costly>());
}

TEST_CASE("a name is escaped once for JSON and once for GBNF") {
  constexpr std::string_view text = strictly::gbnf<strictly::test::Parcel>;
  for (const auto* part :
       {R"x("\"size (cm)\"")x", R"("\"größe\"")", R"("\"5\\\" nail\"")", R"("\"a-b\"")", R"("\"a_b\"")"}) {
    CAPTURE(part);
    CHECK(has(text, part));
  }
}

TEST_CASE("rule names are clean and distinct") {
  for (const std::string_view text : {strictly::gbnf<Dashed>, strictly::gbnf<Costly>}) {
    std::istringstream lines{std::string{text}};
    std::set<std::string> names;
    for (std::string line; std::getline(lines, line);) {
      const std::string name = line.substr(0, line.find(" ::="));
      CAPTURE(name);
      CHECK(names.insert(name).second);
      CHECK(name.find_first_of("_ :<") == std::string::npos);
    }
    CHECK(names.contains("root"));
  }
}

TEST_CASE("no count reaches llama.cpp's ceiling") {
  constexpr std::string_view text = strictly::gbnf<Costly>;
  CHECK(has(text, "{0,99} char{0,1000}"));
  for (std::size_t at = text.find('{'); at != std::string_view::npos; at = text.find('{', at + 1)) {
    const std::size_t end = text.find_first_not_of("0123456789,", at + 1);
    if (text[end] != '}') continue;
    std::istringstream counts{std::string{text.substr(at + 1, end - at - 1)}};
    for (std::string count; std::getline(counts, count, ',');) CHECK(std::stoi(count) < 2000);
  }
}

}  // namespace gbnf_text
