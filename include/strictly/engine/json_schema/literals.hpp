#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include <strictly/engine/json_schema/keyword_values.hpp>
#include <strictly/engine/json_schema/value_sets.hpp>

// The sets that `enum` and `const` name.

namespace strictly::detail {

// Gathers values by type, each once, into as few sets as can hold them.
class literal_list {
 public:
  explicit literal_list(value_sets& sets) : sets_(sets) {}

  void add(node_kind kind, const set_part& value) {
    sets_.budget.spend(1 + value.name.size() / 64);
    const auto is_same = [&](std::uint32_t i) {
      return values_[i].first == kind && values_[i].second.name == value.name;
    };
    if (index_.find_or_add(hash_text(value.name), is_same) == values_.size()) values_.add({kind, value});
  }

  [[nodiscard]] std::uint32_t size() const { return values_.size(); }

  void add_sets_to(table<set_id>& out) {
    for (const node_kind kind :
         {node_kind::string_enum, node_kind::constants, node_kind::boolean, node_kind::null}) {
      table<set_part> of_kind;
      for (const auto& [its_kind, value] : values_) {
        if (its_kind == kind) of_kind.add(value);
      }
      if (!of_kind.empty()) out.add(sets_.add({.kind = kind}, of_kind.view()));
    }
  }

 private:
  value_sets& sets_;
  table<std::pair<node_kind, set_part>> values_;
  hash_index index_;
};

// A number is named by its plainest spelling. If the schema spells it otherwise, that spelling is allowed
// too.
inline set_part number_literal(value_sets& sets, value_id at) {
  const std::string_view written = sets.json.text(at);
  table<char> plain;
  append_decimal(plain, read_decimal(sets.json, at));
  const std::string_view name{plain.data(), plain.size()};
  if (name == written) return {.name = written};
  sets.budget.spend(4);
  sets.spellings.add(std::move(plain));
  return {.name = name, .target = at};
}

// The values from `first` up to `end`, which are siblings in the document.
inline set_id read_literals(value_sets& sets, value_id first, value_id end) {
  const schema_document& json = sets.json;
  literal_list scalars{sets};
  table<set_id> found;
  for (const value_id at : document::children_range{json, first, end}) {
    switch (json.kind(at)) {
      case json_kind::null: scalars.add(node_kind::null, {.name = "null"}); break;
      case json_kind::boolean: scalars.add(node_kind::boolean, {.name = json.text(at)}); break;
      case json_kind::number: scalars.add(node_kind::constants, number_literal(sets, at)); break;
      case json_kind::string: scalars.add(node_kind::string_enum, {.name = json.text(at)}); break;
      case json_kind::array:
      case json_kind::object: {
        table<set_part> parts;
        for (const value_id child : json.children(at)) {
          const set_id value = read_literals(sets, child, json.end_of(child));
          parts.add({.name = json.key(child), .target = value, .required = true, .placed = true});
        }
        const value_set tuple{.kind = node_kind::array, .min_count = parts.size(), .max_count = parts.size()};
        const bool is_array = json.kind(at) == json_kind::array;
        found.add(sets.add(is_array ? tuple : value_set{.kind = node_kind::object}, parts.view()));
      }
    }
  }
  scalars.add_sets_to(found);
  return sets.unite(found.view());
}

}  // namespace strictly::detail
