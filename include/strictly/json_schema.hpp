#pragma once

// Checks and rewrites a JSON Schema for a provider's strict mode.

#include <string>
#include <string_view>
#include <vector>

#include <strictly/detail/core/build_mode.hpp>
#include <strictly/dialect.hpp>
#include <strictly/schema_error.hpp>
#include <strictly/schema_limits.hpp>

namespace strictly {

// What `to_strict` makes of a schema.
struct strict_schema {
  std::string text;
  bool is_wrapped = false;  // the root was no object, and is now the member "value" of one
  // JSON Pointers to what the original demands and `text` does not.
  std::vector<std::string> loosened;
  // JSON Pointers to the schemas that admit values which `text` does not, since strict mode has no way to say
  // so.
  std::vector<std::string> narrowed;
};

// Rewrites a JSON Schema into a provider's strict subset. Objects are closed, an optional member becomes a
// required one that admits null, `allOf` is merged, and a constraint that the dialect lacks moves into the
// description. Throws `schema_error` for a schema that is malformed, admits no value or is past a limit.
// `schema_limits` bounds its time and memory.
[[nodiscard]] STRICTLY_DECL strict_schema to_strict(std::string_view json_schema,
                                                    dialect target = dialect::openai);

// Returns every reason for which a provider would refuse this schema in strict mode, or none if it would take
// it. Text that is not JSON or is past `schema_limits` gives one reason, and no exception.
[[nodiscard]] STRICTLY_DECL std::vector<schema_error> provider_problems(std::string_view json_schema,
                                                                        dialect target = dialect::openai);

}  // namespace strictly

#ifndef STRICTLY_SEPARATE_COMPILATION
#include <strictly/engine/json_schema/provider_check.ipp>
#include <strictly/engine/json_schema/to_strict.ipp>
#endif
