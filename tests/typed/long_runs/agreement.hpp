#pragma once

// Values on and beside the edge of a rule. The mask and `parse` must give each the same verdict, and the
// outside judge must confirm it.

#include <cstddef>
#include <iostream>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <strictly/compile.hpp>
#include <strictly/typed/json.hpp>

#include <corpus/run/judge_input.hpp>
#include <support/walk.hpp>

namespace strictly::test {

struct rule_case {
  std::string_view schema;
  std::string_view valid;     // edits start from here
  std::string_view alphabet;  // only spellings that the mask writes can be made of these
  bool judge_is_lax = false;  // it takes strings that the format's specification does not
};

inline constexpr rule_case rule_cases[] = {
    {R"({"type":"number","minimum":-2.5,"exclusiveMaximum":0.75})", "-2.49", "-.0123456789"},
    {R"({"type":"number","exclusiveMinimum":0.001,"maximum":1000,"multipleOf":0.07})", "0.77", ".01479"},
    {R"({"type":"integer","minimum":-120,"maximum":-3,"multipleOf":3})", "-12", "-0123456789"},
    {R"({"type":"integer","minimum":9007199254740993,"maximum":9007199254749993})", "9007199254740993",
     "0123459"},
    {R"({"type":"string","pattern":"^[A-Z]{2}-\\d{3,5}$"})", "AB-1234", "AZaz09- "},
    {R"({"type":"string","pattern":"[0-9]{2}|^x\\b","minLength":3,"maxLength":5})", "a12b", "x0a -"},
    {R"({"type":"string","pattern":"^(\\w+\\.)*[^a-c]$"})", "ab.c_.d", "abd._ /"},
    {R"({"type":"string","format":"date"})", "2028-02-29", "0123489-"},
    {R"({"type":"string","format":"date-time"})", "2031-04-30T23:58:09.5+01:00", "01234589-:.TZ+"},
    {R"({"type":"string","format":"time"})", "23:58:09Z", "01234589:.Z+"},
    {R"({"type":"string","format":"ipv4"})", "192.0.25.1", "0125679."},
    {R"({"type":"string","format":"ipv6"})", "1:db8::ff:1.2.3.4", "01af:.g"},
    {R"({"type":"string","format":"uuid"})", "123e4567-e89b-12d3-a456-426614174000", "09afF-g", true},
    {R"({"type":"string","format":"duration"})", "P1Y2M3DT4H5M6S", "01PYMWDTHS", true},
    {R"({"type":"string","format":"hostname"})", "a-b.example.com", "a0-._", true},
    {R"({"type":"string","format":"email","maxLength":16})", "a.b@example.com", "a0.@-+ ", true}};

inline std::string edited(std::string text, std::string_view alphabet, std::mt19937& random) {
  for (auto edits = random() % 3 + 1; edits != 0; --edits) {
    const std::size_t place = random() % (text.size() + 1);
    const std::size_t removed = random() % 3 == 0 ? 0 : 1;
    const std::size_t added = random() % 4 == 0 ? 0 : 1;
    text.replace(place, removed, added, alphabet[random() % alphabet.size()]);
  }
  return text;
}

inline bool mask_and_parse_agree(std::ostream& judge) {
  std::mt19937 random{1};
  std::size_t counts[2]{};
  std::size_t faults = 0;
  for (const rule_case& rule : rule_cases) {
    const grammar schema = compile(rule.schema);
    const bool is_string = rule.schema.find("string") != std::string_view::npos;
    std::vector<std::string> texts[2];
    for (int i = 0; i != 1500; ++i) {
      std::string text = edited(std::string{rule.valid}, rule.alphabet, random);
      if (text.starts_with("0000")) continue;  // the mask never writes that year
      if (is_string) text = '"' + text + '"';
      const auto result = parse(schema, text);
      if (passes(matcher{schema, byte_vocabulary()}, text) != result.has_value()) {
        std::cerr << rule.schema << ": mask and parse differ on " << text << '\n';
        ++faults;
      }
      const auto* failure = std::get_if<error>(&result);
      const bool is_json = failure == nullptr || failure->code == parse_errc::bad_number ||
                           failure->code == parse_errc::bad_string;
      if (is_json) texts[result ? 1 : 0].push_back(text);
    }
    faults += texts[0].empty() || texts[1].empty() ? 1U : 0U;
    counts[0] += texts[0].size();
    counts[1] += texts[1].size();
    write_case(judge, rule.schema, rule.schema, texts[1]);
    const std::string negated = std::string{"{\"not\":"}.append(rule.schema).append("}");
    if (!rule.judge_is_lax) write_case(judge, negated, negated, texts[0]);
  }
  std::cerr << counts[1] << " valid and " << counts[0] << " invalid values, " << faults << " faults\n";
  return faults == 0;
}

}  // namespace strictly::test
