#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <strictly/engine/json_schema/schema_reader.hpp>
#include <strictly/engine/json_schema/shape_maker.hpp>

namespace strictly::detail {

inline bool is_ignored(const schema_reader& reader, value_id member) {
  const schema_document& json = reader.json;
  const schema_keyword keyword = find_keyword(json.key(member));
  if (keyword < schema_keyword::description && keyword != schema_keyword::ref &&
      reader.ignores_siblings_of_ref() && json.find(json.parent(member), "$ref") != none) {
    return true;
  }
  switch (keyword) {
    case schema_keyword::unknown: return true;
    case schema_keyword::format: return support_of_format(json.text(member)) == format_support::unknown;
    // As in OpenAPI 3.0.3, it only adds to a `type` beside it.
    case schema_keyword::nullable: return json.find(json.parent(member), "type") == none;
    default: return false;
  }
}

inline std::vector<ignored_keyword> list_ignored(schema_reader& reader) {
  table<bool> is_listed(reader.json.count());
  for (const value_id schema : reader.partly_read) is_listed[schema] = true;
  std::vector<ignored_keyword> ignored;
  for (value_id at = 1; at != is_listed.size(); ++at) {
    if (!is_listed[reader.json.parent(at)] || !is_ignored(reader, at)) continue;
    ignored.push_back({reader.json.pointer(at), std::string{reader.json.key(at)}});
    reader.budget.spend(2 + ignored.back().pointer.size() / 16);
  }
  return ignored;
}

// The shape of a JSON Schema, and what keeps alive the texts and automata that it points to.
struct schema_shape {
  shape_storage storage;
  std::shared_ptr<const void> owner;
  table<value_id> origins;  // of each node, in the schema
};

// Empty if a demanded tag might matter to a complement, which would then admit too much.
inline std::optional<schema_shape> read_schema(std::string_view text, std::vector<ignored_keyword>* ignored,
                                               tag_demand demand) {
  schema_document json{text};
  schema_reader reader{json};
  reader.demand = demand;
  table<value_id> origins;
  shape_storage storage = shape_maker{reader}.make(reader.root(), origins);
  if (reader.has_demanded_tag && reader.subtracts_containers) return std::nullopt;
  if (ignored != nullptr) *ignored = list_ignored(reader);
  auto pointed_to = std::tuple{json.release_source(), json.release_decoded(), std::move(reader.spellings),
                               std::move(reader.languages)};
  return schema_shape{std::move(storage), std::make_shared<decltype(pointed_to)>(std::move(pointed_to)),
                      std::move(origins)};
}

// Throws `schema_error`. If `ignored` is set, it receives the keywords that constrain nothing.
inline schema_shape read_schema(std::string_view text, std::vector<ignored_keyword>* ignored) {
  for (const tag_demand demand : {tag_demand::of_large_unions, tag_demand::of_all_unions}) {
    if (!text.contains(R"("discriminator")")) break;
    try {
      if (std::optional<schema_shape> read = read_schema(text, ignored, demand)) return std::move(*read);
    } catch (const schema_error& refused) {
      if (refused.code() != schema_errc::unsupported && refused.code() != schema_errc::too_large) throw;
    }
  }
  return *read_schema(text, ignored, tag_demand::of_none);
}

}  // namespace strictly::detail
