#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <strictly/engine/json_schema/schema_document.hpp>

namespace strictly::detail {

// The keywords of drafts 4 to 2020-12 that constrain a value, grouped by what they apply to.
// clang-format off
enum class schema_keyword : std::uint8_t {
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

inline constexpr std::string_view schema_keyword_names[] = {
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

// Each slot holds an index into `schema_keyword_names`, plus one.
inline constexpr std::array<std::uint8_t, 256> keyword_slots = [] {
  std::array<std::uint8_t, 256> slots{};
  std::uint8_t count = 0;
  for (const std::string_view name : schema_keyword_names) {
    std::uint8_t at = keyword_hash(name);
    while (slots[at] != 0) ++at;
    slots[at] = ++count;
  }
  return slots;
}();

constexpr schema_keyword find_keyword(std::string_view name) {
  if (name.size() < 2) return schema_keyword::unknown;
  for (std::uint8_t at = keyword_hash(name); keyword_slots[at] != 0; ++at) {
    const int index = keyword_slots[at] - 1;
    if (schema_keyword_names[index] != name) continue;
    return index < static_cast<int>(schema_keyword::annotation) ? static_cast<schema_keyword>(index)
                                                                : schema_keyword::annotation;
  }
  return schema_keyword::unknown;
}

// Where one schema object has each keyword's value.
class schema_keywords {
 public:
  schema_keywords(const schema_document& json, value_id schema) : place_(schema) {
    for (const value_id member : json.children(schema)) {
      const schema_keyword found = find_keyword(json.key(member));
      present_ |= bit(found);
      values_[static_cast<std::size_t>(found)] = member;
    }
  }

  [[nodiscard]] value_id place() const { return place_; }
  // `none` when the keyword is absent.
  value_id operator[](schema_keyword wanted) const {
    return has(wanted) ? values_[static_cast<std::size_t>(wanted)] : none;
  }
  [[nodiscard]] bool has(schema_keyword wanted) const { return (present_ & bit(wanted)) != 0; }
  [[nodiscard]] bool has_any(schema_keyword first, schema_keyword last) const {
    return (present_ & (2 * bit(last) - bit(first))) != 0;
  }

 private:
  static constexpr std::uint64_t bit(schema_keyword wanted) {
    return std::uint64_t{1} << static_cast<int>(wanted);
  }

  value_id place_;
  std::uint64_t present_ = 0;
  value_id values_[static_cast<std::size_t>(schema_keyword::unknown) + 1]{};
};

constexpr bool holds_schemas(std::string_view name) {
  using enum schema_keyword;
  const schema_keyword found = find_keyword(name);
  if (found == annotation) return has_free_keys(name);
  for (const schema_keyword holder : {items, prefix_items, additional_items, contains, properties,
                                      additional_properties, pattern_properties, property_names}) {
    if (found == holder) return true;
  }
  return found >= all_of && found <= unevaluated_properties;
}

// For each value of a document, whether it stands where a schema does. An `$id` elsewhere, as in an `enum`
// or as the name of a property, identifies nothing.
inline table<bool> find_subschemas(const schema_document& json) {
  table<bool> is_schema(json.count());
  is_schema[0] = true;
  for (value_id schema = 0; schema != json.count(); ++schema) {
    if (!is_schema[schema] || json.kind(schema) != json_kind::object) continue;
    for (const value_id member : json.children(schema)) {
      if (!holds_schemas(json.key(member))) continue;
      const bool holds_several = json.kind(member) == json_kind::array || has_free_keys(json.key(member));
      is_schema[member] = !holds_several;
      for (const value_id child : json.children(member)) is_schema[child] = holds_several;
    }
  }
  return is_schema;
}

}  // namespace strictly::detail
