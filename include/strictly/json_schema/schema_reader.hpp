#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include <strictly/json_schema/assertion_reader.hpp>
#include <strictly/json_schema/references.hpp>
#include <strictly/json_schema/set_algebra.hpp>

namespace strictly::detail {

// The sets of one document. It resolves a schema by applying its subschemas (`$ref`, `allOf`, `oneOf` and
// the rest) to what `assertion_reader` reads.
class schema_reader final : public value_sets {
 public:
  explicit schema_reader(const document& source)
      : value_sets(source), assertions_(*this), references_(source, budget) {}

  set_id root() {
    const value_id draft = json.find(0, "$schema");
    if (json.is(draft, json_kind::string) && json.text(draft).find("/draft-03/") != std::string_view::npos) {
      json.refuse(schema_errc::unsupported, draft, "draft 3 is not read; use draft 4 or a later one");
    }
    return assertions_.subschema(0);
  }

  // The schemas met so far that have a keyword or a format that is not enforced, some more than once.
  table<value_id> partly_read;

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
        const set_id other = resolve(operands[i] / 2);
        values = sign == 0 ? intersect(*this, values, other) : subtract(*this, values, other);
      }
    }
    return values;
  }

  // Those of `values` that are valid against the schema. A difference that cannot be said of all values
  // often can of those that the enclosing schemas leave.
  set_id apply(set_id values, value_id at, mode how) {
    if (values == nothing) return nothing;
    if (json.kind(at) != json_kind::object) return intersect(*this, values, assertions_.subschema(at));
    using enum keyword;
    budget.spend(2 + json.size(at) / 2);
    const keywords schema{json, at};
    if (schema.has(unknown) || schema.has(format) || schema.has(nullable)) partly_read.add(at);
    if (!schema.has_any(ref, unevaluated_properties) && !schema.has(contains)) {
      return intersect(*this, values, assertions_.read(schema));
    }
    if (!schema.has_any(unevaluated_items, unevaluated_properties))
      return apply_keywords(values, at, schema, how);
    // What the enclosing schemas evaluate does not count here.
    set_id own = apply_keywords(all::values, at, schema, mode::tracking);
    if (schema.has(unevaluated_items)) {
      const set_id allowed = assertions_.subschema(schema[unevaluated_items]);
      own = change_alternatives(*this, own, all::arrays,
                                [&](set_id id) { return narrow_unevaluated_items(*this, id, allowed); });
    }
    if (schema.has(unevaluated_properties)) {
      const set_id allowed = assertions_.subschema(schema[unevaluated_properties]);
      own = change_alternatives(*this, own, all::objects,
                                [&](set_id id) { return narrow_unevaluated_properties(*this, id, allowed); });
    }
    return intersect(*this, values, own);
  }

  set_id apply_keywords(set_id values, value_id at, const keywords& schema, mode how) {
    using enum keyword;
    // Keys come in the order in which the schema's text declares them.
    const value_id own_place = schema.has(properties) ? schema[properties] : at + 1;
    for (const value_id member : json.children(at)) {
      if (member == own_place) values = intersect(*this, values, assertions_.read(schema));
      if (member == schema[all_of]) {
        const scope inner{*this, member};
        json.expect(member, json_kind::array);
        for (const value_id part : json.children(member)) values = apply(values, part, how);
      } else if (member == schema[ref] || member == schema[dynamic_ref] || member == schema[recursive_ref]) {
        const scope inner{*this, member};
        const value_id target = references_.follow(member);
        values = how == mode::tracking ? apply(values, target, how)
                                       : intersect(*this, values, resolve(assertions_.subschema(target)));
      }
    }
    for (const keyword next : {any_of, one_of, condition, dependencies, dependent_required, dependent_schemas,
                               negation, contains}) {
      if (values == nothing || !schema.has(next)) continue;
      const value_id member = schema[next];
      const scope inner{*this, member};
      switch (next) {
        case any_of: values = apply_any_of(values, member, member < own_place, how); break;
        case one_of: values = apply_one_of(values, member, member < own_place, how); break;
        case condition: values = apply_condition(values, schema, how); break;
        case negation: values = subtract(*this, values, apply(all::values, member, mode::plain)); break;
        case contains: values = apply_contains(values, schema, how); break;
        default: values = apply_dependencies(values, member, how);
      }
    }
    return values;
  }

  table<set_id> read_branches(value_id list, mode how) {
    json.expect(list, json_kind::array);
    table<set_id> branches;
    for (const value_id at : json.children(list)) branches.add(apply(all::values, at, how));
    return branches;
  }

  set_id join(set_id values, set_id branch, bool branch_leads) {
    return branch_leads ? intersect(*this, branch, values) : intersect(*this, values, branch);
  }

  set_id apply_any_of(set_id values, value_id list, bool leads, mode how) {
    const table<set_id> branches = read_branches(list, how);
    if (how == mode::plain) {
      const bool has_all = std::find(branches.begin(), branches.end(), all::values) != branches.end();
      return has_all ? values : join(values, unite(branches.view()), leads);
    }
    // Each branch that passes evaluates members, so every combination is an alternative.
    set_id passing = nothing;
    for (const set_id branch : branches) {
      passing = either(either(passing, branch), intersect(*this, passing, branch));
    }
    return join(values, passing, leads);
  }

  set_id apply_one_of(set_id values, value_id list, bool leads, mode how) {
    const table<set_id> branches = read_branches(list, how);
    if (are_distinct_literals(branches)) return join(values, unite(branches.view()), leads);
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

  set_id apply_condition(set_id values, const keywords& schema, mode how) {
    if (how == mode::plain && !schema.has_any(keyword::then, keyword::otherwise)) return values;
    const auto follow = [&](set_id narrowed, keyword branch) {
      return schema.has(branch) ? apply(narrowed, schema[branch], how) : narrowed;
    };
    const set_id test = apply(all::values, schema[keyword::condition], how);
    const set_id passed = follow(intersect(*this, values, test), keyword::then);
    return either(passed, subtract(*this, follow(values, keyword::otherwise), test));
  }

  set_id apply_dependencies(set_id values, value_id map, mode how) {
    json.expect(map, json_kind::object);
    for (const value_id at : json.children(map)) {
      const set_part present{.name = json.key(at), .target = all::values, .required = true};
      const set_id test = objects_with(*this, {&present, 1});
      const set_id with = intersect(*this, values, test);
      const set_id passed = json.kind(at) == json_kind::array
                                ? intersect(*this, with, assertions_.objects_requiring(at))
                                : apply(with, at, how);
      if (passed != with) values = either(passed, subtract(*this, values, test));
    }
    return values;
  }

  set_id apply_contains(set_id values, const keywords& schema, mode how) {
    if (how == mode::tracking) refuse(schema_errc::unsupported, "it is not enforced beside unevaluatedItems");
    const set_id wanted = assertions_.subschema(schema[keyword::contains]);
    const std::uint32_t min = read_count(json, schema[keyword::min_contains], 1);
    const std::uint32_t max = read_count(json, schema[keyword::max_contains], unbounded);
    if (min == 0 && max == unbounded) return values;
    return change_alternatives(*this, values, all::arrays,
                               [&](set_id id) { return narrow_contains(*this, id, wanted, min, max); });
  }

  assertion_reader assertions_;
  references references_;
};

}  // namespace strictly::detail
