#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/providers/keywords.hpp>
#include <strictly/detail/regex/pattern_parser.hpp>
#include <strictly/engine/json_schema/references.hpp>
#include <strictly/engine/json_schema/schema_document.hpp>
#include <strictly/json_schema.hpp>

namespace strictly::detail {

// Judges a schema by its text, as a provider does, and goes on after each fault.
class provider_check {
 public:
  provider_check(const schema_document& json, dialect target)
      : json_(json),
        target_(target),
        rules_(rules_of(target)),
        budget_(json),
        references_(json, budget_),
        is_schema_(find_subschemas(json)),
        targets_(json.count(), none),
        visits_(json.count()) {}

  std::vector<schema_error> run() {
    if (rules_.is_strict && !(json_.is(json_.find(0, "type"), json_kind::string) && has_type(0, "object"))) {
      report(0, "the root must have \"type\": \"object\"");
    }
    if (const value_id at = json_.find(0, "anyOf"); is_openai(target_) && at != none) {
      report(at, "the root must not be a union");
    }
    for (value_id at = 0; at != json_.count(); ++at) {
      if (is_schema_[at]) check_schema(at);
    }
    if (!rules_.takes_recursion) find_recursion(0, 0);
    levels_.add(0, deepest_nesting());
    for (const total& sum : {levels_, properties_, enum_values_, characters_, optional_, unions_}) {
      report_excess(sum);
    }
    return std::move(problems_);
  }

 private:
  enum class visit : std::uint8_t { not_yet, open, done };

  // Something that is counted against a limit.
  struct total {
    const char* what;
    std::size_t limit;
    std::size_t count = 0;
    value_id passed_at = none;

    void add(value_id at, std::size_t more) {
      count += more;
      if (count > limit && passed_at == none) passed_at = at;
    }
  };

  void report(value_id at, std::string_view cause, schema_errc code = schema_errc::unsupported) {
    problems_.push_back(json_.error_at(code, at, cause));
    budget_.spend(20 + problems_.back().pointer().size() / 8);
  }

  void report_excess(const total& sum) {
    if (sum.passed_at == none) return;
    report(sum.passed_at,
           std::to_string(sum.count) + ' ' + sum.what + ", and the limit is " + std::to_string(sum.limit),
           schema_errc::too_large);
  }

  [[nodiscard]] bool has_type(value_id schema, std::string_view name) const {
    const value_id type = json_.find(schema, "type");
    for (value_id at = type; type != none && at != json_.end_of(type); ++at) {
      if (json_.text(at) == name) return true;
    }
    return false;
  }

  void check_schema(value_id at) {
    using enum schema_keyword;
    if (json_.kind(at) != json_kind::object) {
      const bool is_reported = json_.key(at) == "additionalProperties" || json_.kind(at) == json_kind::array;
      if (rules_.is_strict && at != 0 && !is_reported) report(at, "a schema must be an object");
      return;
    }
    const schema_keywords schema{json_, at};
    for (const value_id member : json_.children(at)) check_keyword(schema, member);
    if (!rules_.is_strict) return;
    const bool is_typed =
        schema.has(type) || schema.has_any(ref, one_of) || schema.has_any(enumeration, constant);
    if (!is_typed && at != 0) report(at, "a schema needs a type");
    if (has_type(at, "object") || schema.has(properties)) check_object(schema);
    if (is_openai(target_) && has_type(at, "array") && !schema.has(items)) report(at, "an array needs items");
  }

  // Whether a strict provider takes the keyword whose value this is.
  [[nodiscard]] bool takes(schema_keyword found, value_id value) const {
    using enum schema_keyword;
    const std::string_view name = json_.key(value);
    if (const auto* listed = std::ranges::find(keyword_names, name); listed != std::end(keyword_names)) {
      const std::optional<decimal> count = parse_decimal(json_.text(value));
      const bool is_too_large =
          found == min_items && (!count || compare(*count, to_decimal(rules_.max_count)) > 0);
      return (rules_.keywords >> (listed - keyword_names) & 1) != 0 && !is_too_large;
    }
    if (found == items) return json_.kind(value) != json_kind::array;
    if (found == all_of) return target_ == dialect::anthropic;
    if (found == annotation)
      return !is_openai(target_) || (!name.starts_with("content") && !name.ends_with("nchor"));
    return found >= type || found == properties || found == required || found == additional_properties ||
           found == ref || found == any_of;
  }

  void check_keyword(const schema_keywords& schema, value_id at) {
    using enum schema_keyword;
    const schema_keyword found = find_keyword(json_.key(at));
    if (rules_.is_strict && !takes(found, at))
      return report(at, "the provider does not take this keyword, or not with this value");
    if (found == format && rules_.is_strict && !takes_format(target_, json_.text(at))) {
      report(at, "the provider does not take this format");
    }
    if (found == any_of && target_ == dialect::anthropic && (schema.has(type) || schema.has(properties))) {
      report(at, "anyOf must not stand beside type or properties");
    }
    if (found == pattern) check_pattern(at);
    if (found == ref) check_reference(at);
    if (found == enumeration || found == constant) check_literals(at, found == enumeration);
    if (found == annotation && has_free_keys(json_.key(at))) {
      for (const value_id name : json_.children(at)) characters_.add(name, json_.key(name).size());
    }
  }

  void check_pattern(value_id at) {
    const std::string_view text = json_.text(at);
    // The schema writer spells out the two shorthand classes that llama.cpp lacks; here nobody does.
    if (!takes_pattern(target_, text) || (target_ == dialect::llama_cpp && has_escape(text, "dw"))) {
      return report(at, "the provider does not take all the syntax of this pattern");
    }
    if (!rules_.is_strict) return;
    budget_.spend(text.size());
    const string_problem problem = parse_pattern(text).problem;
    if (problem && problem.fault != string_fault::unsupported_syntax) report(at, problem.cause);
  }

  [[nodiscard]] bool is_definition(value_id schema) const {
    return json_.parent(schema) == json_.find(0, "$defs") ||
           json_.parent(schema) == json_.find(0, "definitions");
  }

  void check_reference(value_id at) {
    const value_id schema = json_.parent(at);
    for (const value_id sibling : json_.children(schema)) {
      const std::string_view name = json_.key(sibling);
      const bool is_refused = is_openai(target_) ? schema != 0 || !has_free_keys(name)
                                                 : target_ == dialect::gemini && !name.starts_with('$');
      if (sibling != at && is_refused) report(sibling, "nothing may stand beside $ref");
    }
    const std::string_view text = json_.text(at);
    if (target_ != dialect::standard && !text.starts_with("#/") &&
        (text != "#" || target_ == dialect::llama_cpp)) {
      return report(at, "a reference must start with #/");
    }
    try {
      targets_[at] = references_.follow(at);
      if (is_openai(target_) && targets_[at] != 0 && !is_definition(targets_[at])) {
        report(at, "a reference must lead to the root or to one of its $defs");
      }
    } catch (const schema_error& refused) {
      if (refused.code() == schema_errc::too_large) throw;
      budget_.spend(500);
      report(at, refused.cause(), refused.code());
    }
  }

  void check_literals(value_id at, bool is_list) {
    total own{"characters in one large enum", rules_.max_large_enum_characters};
    for (const value_id value : document::children_range{json_, is_list ? at + 1 : at, json_.end_of(at)}) {
      own.add(at, json_.text(value).size());
      if (target_ == dialect::anthropic && json_.kind(value) >= json_kind::array)
        report(value, "a literal must be a scalar");
    }
    characters_.add(at, own.count);
    enum_values_.add(at, is_list ? json_.size(at) : 0);
    if (is_list && json_.size(at) > provider_rules::large_enum) report_excess(own);
  }

  // Which of a schema's properties are required, by their distance from `properties`.
  std::vector<bool> required_members(value_id schema, value_id properties) {
    std::vector<bool> is_required(json_.end_of(properties) - properties);
    budget_.spend(is_required.size() / 64);
    for (const value_id name : json_.children(json_.find(schema, "required"))) {
      const value_id member = json_.find(properties, json_.text(name));
      if (member != none) is_required[member - properties] = true;
    }
    return is_required;
  }

  void check_object(const schema_keywords& schema) {
    const value_id others = schema[schema_keyword::additional_properties];
    if (!json_.is_false(others))
      report(others == none ? schema.place() : others, "an object needs \"additionalProperties\": false");
    const value_id properties = schema[schema_keyword::properties];
    if (!json_.is(properties, json_kind::object)) return;
    const std::vector<bool> is_required = required_members(schema.place(), properties);
    for (const value_id member : json_.children(properties)) {
      const bool is_optional = !is_required[member - properties];
      if (is_optional && is_openai(target_)) {
        report(member, "every property must be in required; let an optional one admit null");
      }
      const bool is_union =
          json_.find(member, "anyOf") != none || json_.is(json_.find(member, "type"), json_kind::array);
      unions_.add(member, is_union ? 1 : 0);
      optional_.add(member, is_optional ? 1 : 0);
      properties_.add(member, 1);
      characters_.add(member, json_.key(member).size());
    }
  }

  // The most objects that stand within each other. References are not followed, so each definition starts
  // afresh.
  [[nodiscard]] std::uint32_t deepest_nesting() const {
    std::vector<std::uint32_t> levels(json_.count());
    for (value_id at = 0; at != json_.count(); ++at) {
      const bool is_object = is_schema_[at] && json_.find(at, "properties") != none;
      levels[at] = (at == 0 || is_definition(at) ? 0 : levels[json_.parent(at)]) + (is_object ? 1 : 0);
    }
    return std::ranges::max(levels);
  }

  // Reports each reference that leads back into a schema that applies it.
  void find_recursion(value_id schema, std::uint32_t depth) {
    if (visits_[schema] != visit::not_yet || json_.kind(schema) != json_kind::object) return;
    if (depth == 4 * schema_limits::json_nesting)
      json_.refuse(schema_errc::too_large, schema, "references lead too deep");
    visits_[schema] = visit::open;
    for (const value_id member : json_.children(schema)) {
      const std::string_view name = json_.key(member);
      const value_id single = is_schema_[member] ? member : targets_[member];
      if (single != none) {
        if (visits_[single] == visit::open) report(member, "the provider does not take this recursion");
        find_recursion(single, depth + 1);
      } else if (holds_schemas(name) && find_keyword(name) != schema_keyword::annotation) {
        // Gemini unrolls a cycle that passes through an optional member.
        const bool skips_optional = name == "properties" && target_ == dialect::gemini;
        const std::vector<bool> is_required =
            skips_optional ? required_members(schema, member) : std::vector<bool>{};
        for (const value_id inner : json_.children(member)) {
          if (!skips_optional || is_required[inner - member]) find_recursion(inner, depth + 1);
        }
      }
    }
    visits_[schema] = visit::done;
  }

  const schema_document& json_;
  dialect target_;
  provider_rules rules_;
  work_budget budget_;
  references references_;
  table<bool> is_schema_;
  std::vector<value_id> targets_;  // of each `$ref`
  std::vector<visit> visits_;
  total levels_{"levels of nesting", rules_.max_levels};
  total properties_{"properties", rules_.max_properties};
  total enum_values_{"enum values", rules_.max_enum_values};
  total characters_{"characters of names and literals", rules_.max_characters};
  total optional_{"optional members", rules_.max_optional_members};
  total unions_{"members that are unions", rules_.max_union_members};
  std::vector<schema_error> problems_;
};

}  // namespace strictly::detail

STRICTLY_DECL std::vector<strictly::schema_error> strictly::provider_problems(std::string_view json_schema,
                                                                              dialect target) {
  try {
    return detail::provider_check{detail::schema_document{json_schema}, target}.run();
  } catch (const schema_error& refused) {
    return {refused};
  }
}
