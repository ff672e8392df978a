#pragma once

// Small schemas and values over a few shared names and numbers, so that keywords often interact. `pick(n)`
// returns a number below n; a `pick` that always returns 0 ends them at once.

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace strictly::test {

template <class Pick>
std::string_view pick_from(Pick& pick, std::initializer_list<std::string_view> options) {
  return options.begin()[pick(options.size())];
}

template <class Pick>
std::string random_value(Pick&& pick, int depth = 2) {
  const std::size_t kind = depth == 0 ? 0 : pick(4);
  if (kind == 0) {
    return std::string{pick_from(pick, {"null", "true", "false", "0", "1", "2", "3", "-4", "1.5", R"("")",
                                        R"("a")", R"("b")", R"("ab")", R"("bab")"})};
  }
  std::string items;
  std::vector<std::string_view> keys{R"("a":)", R"("b":)", R"("ab":)", R"("c":)"};
  while (!keys.empty()) {
    const auto key = keys.begin() + static_cast<std::ptrdiff_t>(pick(keys.size()));
    if (pick(5) >= 3)
      items +=
          std::string{items.empty() ? "" : ","}.append(kind == 1 ? "" : *key) + random_value(pick, depth - 1);
    keys.erase(key);
  }
  return kind == 1 ? '[' + items + ']' : '{' + items + '}';
}

// In these, S stands for a schema, M for that of a member or an element, V for a value and N for a count.
inline const std::vector<std::vector<std::string_view>> keyword_forms{
    {R"("type":"object")", R"("type":"array")", R"("type":"string")", R"("type":"integer")",
     R"("type":"number")", R"("type":["string","null"])", R"("type":["object","boolean"])"},
    {R"("enum":[V,V,V])", R"("const":V)", R"("enum":[1,2,3])"},
    {R"("minimum":N)", R"("exclusiveMaximum":N)", R"("multipleOf":2)", R"("maximum":1.5)",
     R"("minimum":1,"maximum":N,"multipleOf":1)", R"("minimum":0,"maximum":1.5,"multipleOf":0.5)"},
    {R"("pattern":"^a")", R"("pattern":"b$")", R"("minLength":N)", R"("maxLength":N)",
     R"("pattern":"^[ab]{1,2}$")", R"x("pattern":"^(?!ab)(?=.*b)")x", R"x("pattern":"(?<=a)b")x"},
    {R"("items":M)", R"("prefixItems":[M])", R"("prefixItems":[M,M],"items":M)"},
    {R"("minItems":N)", R"("maxItems":N)", R"("minItems":N,"maxItems":3)"},
    {R"("uniqueItems":true)"},
    {R"("contains":M)", R"("contains":M,"minContains":N)", R"("contains":M,"maxContains":N)"},
    {R"("properties":{"a":M})", R"("properties":{"b":M,"a":M})", R"("properties":{"ab":M})"},
    {R"("required":["a"])", R"("required":["b"])", R"("required":["ab","a"])"},
    {R"("additionalProperties":false)", R"("additionalProperties":M)", R"("propertyNames":S)"},
    {R"("patternProperties":{"^a":M})", R"("patternProperties":{"a":M,"b$":M})"},
    {R"("minProperties":N)", R"("maxProperties":N)"},
    {R"("allOf":[S,S])", R"("anyOf":[S,S])"},
    {R"("oneOf":[S,S])", R"("oneOf":[S,S,S])"},
    {R"("not":S)", R"("if":S,"then":S)", R"("if":S,"then":S,"else":S)"},
    {R"("dependentRequired":{"a":["b"]})", R"("dependentSchemas":{"b":S})", R"("unevaluatedProperties":M)",
     R"("unevaluatedItems":M)"},
};

template <class Pick>
std::string random_subschema(Pick& pick, int depth) {
  if (pick(12) == 11) return "false";
  std::string members;
  std::vector<bool> is_used(keyword_forms.size());
  for (std::size_t count = pick(4); count != 0; --count) {
    const std::size_t group = pick(depth == 0 ? 4 : keyword_forms.size());
    if (is_used[group]) continue;
    is_used[group] = true;
    if (!members.empty()) members += ',';
    bool is_quoted = false;
    for (const char c : keyword_forms[group][pick(keyword_forms[group].size())]) {
      is_quoted = is_quoted != (c == '"');
      switch (is_quoted ? '"' : c) {
        case 'N': members += std::to_string(pick(4)); break;
        case 'V': members += random_value(pick, 1); break;
        case 'S': members += random_subschema(pick, depth - 1); break;
        case 'M':
          members += pick(8) == 7 ? R"({"$ref":"#/$defs/it"})" : random_subschema(pick, depth - 1);
          break;
        default: members += c;
      }
    }
  }
  return '{' + members + '}';
}

// Arrays and objects whose parts must differ or be counted, and come from so few values that they run out.
template <class Pick>
std::string random_scarce_schema(Pick& pick, int depth) {
  const auto part = [&] { return random_scarce_schema(pick, depth - 1); };
  const auto maybe = [&](const char* keyword, const std::string& value) {
    return pick(3) == 1 ? std::string{",\""} + keyword + "\":" + value : "";
  };
  const auto count = [&] { return std::to_string(pick(4)); };
  std::string schema;
  switch (depth == 0 ? 0 : pick(7)) {
    case 0:
      return std::string{pick_from(
          pick,
          {R"({"type":"integer","minimum":1,"maximum":3})", R"({"type":"boolean"})", R"({"const":1})",
           R"({"type":"number","minimum":0,"maximum":1.5,"multipleOf":0.5})", R"({"enum":["a",2,null]})",
           R"({"type":"string","pattern":"^[ab]{0,2}$"})", R"({"type":"string","pattern":"^(a|\"|\n|雪)$"})",
           R"({"type":"string","maxLength":5})", R"({"type":"integer","minimum":0,"maximum":9999})",
           R"({"type":"string"})", R"({"type":"number"})", R"({"const":[]})", "true"})};
    case 1:
      return R"({")" + std::string{pick(2) == 0 ? "anyOf" : "oneOf"} + R"(":[)" + part() + ',' + part() +
             "]}";
    case 2:
    case 3:
      schema = R"({"type":"object","additionalProperties":)" + (pick(2) == 0 ? "false" : part());
      schema += maybe("properties", R"({"b":)" + part() + R"(,"a":)" + part() + '}');
      schema += maybe("required", R"(["a"])");
      schema += maybe("propertyNames", R"({"pattern":"^[abc]$"})");
      schema += maybe("minProperties", count());
      schema += maybe("maxProperties", count());
      return schema + maybe("not", R"({"additionalProperties":)" + part() + '}') + '}';
    default:
      schema = R"({"type":"array","uniqueItems":)" + std::string{pick(5) == 1 ? "false" : "true"} +
               R"(,"items":)" + part();
      schema += maybe("prefixItems", '[' + part() + ',' + part() + ']');
      schema += maybe("minItems", count());
      schema += maybe("maxItems", "3");
      if (pick(3) != 1) return schema + '}';
      schema += R"(,"contains":)" + part();
      schema += maybe("minContains", count());
      return schema + maybe("maxContains", count()) + '}';
  }
}

// Its root only refers to `$defs/it`.
template <class Pick>
std::string random_schema(Pick&& pick) {
  return R"({"$ref":"#/$defs/it","$defs":{"it":)" +
         (pick(4) == 3 ? random_scarce_schema(pick, 3) : random_subschema(pick, 3)) + "}}";
}

}  // namespace strictly::test
