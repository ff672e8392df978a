#pragma once

// The plain way to a mask, and varied inputs on which to compare the fast way with it.

#include <cstddef>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <strictly/compile.hpp>
#include <strictly/grammar.hpp>

#include "support/walk.hpp"

namespace strictly::test {

// Tries each token byte by byte, with no trie and no cache. Describes the first that the mask gets wrong.
inline std::optional<std::string> oracle_objection(const matcher& decoding) {
  const std::span<const std::uint32_t> mask = decoding.mask();
  for (token_id token = 0; static_cast<std::size_t>(token) != mask.size() * 32; ++token) {
    if (in_mask(mask, token) == decoding.allows(token)) continue;
    return "the mask " + std::string{in_mask(mask, token) ? "allows " : "lacks "} + std::to_string(token) +
           " <" + std::string{decoding.get_vocabulary().bytes(token)} + "> after <" +
           std::string{decoding.raw_text()} + ">";
  }
  return std::nullopt;
}

inline std::optional<std::string> oracle_objection_on_walk(matcher decoding, std::mt19937& random,
                                                           int steps) {
  for (; steps != 0 && !decoding.is_finished(); --steps) {
    if (auto objection = oracle_objection(decoding)) return objection;
    if (!decoding.accept(biased_token(decoding, random)))
      return "dead end after <" + std::string{decoding.raw_text()} + ">";
  }
  return std::nullopt;
}

inline std::string object_of(std::string_view value) {
  return R"({"type":"object","additionalProperties":false,"required":["a","b"],"properties":{"a":)" +
         std::string{value} + R"(,"b":{"type":"boolean"}}})";
}

inline std::string tagged_objects(int count) {
  std::string text = R"({"anyOf":[)";
  for (int i = 0; i != count; ++i) {
    text += i == 0 ? "" : ",";
    text +=
        R"({"type":"object","additionalProperties":false,"required":["name","args"],"properties":{"name":{"const":"t)" +
        std::to_string(i * 7) + R"("},"args":)" +
        (i % 2 == 0 ? R"({"type":"integer"})" : R"({"type":"array","minItems":1,"items":{"type":"array"}})") +
        "}}";
  }
  return text + "]}";
}

inline std::vector<std::string> varied_schemas() {
  std::vector<std::string> schemas{
      "true",
      R"({"enum":[3,30,300,-1.5,"on","once","online",null,true,"größe","5\" nail"]})",
      R"({"type":"number"})",
      R"({"type":"array","uniqueItems":true,"minItems":2,"items":{"enum":["a","ab","b",1,12,null]}})",
      R"({"type":"array","prefixItems":[{"type":"integer"},{"const":"x"}],"items":{"type":"null"},"minItems":1,"maxItems":4})",
      R"({"type":"object","minProperties":2,"maxProperties":3,"additionalProperties":false,"required":["b"],
          "properties":{"a":{"type":"integer"},"ab":{"type":"string"},"b":{"type":"null"},"c":{"type":"array"},"cd":{}}})",
      R"({"type":"object","properties":{"a":{"type":"integer"},"name":{}},"patternProperties":{"^x":{"type":"null"}}})",
      R"({"anyOf":[{"type":"array","items":{"$ref":"#"},"maxItems":2},{"type":"array","items":{"type":"integer"},"minItems":3},
          {"type":"integer","maximum":20},{"type":"number","minimum":10.5}]})",
      R"({"type":"object","additionalProperties":false,"required":["kids"],"properties":{"kids":{"type":"array","items":{"$ref":"#"}}}})",
      R"({"type":"array","uniqueItems":true,"minItems":2})",
      R"({"type":"array","uniqueItems":true,"items":{"type":"string"},"contains":{"const":"ab"}})",
      R"({"type":"array","uniqueItems":true,"minItems":3,"items":{"type":"integer","minimum":1,"maximum":12}})",
      R"({"type":"object","minProperties":3,"propertyNames":{"pattern":"^[a-d]{1,2}$"},"not":{"additionalProperties":{"type":"string"}}})",
      tagged_objects(20)};
  for (const std::string_view value :
       {R"({"type":"string"})", R"({"type":"string","minLength":3,"maxLength":9})",
        R"({"type":"string","minLength":20})", R"({"type":"string","pattern":"^[a-zA-Z0-9_-]{1,12}$"})",
        R"({"type":"string","pattern":"^[A-Z][a-z]+( [A-Z][a-z]+)*$","maxLength":25})",
        R"({"type":"string","pattern":"^.+\\.json$"})",
        R"({"type":"string","pattern":"^\\S+\\s[^/]*$","minLength":6})",
        R"({"type":"string","pattern":"^[\\p{L}\"]{2,}[😀-😏]?$"})",
        R"({"type":"string","pattern":"^(ab|雪|\\n)+[0-9]{2}$"})",
        R"({"type":"string","pattern":"^.[a-z]*$"})", R"({"type":"string","pattern":"[0-9]{2}"})",
        R"({"type":"string","pattern":"^[0-9a-f]{11,24}$"})", R"({"type":"string","format":"date-time"})",
        R"({"type":"string","format":"email"})", R"({"type":"string","format":"hostname"})",
        R"({"type":"string","format":"uuid"})", R"({"type":"integer","minimum":-12,"maximum":40000})",
        R"({"type":"number","minimum":-2.5,"exclusiveMaximum":0.75})",
        R"({"type":"number","multipleOf":0.25,"minimum":100})"}) {
    schemas.push_back(object_of(value));
  }
  return schemas;
}

inline std::vector<grammar> varied_grammars() {
  std::vector<grammar> grammars{text_matching("[A-Z]\\w*(\n[^\"]{2,6})?"),
                                text_one_of({"yes", "yes, \"sir\"", "no", "雪"})};
  for (const std::string& schema : varied_schemas()) grammars.push_back(compile(schema));
  return grammars;
}

// Any mix of the options that change a mask. With wind-down, the budget is a little above the least.
inline matcher varied_matcher(const grammar& rules, const vocabulary& tokens, std::mt19937& random,
                              bool must_wind_down = false) {
  const auto one_in = [&](unsigned n) { return random() % n == 0; };
  decode_options options{.allow_refusal = one_in(2), .allow_nul = one_in(2)};
  if (one_in(3)) options.whitespace = one_in(2) ? whitespace_style::compact : whitespace_style::spaced;
  if (one_in(3)) options.max_whitespace = random() % 4;
  if (one_in(3)) options.max_depth = 3;
  if (one_in(3)) options.keys = key_order::any;
  if (one_in(4)) {
    options.reasoning = {
        .start = one_in(2) ? reasoning_start::opened_by_prompt : reasoning_start::opened_by_model,
        .max_tokens = 1 + random() % 5};
  }
  if (one_in(4)) {
    static const grammar calls = compile(tagged_objects(3));
    const auto otherwise = static_cast<without_calls>(random() % 3);
    options.calls = one_in(2) ? call_options{calls, "<call>", "</call>", "", false, otherwise}
                              : call_options{calls, "<|tag|>", "", ";", true, otherwise, 2};
  }
  options.wind_down = must_wind_down || one_in(3);
  if (!options.wind_down) return {rules, tokens, options};
  options.max_tokens = 1;
  while (matcher{rules, tokens, options}.is_finished()) options.max_tokens += 3;
  options.max_tokens += random() % 12;
  return {rules, tokens, options};
}

}  // namespace strictly::test
