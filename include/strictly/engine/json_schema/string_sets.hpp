#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/detail/core/slice.hpp>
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

inline string_terms terms_of(const value_sets& sets, set_id id) {
  return id == all::strings ? string_terms{} : rule_of(sets, id).language->terms();
}

inline std::uint64_t parsing_steps(std::string_view text) { return text.empty() ? 0 : 100 + 8 * text.size(); }

inline bool has_string(value_sets& sets, set_id id, std::string_view text) {
  sets.budget.spend(1 + text.size() / 16);
  if (id == all::strings) return true;
  const string_language& language = *rule_of(sets, id).language;
  if (!language.has_partial_format()) return language.matches(text);
  sets.budget.spend(parsing_steps(text));
  const format_verdict verdict = judge_terms(language.terms(), text);
  if (verdict == format_verdict::unknown) {
    refuse_string(sets,
                  {string_fault::partial_format,
                   "a listed string lies beyond the enforced part of regex, idn-hostname or idn-email"});
  }
  return verdict == format_verdict::valid;
}

// The strings of `id` that also meet these terms.
inline set_id narrow_strings(value_sets& sets, set_id id, string_terms terms,
                             const string_rule& also_stated = {}) {
  const string_terms own = terms_of(sets, id);
  terms.lengths.narrow(own.lengths);
  if (terms.lengths.min > terms.lengths.max) return nothing;
  terms.formats |= own.formats;
  if (own.dfa)
    terms.dfa =
        !terms.dfa || terms.dfa == own.dfa ? own.dfa : paid_for(sets, intersect(*own.dfa, *terms.dfa));
  string_rule stated = rule_of(sets, id);
  const auto differ = [](std::string_view x, std::string_view y) {
    return !x.empty() && !y.empty() && x != y;
  };
  const bool has_two_rules =
      differ(stated.format, also_stated.format) || differ(stated.pattern, also_stated.pattern);
  if (stated.pattern.empty()) stated.pattern = also_stated.pattern;
  if (stated.format.empty()) stated.format = also_stated.format;
  stated.min_length = std::max(stated.min_length, also_stated.min_length);
  stated.max_length = std::min(stated.max_length, also_stated.max_length);
  const set_id narrowed = add_strings(sets, make_string_language(terms), stated);
  if (narrowed == nothing) return nothing;
  sets.sets[narrowed].has_two_rules = sets[id].has_two_rules || has_two_rules;
  return narrowed;
}

inline set_id intersect_strings(value_sets& sets, set_id a, set_id b) {
  if (a == all::strings || b == all::strings) return a == all::strings ? b : a;
  const set_id common = narrow_strings(sets, a, terms_of(sets, b), rule_of(sets, b));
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
    if (made != nothing)
      made = narrow_strings(sets, made, {.lengths = {rule.min_length, rule.max_length}}, rule);
  } else {
    sets.budget.spend(parsing_steps(rule.pattern));
    language_result result = make_string_language(rule);
    if (result.language && result.language->dfa() && !rule.pattern.empty()) {
      paid_for(sets, result.language->dfa());
    }
    made = add_strings(sets, std::move(result), rule);
  }
  if (made != nothing) sets.stated_strings.add(hash, made);
  return made;
}

// The pieces of the result are disjoint.
inline set_id subtract_strings(value_sets& sets, set_id a, set_id b) {
  if (b == all::strings) return nothing;
  const string_terms removed = terms_of(sets, b);
  if (narrow_strings(sets, a, removed) == nothing) return a;
  const auto [min, max] = removed.lengths;
  table<set_id> pieces;
  if (min != 0) pieces.add(narrow_strings(sets, a, {.lengths = {0, min - 1}}));
  if (max < unbounded - 1) pieces.add(narrow_strings(sets, a, {.lengths = {max + 1, unbounded}}));
  // No string of `a` fails a format that `a` has too.
  const format_set formats = removed.formats & ~terms_of(sets, a).formats;
  if ((formats & partial_formats) != 0) {
    refuse_string(sets, {string_fault::partial_format,
                         "the formats regex, idn-hostname and idn-email cannot be negated"});
  }
  const auto dfa = with_formats(removed.dfa, formats, format_values::with_rare);
  if (!dfa) refuse_string(sets, automaton_too_large);
  if (*dfa) pieces.add(narrow_strings(sets, a, {paid_for(sets, complement(**dfa)), removed.lengths}));
  return sets.unite(pieces.view());
}

// The names of these parts that the `string` set `id` has.
inline table<std::string_view> names_within(value_sets& sets, set_id id, slice<set_part> parts) {
  table<std::string_view> names;
  for (const set_part& part : parts) {
    if (part.key == none && has_string(sets, id, part.name)) names.add(part.name);
  }
  return names;
}

inline set_id subtract_names(value_sets& sets, set_id id, slice<set_part> parts) {
  const table<std::string_view> names = names_within(sets, id, parts);
  if (names.empty()) return id;
  return narrow_strings(sets, id, {paid_for(sets, automaton_without_words(names.view()))});
}

// A `string_enum` set as a `string` set.
inline set_id as_language(value_sets& sets, set_id id) {
  if (sets[id].kind == node_kind::string) return id;
  const table<std::string_view> names = names_within(sets, all::strings, sets.parts_of(id));
  return narrow_strings(sets, all::strings, {paid_for(sets, automaton_of_words(names.view()))});
}

}  // namespace strictly::detail
