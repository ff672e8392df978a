#include <catch2/catch_test_macros.hpp>

#include "support/mask_oracle.hpp"
#include "support/vocabularies.hpp"

using namespace strictly;

TEST_CASE("the mask equals the oracle on real vocabularies") {
  std::mt19937 random{3};
  for (const std::string_view name : test::real_vocabulary_names) {
    CAPTURE(name);
    const vocabulary tokens = test::load_vocabulary(name);
    for (const grammar& rules : test::varied_grammars()) {
      // Compact, so that the few steps which the oracle has time for are not spent in whitespace.
      const matcher plain{rules, tokens, {.whitespace = whitespace_style::compact}};
      CHECK(test::oracle_objection_on_walk(plain, random, 10).value_or("") == "");
      CHECK(test::oracle_objection_on_walk(test::varied_matcher(rules, tokens, random), random, 10)
                .value_or("") == "");
    }
  }
}
