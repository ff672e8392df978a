#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <strictly/json_schema/document.hpp>

namespace strictly::detail {

// The keywords of drafts 4 to 2020-12 that constrain a value, grouped by what they apply to.
// clang-format off
enum class keyword : std::uint8_t {
  minimum, maximum, exclusive_minimum, exclusive_maximum, multiple_of,
  pattern, format, min_length, max_length,
  items, prefix_items, additional_items, min_items, max_items, unique_items,
  contains, min_contains, max_contains,
  properties, required, additional_properties, pattern_properties, property_names,
  min_properties, max_properties,
  ref, dynamic_ref, recursive_ref, all_of, any_of, one_of, negation, condition, then, otherwise,
  dependencies, dependent_required, dependent_schemas, unevaluated_items, unevaluated_properties,
  type, nullable, enumeration, constant,
  description,
  annotation,  // any other that the specification defines
  unknown,
};

inline constexpr std::string_view keyword_names[] = {
  "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
  "pattern", "format", "minLength", "maxLength",
  "items", "prefixItems", "additionalItems", "minItems", "maxItems", "uniqueItems",
  "contains", "minContains", "maxContains",
  "properties", "required", "additionalProperties", "patternProperties", "propertyNames",
  "minProperties", "maxProperties",
  "$ref", "$dynamicRef", "$recursiveRef", "allOf", "anyOf", "oneOf", "not", "if", "then", "else",
  "dependencies", "dependentRequired", "dependentSchemas", "unevaluatedItems", "unevaluatedProperties",
  "type", "nullable", "enum", "const",
  "description",
  "title", "default", "examples", "deprecated", "readOnly", "writeOnly", "$comment", "$schema", "$vocabulary",
  "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$defs", "definitions",
  "contentEncoding", "contentMediaType", "contentSchema",
};
// clang-format on

constexpr std::uint8_t keyword_hash(std::string_view name) {
  return static_cast<std::uint8_t>(name.size() * 29 + static_cast<std::size_t>(name[0] * 7 + name[1]));
}

// Each slot holds an index into `keyword_names`, plus one.
inline constexpr std::array<std::uint8_t, 256> keyword_slots = [] {
  std::array<std::uint8_t, 256> slots{};
  std::uint8_t count = 0;
  for (const std::string_view name : keyword_names) {
    std::uint8_t at = keyword_hash(name);
    while (slots[at] != 0) ++at;
    slots[at] = ++count;
  }
  return slots;
}();

constexpr keyword find_keyword(std::string_view name) {
  if (name.size() < 2) return keyword::unknown;
  for (std::uint8_t at = keyword_hash(name); keyword_slots[at] != 0; ++at) {
    const int index = keyword_slots[at] - 1;
    if (keyword_names[index] != name) continue;
    return index < static_cast<int>(keyword::annotation) ? static_cast<keyword>(index) : keyword::annotation;
  }
  return keyword::unknown;
}

// Where one schema object has each keyword's value.
class keywords {
 public:
  keywords(const document& json, value_id schema) {
    for (const value_id member : json.children(schema)) {
      const keyword found = find_keyword(json.key(member));
      present_ |= bit(found);
      values_[static_cast<std::size_t>(found)] = member;
    }
  }

  // `none` when the keyword is absent.
  value_id operator[](keyword wanted) const {
    return has(wanted) ? values_[static_cast<std::size_t>(wanted)] : none;
  }
  [[nodiscard]] bool has(keyword wanted) const { return (present_ & bit(wanted)) != 0; }
  [[nodiscard]] bool has_any(keyword first, keyword last) const {
    return (present_ & (2 * bit(last) - bit(first))) != 0;
  }

 private:
  static constexpr std::uint64_t bit(keyword wanted) { return std::uint64_t{1} << static_cast<int>(wanted); }

  std::uint64_t present_ = 0;
  value_id values_[static_cast<std::size_t>(keyword::unknown) + 1]{};
};

}  // namespace strictly::detail
