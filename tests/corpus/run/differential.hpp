#pragma once

// Random schemas and random values, sorted by the library's verdict for the outside judge to confirm. A
// corpus shows few of the ways in which keywords combine.

#include <cstddef>
#include <map>
#include <ostream>
#include <random>
#include <string>
#include <vector>

#include <strictly/compile.hpp>
#include <strictly/detail/json/document.hpp>
#include <strictly/typed/json.hpp>
#include <support/random_schema.hpp>

#include "judge_input.hpp"

namespace strictly::test {

// Random values seldom come near a narrow schema, so this repeats, drops, moves or replaces one part of a
// valid text.
template <class Pick>
std::string with_a_change(const std::string& text, Pick& pick) {
  detail::document json;
  json.read(text).value();
  const auto changed = static_cast<detail::value_id>(pick(json.count()));
  const auto write = [&](this const auto& self, detail::value_id at) -> std::string {
    const bool is_object = json.kind(at) == detail::json_kind::object;
    if (!is_object && json.kind(at) != detail::json_kind::array)
      return at == changed ? random_value(pick, 0) : std::string{json.raw(at)};
    std::vector<std::string> parts;
    for (const detail::value_id part : json.children(at)) {
      if (is_object) detail::append_quoted(parts.emplace_back(), json.key(part));
      (is_object ? parts.back() += ':' : parts.emplace_back()) += self(part);
    }
    if (at == changed && !parts.empty()) {
      std::swap(parts[pick(parts.size())], parts.back());
      if (pick(3) == 0) parts.pop_back();
      if (!is_object && !parts.empty() && pick(2) == 0) parts.push_back(parts[pick(parts.size())]);
    }
    std::string joined;
    for (const std::string& part : parts) joined += (joined.empty() ? "" : ",") + part;
    return is_object ? '{' + joined + '}' : '[' + joined + ']';
  };
  return write(0);
}

// Returns how many of the schemas were refused as unsupported or too large, by cause. `more_valid(grammar)`
// adds texts, and `check(grammar, text, is_valid)` hears each verdict.
template <class MoreValid, class Check>
std::map<std::string, int> write_verdicts(std::ostream& out, unsigned seed, int schemas,
                                          const MoreValid& more_valid, const Check& check) {
  constexpr std::size_t values_per_schema = 12;
  std::mt19937 random{seed};
  const auto pick = [&](std::size_t count) { return random() % count; };
  std::map<std::string, int> refused;
  for (int i = 0; i != schemas; ++i) {
    const std::string schema = random_schema(pick);
    const compile_result compiled = try_compile(schema);
    if (!compiled && compiled.error().code() != schema_errc::unsatisfiable) {
      ++refused[compiled.error().cause()];
      continue;
    }
    std::vector<std::string> valid = compiled ? more_valid(*compiled) : std::vector<std::string>{};
    std::vector<std::string> invalid;
    for (const std::string& text : valid) check(*compiled, text, true);
    for (std::size_t j = 0, walks = valid.size(); j != values_per_schema + 2 * walks; ++j) {
      const std::string value = j < 2 * walks ? with_a_change(valid[j / 2], pick) : random_value(pick);
      const bool is_valid = compiled && parse(*compiled, value);
      if (compiled) check(*compiled, value, is_valid);
      (is_valid ? valid : invalid).push_back(value);
    }
    const std::string negated = R"({"not":{"$ref":"#/$defs/it"})" + schema.substr(schema.find(','));
    write_case(out, schema, schema, valid);
    write_case(out, negated, negated, invalid);
  }
  return refused;
}

}  // namespace strictly::test
