#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/detail/regex/format.hpp>
#include <strictly/engine/json_schema/keyword_values.hpp>
#include <strictly/engine/json_schema/literals.hpp>
#include <strictly/engine/json_schema/set_algebra.hpp>

namespace strictly::detail {

// Reads what one schema object says of a value by itself: its type, its literals, and the keywords of each
// type. Members and elements are left pending.
class assertion_reader {
 public:
  explicit assertion_reader(value_sets& sets) : sets_(sets), json_(sets.json), sets_of_(json_.count()) {}

  // The values valid against a schema, pending unless that is all or none.
  set_id subschema(value_id schema) {
    if (json_.kind(schema) == json_kind::boolean) return json_.is_true(schema) ? all::values : nothing;
    if (json_.kind(schema) != json_kind::object) {
      json_.refuse(schema_errc::invalid, schema, "expected a schema: an object, true or false");
    }
    if (json_.size(schema) == 0) return all::values;
    if (sets_of_[schema] == nothing) {
      sets_of_[schema] = sets_.add({.state = set_state::schema});
      sets_.sets.back().origin = schema;
    }
    return sets_of_[schema];
  }

  set_id read(const schema_keywords& schema) {
    const value_sets::scope origin{sets_, schema.place()};
    if (const value_id at = schema[schema_keyword::required]; json_.is_true(at)) {
      json_.refuse(schema_errc::invalid, at, "expected an array; list this member in its object's required");
    }
    set_id values = read_types(schema);
    if (const value_id at = schema[schema_keyword::enumeration]; at != none) {
      json_.expect(at, json_kind::array);
      values = intersect(sets_, read_literals(sets_, at + 1, json_.end_of(at)), values);
    }
    if (const value_id at = schema[schema_keyword::constant]; at != none) {
      values = intersect(sets_, read_literals(sets_, at, json_.end_of(at)), values);
    }
    return values;
  }

  // Any object with the members that this array of strings names.
  set_id objects_requiring(value_id names, key_place place = key_place::in_order) {
    table<set_part> members;
    hash_index seen;
    for (const value_id at : json_.children(names)) {
      json_.expect(at, json_kind::string);
      const std::string_view name = json_.text(at);
      const auto is_same = [&](std::uint32_t i) { return members[i].name == name; };
      if (seen.find_or_add(hash_text(name), is_same) != members.size()) continue;
      members.add({.name = name, .target = all::values, .required = true, .place = place});
    }
    return objects_with(sets_, members.view());
  }

 private:
  set_id read_types(const schema_keywords& schema) {
    const value_id at = schema[schema_keyword::type];
    const bool adds_null = json_.is_true(schema[schema_keyword::nullable]);
    if (json_.is(at, json_kind::string)) {
      const set_id values = read_type(schema, json_.text(at), at);
      return adds_null ? sets_.either(values, all::nulls) : values;
    }
    if (at == none && !schema.has_any(schema_keyword::minimum, schema_keyword::max_properties))
      return all::values;
    table<set_id> values;
    if (at == none) {
      for (const std::string_view name : {"object", "array", "string", "number", "boolean", "null"}) {
        values.add(read_type(schema, name, at));
      }
      return sets_.unite(values.view());
    }
    if (json_.kind(at) != json_kind::array) {
      json_.refuse(schema_errc::invalid, at, "expected the name of a type in quotes, or an array of names");
    }
    for (const value_id name : json_.children(at)) {
      json_.expect(name, json_kind::string);
      values.add(read_type(schema, json_.text(name), at));
    }
    if (adds_null) values.add(all::nulls);
    return sets_.unite(values.view());
  }

  set_id read_type(const schema_keywords& schema, std::string_view name, value_id at) {
    if (name == "string") return read_strings(schema);
    if (name == "null") return all::nulls;
    if (name == "object") return read_objects(schema);
    if (name == "number") return read_numbers(schema, false);
    if (name == "integer") return read_numbers(schema, true);
    if (name == "array") return read_arrays(schema);
    if (name == "boolean") return all::booleans;
    json_.refuse(schema_errc::invalid, at, '"' + std::string{name} + "\" is not a JSON Schema type");
  }

  set_id read_numbers(const schema_keywords& schema, bool integer) {
    if (schema.has_any(schema_keyword::minimum, schema_keyword::multiple_of)) {
      return add_numbers(sets_, read_number_rule(json_, schema, integer));
    }
    if (integer && integers_ == nothing) integers_ = add_numbers(sets_, {.integer = true});
    return integer ? integers_ : all::numbers;
  }

  [[nodiscard]] std::string_view read_text(value_id at) const {
    if (at == none) return {};
    json_.expect(at, json_kind::string);
    return json_.text(at);
  }

  set_id read_strings(const schema_keywords& schema) {
    using enum schema_keyword;
    if (!schema.has_any(pattern, max_length)) return all::strings;
    string_rule rule{read_text(schema[pattern]), read_text(schema[format]),
                     read_count(json_, schema[min_length], 0),
                     read_count(json_, schema[max_length], unbounded)};
    if (support_of_format(rule.format) == format_support::unknown) rule.format = {};
    if (rule.pattern.empty() && rule.format.empty() && rule.min_length == 0 && rule.max_length == unbounded) {
      return all::strings;
    }
    const schema_keyword blamed = schema.has(pattern)      ? pattern
                                  : schema.has(min_length) ? min_length
                                  : schema.has(max_length) ? max_length
                                                           : format;
    const value_sets::scope inner{sets_, schema[blamed]};
    return stated_strings(sets_, rule);
  }

  set_id read_arrays(const schema_keywords& schema) {
    using enum schema_keyword;
    if (!schema.has_any(items, unique_items)) return all::arrays;
    // Up to draft 2019-09, an array of `items` is the prefix and `additionalItems` the rest.
    const bool has_old_prefix = json_.is(schema[items], json_kind::array) && !schema.has(prefix_items);
    const value_id prefix = schema[has_old_prefix ? items : prefix_items];
    const value_id rest = schema[has_old_prefix ? additional_items : items];
    set_draft array{node_kind::array};
    if (prefix != none) {
      json_.expect(prefix, json_kind::array);
      for (const value_id at : json_.children(prefix))
        array.parts.add({.target = subschema(at), .evaluated = true});
    }
    if (rest != none) array.set.target = subschema(rest);
    array.set.rest_evaluated = rest != none;
    array.set.min_count = read_count(json_, schema[min_items], 0);
    array.set.max_count = read_count(json_, schema[max_items], unbounded);
    array.set.unique = read_flag(json_, schema[unique_items]);
    if (array.set.unique) array.set.origin = schema[unique_items];
    return array.add_to(sets_);
  }

  set_id read_objects(const schema_keywords& schema) {
    using enum schema_keyword;
    if (!schema.has_any(properties, max_properties)) return all::objects;
    set_draft object{node_kind::object};
    if (const value_id at = schema[properties]; at != none) {
      json_.expect(at, json_kind::object);
      object.parts.reserve(json_.size(at) + 1);
      for (const value_id member : json_.children(at)) {
        object.parts.add(
            {.name = json_.key(member), .target = subschema(member), .placed = true, .evaluated = true});
      }
    }
    const value_id others = schema[additional_properties];
    const set_part rest{.target = others == none ? all::values : subschema(others),
                        .key = all::strings,
                        .evaluated = others != none};
    if (schema.has(pattern_properties)) {
      add_pattern_classes(schema[pattern_properties], rest, object);
    } else if (rest.target != nothing) {
      object.parts.add(rest);
    }
    object.set.min_count = read_count(json_, schema[min_properties], 0);
    object.set.max_count = read_count(json_, schema[max_properties], unbounded);
    if (object.set.min_count != 0) object.set.origin = schema[min_properties];
    set_id objects = object.add_to(sets_);
    if (objects != nothing && schema.has(required)) objects = require(objects, schema[required]);
    if (!schema.has(property_names)) return objects;
    return intersect(sets_, objects, objects_with_names(schema[property_names]));
  }

  // `objects` is new, and can be changed in place.
  set_id require(set_id objects, value_id names) {
    json_.expect(names, json_kind::array);
    const index_range range = sets_[objects].parts;
    part_finder declared{sets_, objects};
    std::uint32_t next = range.first;  // most lists are in the order of `properties`
    for (const value_id at : json_.children(names)) {
      json_.expect(at, json_kind::string);
      const bool is_next =
          next != range.end() && sets_.parts[next].placed && sets_.parts[next].name == json_.text(at);
      const std::uint32_t found = is_next ? next : declared.find(json_.text(at));
      if (found == none) return intersect(sets_, objects, objects_requiring(names));
      sets_.parts[found].required = true;
      next = found + 1;
    }
    return unless_impossible(sets_, objects);
  }

  // Splits the keys by the patterns that they match; those that match none are as `rest` says.
  void add_pattern_classes(value_id patterns, const set_part& rest, set_draft& object) {
    json_.expect(patterns, json_kind::object);
    const value_sets::scope inner{sets_, patterns};
    table<set_part> classes;
    classes.add({.target = all::values, .key = all::strings});
    for (const value_id at : json_.children(patterns)) {
      const set_id keys =
          json_.key(at).empty() ? all::strings : stated_strings(sets_, {.pattern = json_.key(at)});
      if (keys == nothing) continue;
      const set_id values = subschema(at);
      for (set_part& member : object.parts) {
        if (has_string(sets_, keys, member.name)) member.target = sets_.both(member.target, values);
      }
      for (set_part old : std::exchange(classes, {})) {
        const set_id matching = intersect_strings(sets_, old.key, keys);
        if (matching == nothing) {
          classes.add(old);
          continue;
        }
        classes.add({.target = sets_.both(old.target, values), .key = matching, .evaluated = true});
        table<set_id> others;
        add_key_difference(sets_, old.key, keys, others);
        for (const set_id other : others) {
          old.key = other;
          classes.add(old);
        }
      }
    }
    for (const set_part& keys : classes) {
      const set_part added =
          keys.evaluated ? keys : set_part{{}, rest.target, keys.key, false, false, rest.evaluated};
      if (added.target != nothing) object.parts.add(added);
    }
  }

  // Any object whose keys are valid against this schema.
  set_id objects_with_names(value_id schema) {
    const value_sets::scope inner{sets_, schema};
    set_draft object{node_kind::object};
    for (const set_id names : sets_.alternatives(sets_.resolve(subschema(schema)))) {
      if (type_of(sets_, names) != all::strings) continue;
      table<set_id> fresh;
      fresh.add(as_language(sets_, names));
      for (const set_part& earlier : object.parts) {
        for (const set_id keys : std::exchange(fresh, {}))
          add_key_difference(sets_, keys, earlier.key, fresh);
      }
      for (const set_id keys : fresh) object.parts.add({.target = all::values, .key = keys});
    }
    return object.add_to(sets_);
  }

  value_sets& sets_;
  const schema_document& json_;
  table<set_id> sets_of_;  // for each schema in the document
  set_id integers_ = nothing;
};

}  // namespace strictly::detail
