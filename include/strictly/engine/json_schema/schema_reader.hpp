#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include <strictly/engine/json_schema/assertion_reader.hpp>
#include <strictly/engine/json_schema/references.hpp>

namespace strictly::detail {

// Which unions with a `discriminator` must have their tag even where it has a default. OpenAPI and Pydantic
// demand it of all. JSON Schema also admits a value without one that fits a single branch, but the ways to
// miss every other branch multiply.
enum class tag_demand : std::uint8_t { of_large_unions, of_all_unions, of_none };

// The sets of one document. It resolves a schema by applying its subschemas (`$ref`, `allOf`, `oneOf` and
// the rest) to what `assertion_reader` reads.
class schema_reader final : public value_sets {
 public:
  explicit schema_reader(const schema_document& source)
      : value_sets(source), assertions_(*this), references_(source, budget) {}

  [[nodiscard]] bool ignores_siblings_of_ref() const { return references_.stands_alone(); }

  set_id root() {
    const value_id draft = json.find(0, "$schema");
    if (json.is(draft, json_kind::string) && json.text(draft).find("/draft-03/") != std::string_view::npos) {
      json.refuse(schema_errc::unsupported, draft, "draft 3 is not read; use draft 4 or a later one");
    }
    return assertions_.subschema(0);
  }

  // The schemas met so far that have a keyword or a format that is not enforced, some more than once.
  table<value_id> partly_read;
  // If set, `oneOf` is read as `anyOf`, other keywords that need a complement are skipped, and this lists
  // both.
  table<value_id>* loosened = nullptr;
  tag_demand demand = tag_demand::of_none;
  bool has_demanded_tag = false;

 private:
  // Under `unevaluatedProperties` or `unevaluatedItems` it matters which subschemas pass, not only whether
  // the value is valid.
  enum class mode : std::uint8_t { plain, tracking };

  set_id expand(const value_set& pending) override {
    if (pending.state == set_state::schema) return apply(all::values, pending.origin, mode::plain);
    set_id values = all::values;
    for (const operand sign : {0U, 1U}) {
      for (std::uint32_t i = pending.parts.first; i != pending.parts.end() && values != nothing; ++i) {
        if (operands[i] % 2 != sign) continue;
        const set_id other = operands[i] / 2;
        values = sign == 0 ? intersect(*this, values, resolve(other)) : exclude(values, other);
      }
    }
    return values;
  }

  schema_keywords read_keywords(value_id at) {
    using enum schema_keyword;
    budget.spend(2 + json.size(at) / 2);
    schema_keywords schema{json, at};
    if (schema.has(ref) && references_.stands_alone()) {
      schema.keep_only(ref);
      partly_read.add(at);
    }
    if (schema.has(unknown) || schema.has(format) || schema.has(nullable)) partly_read.add(at);
    return schema;
  }

  // Those of `values` that are not in a set that may be pending. De Morgan's laws take a schema apart, so
  // that a `not` inside it cancels out even where neither complement could be said. It would also mark
  // members as evaluated, which nothing under `not` may do.
  set_id exclude(set_id values, set_id other, mode how = mode::plain) {
    using enum schema_keyword;
    const value_set set = sets[other];
    const bool is_schema = set.kind == node_kind::reference && set.parts.size == 0;
    const auto subtract_whole = [&] { return subtract(*this, values, resolve(other)); };
    if (!is_schema || values == nothing || how == mode::tracking) return subtract_whole();
    const schema_keywords schema = read_keywords(set.origin);
    if (schema.has_any(dynamic_ref, recursive_ref) || schema.has(one_of) || schema.has(contains) ||
        schema.has_any(condition, unevaluated_properties) || !schema.has_any(ref, negation)) {
      return subtract_whole();
    }
    const scope inner{*this, budget.keyword};
    table<set_id> failing;
    failing.add(subtract(*this, values, assertions_.read(schema)));
    if (schema.has(negation)) failing.add(apply(values, schema[negation], mode::plain));
    if (schema.has(ref))
      failing.add(exclude(values, assertions_.subschema(to_read_again(references_.follow(schema[ref])))));
    if (schema.has(all_of)) {
      for (const value_id at : list(schema[all_of])) failing.add(exclude(values, assertions_.subschema(at)));
    }
    if (schema.has(any_of)) {
      for (const value_id at : list(schema[any_of])) values = exclude(values, assertions_.subschema(at));
      failing.add(values);
    }
    return unite(failing.view());
  }

  // A referenced schema is read once, unless it is applied in place. Then each use pays for its text.
  value_id to_read_again(value_id schema) {
    budget.spend(json.raw(schema).size() / 16);
    return schema;
  }

  [[nodiscard]] document::children_range list(value_id array) const {
    json.expect(array, json_kind::array);
    return json.children(array);
  }

  // Those of `values` that are valid against the schema. A difference that cannot be said of all values
  // often can of those that the enclosing schemas leave.
  set_id apply(set_id values, value_id at, mode how) {
    if (values == nothing) return nothing;
    if (json.kind(at) != json_kind::object) return intersect(*this, values, assertions_.subschema(at));
    using enum schema_keyword;
    const schema_keywords schema = read_keywords(at);
    if (!schema.has_any(ref, unevaluated_properties) && !schema.has(contains)) {
      return intersect(*this, values, assertions_.read(schema));
    }
    if (!schema.has_any(unevaluated_items, unevaluated_properties))
      return apply_keywords(values, schema, how);
    minds_evaluation = true;
    // What the enclosing schemas evaluate does not count here.
    set_id own = apply_keywords(all::values, schema, mode::tracking);
    for (const auto& [keyword, its_type] :
         {std::pair{unevaluated_items, all::arrays}, {unevaluated_properties, all::objects}}) {
      if (!schema.has(keyword)) continue;
      const set_id allowed = assertions_.subschema(schema[keyword]);
      own = change_alternatives(*this, own, its_type,
                                [&](set_id id) { return narrow_unevaluated(*this, id, allowed); });
    }
    return intersect(*this, values, own);
  }

  set_id apply_keywords(set_id values, const schema_keywords& schema, mode how) {
    using enum schema_keyword;
    // Keys come in the order in which the schema's text declares them.
    const value_id own_place = schema.has(properties) ? schema[properties] : schema.place() + 1;
    for (const value_id member : json.children(schema.place())) {
      if (member == own_place) values = intersect(*this, values, assertions_.read(schema));
      if (member == schema[all_of]) {
        const scope inner{*this, member};
        for (const value_id part : list(member)) values = apply(values, part, how);
      } else if (member == schema[ref] || member == schema[dynamic_ref] || member == schema[recursive_ref]) {
        const scope inner{*this, member};
        const value_id target = references_.follow(member);
        values = how == mode::tracking ? apply(values, to_read_again(target), how)
                                       : intersect(*this, values, resolve(assertions_.subschema(target)));
      }
    }
    for (const schema_keyword next : {any_of, one_of, condition, dependencies, dependent_required,
                                      dependent_schemas, negation, contains}) {
      if (values == nothing || !schema.has(next)) continue;
      const value_id member = schema[next];
      const scope inner{*this, member};
      if (loosened != nullptr && next != any_of) {
        loosened->add(member);
        if (next == one_of) values = apply_any_of(values, member, member < own_place, how);
        continue;
      }
      // A key that only some cases require is still optional to whoever reads the schema.
      if (next != contains)
        values = free_keys(
            values, next == any_of || next == one_of ? key_place::before_undeclared : key_place::anywhere);
      switch (next) {
        case any_of: values = apply_any_of(values, member, member < own_place, how); break;
        case one_of: values = apply_one_of(values, member, member < own_place, how); break;
        case condition: values = apply_condition(values, schema, how); break;
        case negation: values = exclude(values, assertions_.subschema(member), how); break;
        case contains: values = apply_contains(values, schema, how); break;
        default: values = apply_dependencies(values, member, how);
      }
    }
    return values;
  }

  set_id free_keys(set_id values, key_place place) {
    if (values == all::values) return values;
    return change_alternatives(*this, values, all::objects,
                               [&](set_id id) { return free_optional_members(*this, id, place); });
  }

  table<set_id> read_branches(value_id array, mode how) {
    table<set_id> branches;
    for (const value_id at : list(array)) branches.add(apply(all::values, at, how));
    return branches;
  }

  set_id join(set_id values, set_id branch, bool branch_leads) {
    return branch_leads ? intersect(*this, branch, values) : intersect(*this, values, branch);
  }

  set_id apply_any_of(set_id values, value_id array, bool leads, mode how) {
    const table<set_id> branches = read_branches(array, how);
    if (how == mode::plain) {
      return std::ranges::contains(branches, all::values) ? values
                                                          : join(values, unite(branches.view()), leads);
    }
    // Each branch that passes evaluates members, so every combination is an alternative.
    set_id passing = nothing;
    for (const set_id branch : branches) {
      passing = either(either(passing, branch), intersect(*this, passing, branch));
    }
    return join(values, passing, leads);
  }

  set_id apply_one_of(set_id values, value_id array, bool leads, mode how) {
    table<set_id> branches = read_branches(array, how);
    const bool demands_tag = demand_tag(branches, array);
    if (are_distinct_literals(branches) ||
        ((demands_tag || branches.size() > 2) && have_distinct_tags(branches)))
      return join(values, unite(branches.view()), leads);
    table<set_id> sole;
    for (std::uint32_t i = 0; i != branches.size(); ++i) {
      set_id left = join(values, branches[i], leads);
      for (std::uint32_t j = 0; j != branches.size() && left != nothing; ++j) {
        if (j != i) left = subtract(*this, left, branches[j]);
      }
      sole.add(left);
    }
    return unite(sole.view());
  }

  // Returns whether it has made a tag required.
  bool demand_tag(table<set_id>& branches, value_id array) {
    constexpr std::uint64_t most_alternatives = 64;  // each is open until the tag is read
    const value_id discriminator =
        demand == tag_demand::of_none ? none : json.find(json.parent(array), "discriminator");
    const value_id name =
        json.is(discriminator, json_kind::object) ? json.find(discriminator, "propertyName") : none;
    if (!json.is(name, json_kind::string) || branches.empty()) return false;
    std::uint64_t alternatives = 1;
    std::uint32_t optional_tags = 0;
    for (const set_id branch : branches) {
      if (sets[branch].kind != node_kind::object) return false;
      if (member_finder{*this, branch}.find(json.text(name)).required) continue;
      if (optional_tags++ != 0)
        alternatives = std::min(alternatives * sets[branch].parts.size, most_alternatives + 1);
    }
    if (optional_tags == 0 || (demand == tag_demand::of_large_unions && alternatives <= most_alternatives))
      return false;
    const set_part tag{.name = json.text(name),
                       .target = all::values,
                       .required = true,
                       .place = key_place::before_undeclared};
    for (set_id& branch : branches) branch = intersect(*this, branch, objects_with(*this, {&tag, 1}));
    return has_demanded_tag = true;
  }

  // Long lists of titled constants are common, and need not be compared pair by pair.
  bool are_distinct_literals(const table<set_id>& branches) {
    literal_list seen{*this};
    std::uint32_t count = 0;
    for (const set_id branch : branches) {
      if (!is_listed(*this, branch)) return false;
      for (const set_part& value : parts_of(branch)) seen.add(sets[branch].kind, value);
      count += sets[branch].parts.size;
    }
    return seen.size() == count;
  }

  // The same for objects that a required member tells apart.
  bool have_distinct_tags(const table<set_id>& branches) {
    for (const set_id branch : branches) {
      if (sets[branch].kind != node_kind::object) return false;
    }
    for (const set_part& candidate : copy_parts(branches[0])) {
      table<set_id> tags;
      for (const set_id branch : branches) {
        const set_part tag = member_finder{*this, branch}.find(candidate.name);
        // The probe resolves the member, if it can be resolved yet.
        if (!tag.required || is_surely_empty(tag.target) || sets[tag.target].state != set_state::resolved)
          break;
        if (!is_listed(*this, tags[tags.add(resolve(tag.target))])) break;
      }
      if (tags.size() == branches.size() && are_distinct_literals(tags)) return true;
    }
    return false;
  }

  set_id apply_condition(set_id values, const schema_keywords& schema, mode how) {
    if (how == mode::plain && !schema.has_any(schema_keyword::then, schema_keyword::otherwise)) return values;
    const auto follow = [&](set_id narrowed, schema_keyword branch) {
      return schema.has(branch) ? apply(narrowed, schema[branch], how) : narrowed;
    };
    const value_id test = schema[schema_keyword::condition];
    const set_id passed = follow(apply(values, test, how), schema_keyword::then);
    return either(passed,
                  exclude(follow(values, schema_keyword::otherwise), assertions_.subschema(test), how));
  }

  set_id apply_dependencies(set_id values, value_id map, mode how) {
    json.expect(map, json_kind::object);
    for (const value_id at : json.children(map)) {
      const set_part present{
          .name = json.key(at), .target = all::values, .required = true, .place = key_place::anywhere};
      const set_id test = objects_with(*this, {&present, 1});
      const set_id with = intersect(*this, values, test);
      const set_id passed =
          json.kind(at) == json_kind::array
              ? intersect(*this, with, assertions_.objects_requiring(at, key_place::anywhere))
              : apply(with, at, how);
      if (passed != with) values = either(passed, subtract(*this, values, test));
    }
    return values;
  }

  set_id apply_contains(set_id values, const schema_keywords& schema, mode how) {
    const set_quota quota{.values = assertions_.subschema(schema[schema_keyword::contains]),
                          .min = read_count(json, schema[schema_keyword::min_contains], 1),
                          .max = read_count(json, schema[schema_keyword::max_contains], unbounded)};
    return change_alternatives(*this, values, all::arrays, [&](set_id id) {
      if (how == mode::tracking) {
        set_draft array{*this, id};
        add_quota(*this, array.set, {.values = quota.values, .min = 0, .evaluates = true});
        id = array.add_to(*this);
      }
      return narrow_by_quota(*this, id, quota);
    });
  }

  assertion_reader assertions_;
  references references_;
};

}  // namespace strictly::detail
