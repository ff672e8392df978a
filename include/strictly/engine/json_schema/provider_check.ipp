#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/providers/keywords.hpp>
#include <strictly/detail/providers/limit_check.hpp>
#include <strictly/detail/regex/pattern_parser.hpp>
#include <strictly/engine/json_schema/references.hpp>
#include <strictly/engine/json_schema/schema_document.hpp>
#include <strictly/json_schema.hpp>

namespace strictly::detail {

inline constexpr std::size_t anthropic_max_optional = 24;

// Judges a schema by its text, as a provider does, and goes on after each fault.
class provider_check {
 public:
  provider_check(const schema_document& json, dialect target)
      : json_(json),
        target_(target),
        budget_(json),
        references_(json, budget_),
        is_schema_(find_subschemas(json)),
        targets_(json.count()),
        heights_(json.count()) {}

  std::vector<schema_error> run() {
    if (is_strict() && !(json_.is(json_.find(0, "type"), json_kind::string) && has_type(0, "object"))) {
      report(0, "the root must have \"type\": \"object\"");
    }
    if (const value_id at = json_.find(0, "anyOf"); is_openai(target_) && at != none) {
      report(at, "the root must not be a union");
    }
    for (value_id at = 0; at != json_.count(); ++at) {
      if (is_schema_[at]) check_schema(at);
    }
    const std::uint32_t levels = measure(0, 0);
    if (is_openai(target_) && levels > openai_limit::levels)
      report_count(0, levels, openai_limit::levels, "levels of nesting");
    for (const total& sum : {properties_, enum_values_, characters_, optional_, unions_}) {
      if (sum.passed_at != none) report_count(sum.passed_at, sum.count, sum.limit, sum.what);
    }
    return std::move(problems_);
  }

 private:
  // Something counted over the whole schema.
  struct total {
    std::string_view what;
    std::size_t limit;
    std::size_t count = 0;
    value_id passed_at = none;

    void add(value_id at, std::size_t more) {
      count += more;
      if (count > limit && passed_at == none) passed_at = at;
    }
  };

  [[nodiscard]] bool is_strict() const { return is_openai(target_) || target_ == dialect::anthropic; }

  void report(value_id at, std::string_view cause, schema_errc code = schema_errc::unsupported) {
    problems_.push_back(json_.error_at(code, at, cause));
    budget_.spend(20 + problems_.back().pointer().size() / 8);
  }

  void report_count(value_id at, std::size_t count, std::size_t limit, std::string_view what) {
    report(at,
           std::to_string(count) + ' ' + std::string{what} + ", and the limit is " + std::to_string(limit),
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
      if (is_strict() && at != 0 && !is_reported) report(at, "a schema must be an object");
      return;
    }
    const schema_keywords schema{json_, at};
    for (const value_id member : json_.children(at)) check_keyword(schema, member);
    if (!is_strict()) return;
    const bool is_typed =
        schema.has(type) || schema.has_any(ref, one_of) || schema.has_any(enumeration, constant);
    if (!is_typed && at != 0) report(at, "a schema needs a type");
    if (has_type(at, "object") || schema.has(properties)) check_object(schema);
    if (is_openai(target_) && has_type(at, "array") && !schema.has(items)) report(at, "an array needs items");
  }

  [[nodiscard]] bool takes(schema_keyword found, value_id value) const {
    using enum schema_keyword;
    const bool is_anthropic = target_ == dialect::anthropic;
    if (!is_strict()) return true;
    switch (found) {
      case pattern:
      case format: return !is_fine_tuned(target_);
      case min_items:
        return is_anthropic ? json_.text(value) == "0" || json_.text(value) == "1" : !is_fine_tuned(target_);
      case items: return json_.kind(value) != json_kind::array;
      case all_of: return is_anthropic;
      case annotation: {
        const std::string_view name = json_.key(value);
        return is_anthropic || (!name.starts_with("content") && !name.ends_with("nchor"));
      }
      default:
        if (found <= max_length || found == max_items) return !is_anthropic && !is_fine_tuned(target_);
        return found >= type || found == properties || found == required || found == additional_properties ||
               found == ref || found == any_of;
    }
  }

  void check_keyword(const schema_keywords& schema, value_id at) {
    using enum schema_keyword;
    const schema_keyword found = find_keyword(json_.key(at));
    if (!takes(found, at))
      return report(at, "the provider does not take this keyword, or not with this value");
    if (found == format && is_strict() && !takes_format(target_, json_.text(at))) {
      report(at, "the provider does not take this format");
    }
    if (found == any_of && target_ == dialect::anthropic && (schema.has(type) || schema.has(properties))) {
      report(at, "anyOf must not stand beside type or properties");
    }
    if (found == pattern) check_pattern(at);
    if (found == ref) check_reference(at);
    if (found == enumeration || found == constant) check_literals(at, found == enumeration);
    if (found == annotation && has_free_keys(json_.key(at)) && is_openai(target_)) {
      for (const value_id name : json_.children(at)) characters_.add(name, json_.key(name).size());
    }
  }

  void check_pattern(value_id at) {
    const std::string_view text = json_.text(at);
    if (target_ == dialect::llama_cpp && (!llama_cpp_takes(text) || has_escape(text, "dw"))) {
      report(at, "llama.cpp takes only anchored patterns of literals and plain classes");
    }
    if (!is_strict()) return;
    budget_.spend(text.size());
    const string_problem problem = parse_pattern(text).problem;
    if (problem && problem.fault != string_fault::unsupported_syntax) report(at, problem.cause);
    if (target_ == dialect::anthropic && has_escape(text, "bB")) report(at, "word boundaries are not taken");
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
      targets_[at] = references_.follow(at) + 1;
    } catch (const schema_error& refused) {
      if (refused.code() == schema_errc::too_large) throw;
      budget_.spend(500);
      report(at, refused.cause(), refused.code());
    }
  }

  void check_literals(value_id at, bool is_list) {
    std::size_t characters = 0;
    for (const value_id value : document::children_range{json_, is_list ? at + 1 : at, json_.end_of(at)}) {
      characters += json_.text(value).size();
      if (target_ == dialect::anthropic && json_.kind(value) >= json_kind::array)
        report(value, "a literal must be a scalar");
    }
    if (!is_openai(target_)) return;
    characters_.add(at, characters);
    if (!is_list) return;
    enum_values_.add(at, json_.size(at));
    if (json_.size(at) > openai_limit::large_enum_values &&
        characters > openai_limit::large_enum_characters) {
      report_count(at, characters, openai_limit::large_enum_characters, "characters in one large enum");
    }
  }

  // Which of a schema's properties are required, by their distance from `properties`.
  table<bool> required_members(value_id schema, value_id properties) {
    table<bool> is_required(json_.end_of(properties) - properties);
    budget_.spend(is_required.size() / 64);
    const value_id names = json_.find(schema, "required");
    if (names == none) return is_required;
    for (const value_id name : json_.children(names)) {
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
    const table<bool> is_required = required_members(schema.place(), properties);
    for (const value_id member : json_.children(properties)) {
      if (target_ == dialect::anthropic) {
        optional_.add(member, is_required[member - properties] ? 0 : 1);
        const bool is_union =
            json_.find(member, "anyOf") != none || json_.is(json_.find(member, "type"), json_kind::array);
        unions_.add(member, is_union ? 1 : 0);
        continue;
      }
      if (!is_required[member - properties])
        report(member, "every property must be in required; let an optional one admit null");
      properties_.add(member, 1);
      characters_.add(member, json_.key(member).size());
    }
  }

  // The levels of objects and arrays in and below a schema, through references. A cycle counts once.
  std::uint32_t measure(value_id schema, std::uint32_t depth) {
    if (heights_[schema] != 0) return heights_[schema] == none ? 0 : heights_[schema] - 1;
    if (json_.kind(schema) != json_kind::object) return 0;
    if (depth == 4 * schema_limits::json_nesting)
      json_.refuse(schema_errc::too_large, schema, "references lead too deep");
    heights_[schema] = none;
    std::uint32_t below = 0;
    const auto enter = [&](value_id inner) { below = std::max(below, measure(inner, depth + 1)); };
    for (const value_id member : json_.children(schema)) {
      const std::string_view name = json_.key(member);
      if (targets_[member] != 0) {
        const bool is_refused = target_ == dialect::anthropic || target_ == dialect::gemini;
        if (is_refused && heights_[targets_[member] - 1] == none)
          report(member, "the provider does not take this recursion");
        enter(targets_[member] - 1);
      } else if (is_schema_[member]) {
        enter(member);
      } else if (name == "properties" && target_ == dialect::gemini) {
        // Gemini unrolls a cycle that passes through an optional member.
        const table<bool> is_required = required_members(schema, member);
        for (const value_id inner : json_.children(member)) {
          if (is_required[inner - member]) enter(inner);
        }
      } else if (holds_schemas(name) && find_keyword(name) != schema_keyword::annotation) {
        for (const value_id inner : json_.children(member)) enter(inner);
      }
    }
    if (has_type(schema, "object") || has_type(schema, "array")) ++below;
    heights_[schema] = below + 1;
    return below;
  }

  const schema_document& json_;
  dialect target_;
  work_budget budget_;
  references references_;
  table<bool> is_schema_;
  table<value_id> targets_;       // of each `$ref`, plus one
  table<std::uint32_t> heights_;  // plus one; `none` while being measured
  total properties_{"properties", openai_limit::properties};
  total enum_values_{"enum values", openai_limit::enum_values};
  total characters_{"characters of names and literals", openai_limit::characters};
  total optional_{"optional members", anthropic_max_optional};
  total unions_{"members that are unions", anthropic_max_unions};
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
