#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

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

inline schema_keyword find_keyword(std::string_view name) {
  // The length and the first two letters tell nearly all keywords apart, and cost less than a full hash.
  const auto hash = [](std::string_view text) {
    return text.size() << 16 ^ load<std::uint16_t>(text.data());
  };
  static const hash_index known = [&] {
    hash_index index;
    for (const std::string_view keyword : schema_keyword_names) index.add(hash(keyword), index.size());
    return index;
  }();
  if (name.size() < 2) return schema_keyword::unknown;
  const std::uint32_t found =
      known.find(hash(name), [&](std::uint32_t i) { return schema_keyword_names[i] == name; });
  if (found == none) return schema_keyword::unknown;
  return found < std::to_underlying(schema_keyword::annotation) ? static_cast<schema_keyword>(found)
                                                                : schema_keyword::annotation;
}

// Where one schema object has each keyword's value.
class schema_keywords {
 public:
  schema_keywords(const schema_document& json, value_id schema) : place_(schema) {
    for (const value_id member : json.children(schema)) {
      const schema_keyword found = find_keyword(json.key(member));
      present_ |= bit(found);
      values_[std::to_underlying(found)] = member;
    }
  }

  void keep_only(schema_keyword kept) { present_ &= bit(kept); }

  [[nodiscard]] value_id place() const { return place_; }
  // `none` when the keyword is absent.
  value_id operator[](schema_keyword wanted) const {
    return has(wanted) ? values_[std::to_underlying(wanted)] : none;
  }
  [[nodiscard]] bool has(schema_keyword wanted) const { return (present_ & bit(wanted)) != 0; }
  // Whether it has any keyword from `first` to `last`, in the order of `schema_keyword`.
  [[nodiscard]] bool has_any(schema_keyword first, schema_keyword last) const {
    return (present_ & (2 * bit(last) - bit(first))) != 0;
  }

 private:
  static constexpr std::uint64_t bit(schema_keyword wanted) {
    return std::uint64_t{1} << std::to_underlying(wanted);
  }

  value_id place_;
  std::uint64_t present_ = 0;
  value_id values_[std::to_underlying(schema_keyword::unknown) + 1]{};
};

// Whether this keyword's value is a schema, or a list or a map of schemas.
inline bool holds_schemas(std::string_view name) {
  using enum schema_keyword;
  const schema_keyword found = find_keyword(name);
  return has_free_keys(name) ? found != unknown
                             : (found >= items && found <= additional_items) || found == contains ||
                                   (found >= additional_properties && found <= property_names) ||
                                   (found >= all_of && found <= unevaluated_properties);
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
