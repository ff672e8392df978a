#pragma once

// Random schemas and random values, sorted by the library's verdict for the outside judge to confirm. A
// corpus shows few of the ways in which keywords combine.

#include <cstddef>
#include <ostream>
#include <random>
#include <string>
#include <vector>

#include <strictly/compile.hpp>
#include <strictly/typed/json.hpp>
#include <support/random_schema.hpp>

#include "judge_input.hpp"

namespace strictly::test {

// Returns how many of the schemas were refused as unsupported or too large. `more_valid(grammar)` adds texts.
template <class MoreValid>
int write_verdicts(std::ostream& out, unsigned seed, int schemas, const MoreValid& more_valid) {
  constexpr int values_per_schema = 12;
  std::mt19937 random{seed};
  const auto pick = [&](std::size_t count) { return random() % count; };
  int refused = 0;
  for (int i = 0; i != schemas; ++i) {
    const std::string schema = random_schema(pick);
    const compile_result compiled = try_compile(schema);
    if (!compiled && compiled.error().code() != schema_errc::unsatisfiable) {
      ++refused;
      continue;
    }
    std::vector<std::string> valid = compiled ? more_valid(*compiled) : std::vector<std::string>{};
    std::vector<std::string> invalid;
    for (int j = 0; j != values_per_schema; ++j) {
      const std::string value = random_value(pick);
      (compiled && parse(*compiled, value) ? valid : invalid).push_back(value);
    }
    const std::string negated = R"({"not":{"$ref":"#/$defs/it"})" + schema.substr(schema.find(','));
    write_case(out, schema, schema, valid);
    write_case(out, negated, negated, invalid);
  }
  return refused;
}

}  // namespace strictly::test
