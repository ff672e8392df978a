#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/detail/regex/automaton_algebra.hpp>
#include <strictly/detail/regex/string_language.hpp>
#include <strictly/engine/json_schema/value_sets.hpp>

namespace strictly::detail {

[[noreturn]] inline void refuse_string(const value_sets& sets, const string_problem& problem) {
  std::string cause{problem.cause};
  if (problem.offset != none) cause += " (at byte " + std::to_string(problem.offset) + " of the pattern)";
  sets.refuse(problem.fault == string_fault::too_large    ? schema_errc::too_large
              : problem.fault == string_fault::bad_syntax ? schema_errc::invalid
                                                          : schema_errc::unsupported,
              cause);
}

// Takes the result of an operation on automata, and charges for it.
inline automaton_ptr paid_for(value_sets& sets, automaton_ptr dfa) {
  if (!dfa) refuse_string(sets, automaton_too_large);
  sets.budget.spend(40 + dfa->ranges().size() + std::uint64_t{dfa->size()} * (16 + dfa->class_count()) / 4);
  return dfa;
}

// `stated` keeps the pattern and the format for those who write a shape out again.
inline set_id add_strings(value_sets& sets, language_result made, string_rule stated = {}) {
  if (!made.language) refuse_string(sets, made.problem);
  sets.budget.spend(8 + made.language->work() / 4);
  if (made.language->empty()) return nothing;
  stated.language = made.language.get();
  sets.languages.add(std::move(made.language));
  return sets.add({.kind = node_kind::string, .rule = sets.strings.add(stated)});
}

// `id` is a `string` set in these.
inline string_rule rule_of(const value_sets& sets, set_id id) {
  return id == all::strings ? string_rule{} : sets.strings[sets[id].rule];
}

inline automaton_ptr dfa_of(const value_sets& sets, set_id id) {
  return id == all::strings ? nullptr : rule_of(sets, id).language->dfa();
}

inline length_bounds lengths_of(const value_sets& sets, set_id id) {
  if (id == all::strings) return {0, unbounded};
  const string_language& language = *rule_of(sets, id).language;
  return {language.min_length(), language.max_length()};
}

inline bool has_string(value_sets& sets, set_id id, std::string_view text) {
  sets.budget.spend(1 + text.size() / 16);
  return id == all::strings || rule_of(sets, id).language->matches(text);
}

// The strings of `id` that are within these lengths and that `dfa`, unless it is null, accepts.
inline set_id narrow_strings(value_sets& sets, set_id id, automaton_ptr dfa, length_bounds lengths,
                             const string_rule& also_stated = {}) {
  const auto [min, max] = lengths_of(sets, id);
  const auto [by_min, by_max] = lengths;
  if (std::max(min, by_min) > std::min(max, by_max)) return nothing;
  if (const automaton_ptr own = dfa_of(sets, id)) {
    dfa = !dfa || dfa == own ? own : paid_for(sets, intersect(*own, *dfa));
  }
  string_rule stated = rule_of(sets, id);
  const auto differ = [](std::string_view x, std::string_view y) {
    return !x.empty() && !y.empty() && x != y;
  };
  const bool has_two_formats = differ(stated.format, also_stated.format);
  const bool has_two_rules = has_two_formats || differ(stated.pattern, also_stated.pattern);
  if (stated.pattern.empty()) stated.pattern = also_stated.pattern;
  if (stated.format.empty()) stated.format = also_stated.format;
  stated.min_length = std::max(stated.min_length, also_stated.min_length);
  stated.max_length = std::min(stated.max_length, also_stated.max_length);
  const set_id narrowed = add_strings(
      sets, make_string_language(std::move(dfa), std::max(min, by_min), std::min(max, by_max)), stated);
  if (narrowed == nothing) return nothing;
  sets.sets[narrowed].is_approximate = sets[id].is_approximate || has_two_formats;
  sets.sets[narrowed].has_two_rules = sets[id].has_two_rules || has_two_rules;
  return narrowed;
}

inline set_id intersect_strings(value_sets& sets, set_id a, set_id b) {
  if (a == all::strings || b == all::strings) return a == all::strings ? b : a;
  const set_id common = narrow_strings(sets, a, dfa_of(sets, b), lengths_of(sets, b), rule_of(sets, b));
  if (common != nothing && sets[b].is_approximate) sets.sets[common].is_approximate = true;
  if (common != nothing && sets[b].has_two_rules) sets.sets[common].has_two_rules = true;
  return common;
}

// The strings that a schema's keywords admit. Each distinct pattern is built once.
inline set_id stated_strings(value_sets& sets, const string_rule& rule) {
  const std::uint64_t hash = mix_hash(hash_text(rule.pattern, hash_text(rule.format)),
                                      std::uint64_t{rule.min_length} << 32 | rule.max_length);
  const set_id known = sets.stated_strings.find(hash, [&](set_id id) {
    const string_rule other = rule_of(sets, id);
    return other.pattern == rule.pattern && other.format == rule.format &&
           other.min_length == rule.min_length && other.max_length == rule.max_length;
  });
  if (known != none) return known;
  set_id made = nothing;
  if (!rule.pattern.empty() && rule.format.empty() &&
      (rule.min_length != 0 || rule.max_length != unbounded)) {
    made = stated_strings(sets, {.pattern = rule.pattern});
    if (made != nothing) made = narrow_strings(sets, made, nullptr, {rule.min_length, rule.max_length}, rule);
  } else {
    sets.budget.spend(rule.pattern.empty() ? 0 : 100 + 8 * rule.pattern.size());
    language_result result = make_string_language(rule);
    if (result.language && result.language->dfa() && !rule.pattern.empty()) {
      paid_for(sets, result.language->dfa());
    }
    made = add_strings(sets, std::move(result), rule);
  }
  if (made != nothing) sets.stated_strings.add(hash, made);
  return made;
}

// The automata of some formats leave out rare values (the year 0000, leap seconds, Punycode). This matches
// at least those, so that they can be kept out of a complement too.
constexpr std::string_view unmasked_values_of(std::string_view format) {
  if (format == "date" || format == "time" || format == "date-time") return R"(^0000-\d\d-|\d\d:\d\d:60)";
  return format == "hostname" ? R"((^|\.)[xX][nN]--)" : "";
}

// The pieces of the result are disjoint.
inline set_id subtract_strings(value_sets& sets, set_id a, set_id b) {
  if (b == all::strings) return nothing;
  if (sets[b].is_approximate) {
    sets.refuse(schema_errc::unsupported, "it calls for the complement of a combination of formats");
  }
  const auto [min, max] = lengths_of(sets, b);
  automaton_ptr removed = dfa_of(sets, b);
  const std::string_view unmasked = unmasked_values_of(rule_of(sets, b).format);
  if (!unmasked.empty()) {
    removed = paid_for(sets, unite(*removed, *dfa_of(sets, stated_strings(sets, {.pattern = unmasked}))));
  }
  if (narrow_strings(sets, a, removed, {min, max}) == nothing) return a;
  table<set_id> pieces;
  if (min != 0) pieces.add(narrow_strings(sets, a, nullptr, {0, min - 1}));
  if (max < unbounded - 1) pieces.add(narrow_strings(sets, a, nullptr, {max + 1, unbounded}));
  if (removed) {
    pieces.add(narrow_strings(sets, a, paid_for(sets, complement(*removed)), {min, max}));
    if (pieces.back() != nothing && !unmasked.empty()) sets.sets[pieces.back()].is_approximate = true;
  }
  return sets.unite(pieces.view());
}

// The names of these parts that the `string` set `id` has.
inline table<std::string_view> names_within(value_sets& sets, set_id id, std::span<const set_part> parts) {
  table<std::string_view> names;
  for (const set_part& part : parts) {
    if (part.key == none && has_string(sets, id, part.name)) names.add(part.name);
  }
  return names;
}

inline set_id subtract_names(value_sets& sets, set_id id, std::span<const set_part> parts) {
  const table<std::string_view> names = names_within(sets, id, parts);
  if (names.empty()) return id;
  return narrow_strings(sets, id, paid_for(sets, automaton_without_words(names.view())), {0, unbounded});
}

// A `string_enum` set as a `string` set.
inline set_id as_language(value_sets& sets, set_id id) {
  if (sets[id].kind == node_kind::string) return id;
  const table<std::string_view> names = names_within(sets, all::strings, sets.parts_of(id));
  return narrow_strings(sets, all::strings, paid_for(sets, automaton_of_words(names.view())), {0, unbounded});
}

}  // namespace strictly::detail
