#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <strictly/detail/number/number_rule.hpp>
#include <strictly/engine/json_schema/keywords.hpp>

// Numbers in a schema, read exactly from their text.

namespace strictly::detail {

inline decimal read_decimal(const schema_document& json, value_id at) {
  json.expect(at, json_kind::number);
  const std::optional<decimal> value = parse_decimal(json.text(at));
  if (!value) {
    json.refuse(schema_errc::too_large, at,
                "a number may have " + std::to_string(decimal::max_digits) +
                    " significant digits and an exponent within " + std::to_string(decimal::max_exponent));
  }
  return *value;
}

// A length or a count, or `absent`. A maximum too large to reach is none.
inline std::uint32_t read_count(const schema_document& json, value_id at, std::uint32_t absent) {
  if (at == none) return absent;
  const decimal value = read_decimal(json, at);
  if (value.negative || !value.is_integer()) {
    json.refuse(schema_errc::invalid, at, "expected a whole number that is not negative");
  }
  std::uint64_t count = 0;
  for (int i = 0; i != value.exponent && count < unbounded; ++i) {
    count = 10 * count + static_cast<std::uint64_t>(value.digit(i));
  }
  if (count < unbounded) return static_cast<std::uint32_t>(count);
  if (absent != unbounded) json.refuse(schema_errc::too_large, at, "no text can be that long");
  return unbounded;
}

inline bool read_flag(const schema_document& json, value_id at) {
  if (at != none) json.expect(at, json_kind::boolean);
  return json.is_true(at);
}

// In draft 4 the exclusive keyword is a flag on the other; later it is a bound of its own.
inline number_bound read_bound(const schema_document& json, value_id inclusive, value_id exclusive,
                               bound_side side) {
  number_bound bound;
  if (inclusive != none) {
    bound = {json.is_true(exclusive) ? bound_kind::exclusive : bound_kind::inclusive,
             read_decimal(json, inclusive)};
  }
  if (exclusive == none || json.kind(exclusive) == json_kind::boolean) return bound;
  return tighter(bound, {bound_kind::exclusive, read_decimal(json, exclusive)}, side);
}

inline number_rule read_number_rule(const schema_document& json, const schema_keywords& schema,
                                    bool integer) {
  using enum schema_keyword;
  number_rule rule{
      .integer = integer,
      .minimum = read_bound(json, schema[minimum], schema[exclusive_minimum], bound_side::minimum),
      .maximum = read_bound(json, schema[maximum], schema[exclusive_maximum], bound_side::maximum)};
  if (const value_id at = schema[multiple_of]; at != none) {
    rule.multiple_of = read_decimal(json, at);
    if (!is_valid_step(rule.multiple_of)) {
      json.refuse(schema_errc::invalid, at,
                  "expected a number above zero with at most " + std::to_string(max_step_digits) +
                      " significant digits");
    }
  }
  return rule;
}

}  // namespace strictly::detail
