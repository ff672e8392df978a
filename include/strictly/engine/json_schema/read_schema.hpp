#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/engine/json_schema/schema_reader.hpp>
#include <strictly/engine/json_schema/schema_shape.hpp>

namespace strictly {

// A keyword that the specification does not define, or a `format` that it does not.
struct ignored_keyword {
  std::string pointer;  // such as "/properties/id/format"
  std::string keyword;

  friend bool operator==(const ignored_keyword&, const ignored_keyword&) = default;
};

namespace detail {

inline bool is_ignored(const document& json, value_id member) {
  switch (find_keyword(json.key(member))) {
    case schema_keyword::unknown: return true;
    case schema_keyword::format: return support_of_format(json.text(member)) == format_support::unknown;
    // As in OpenAPI 3.0.3, it only adds to a `type` beside it.
    case schema_keyword::nullable: return json.find(json.parent(member), "type") == none;
    default: return false;
  }
}

inline std::vector<ignored_keyword> list_ignored(schema_reader& reader) {
  table<value_id>& schemas = reader.partly_read;
  table<bool> is_listed(reader.json.values.size());
  for (const value_id schema : schemas) is_listed[schema] = true;
  std::vector<ignored_keyword> ignored;
  for (value_id at = 1; at != is_listed.size(); ++at) {
    if (!is_listed[reader.json.parent(at)] || !is_ignored(reader.json, at)) continue;
    ignored.push_back({reader.json.pointer(at), std::string{reader.json.key(at)}});
    reader.budget.spend(2 + ignored.back().pointer.size() / 16);
  }
  return ignored;
}

// Throws `schema_error`. `ignored` may be null.
inline std::shared_ptr<schema_shape> read_schema(document json, std::vector<ignored_keyword>* ignored) {
  auto made = std::make_shared<schema_shape>();
  schema_reader reader{json};
  shape_maker{reader, *made}.make(reader.root());
  if (ignored != nullptr) *ignored = list_ignored(reader);
  made->source = json.source;
  made->bytes = std::move(json.bytes);
  return made;
}

}  // namespace detail
}  // namespace strictly
