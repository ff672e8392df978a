#pragma once

// Grammars of plain text, with no quotes and no escapes.

#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/regex/automaton_algebra.hpp>
#include <strictly/detail/regex/string_language.hpp>
#include <strictly/grammar.hpp>

namespace strictly {

namespace detail {

inline grammar bare_grammar(const language_result& made, const char* what) {
  if (made.problem || made.language->empty()) {
    throw std::invalid_argument{std::string{"strictly: "} + what + ": " +
                                (made.problem ? std::string{made.problem.cause} : "no text matches")};
  }
  struct storage {
    std::shared_ptr<const string_language> language;
    string_rule rule;
    shape_node node{.kind = node_kind::string, .rule = 0};
  };
  const auto owner =
      std::make_shared<const storage>(storage{made.language, {.language = made.language.get()}});
  return *make_grammar({.nodes = {&owner->node, 1}, .edges = {}, .numbers = {}, .strings = {&owner->rule, 1}},
                       owner, {.is_bare = true});
}

}  // namespace detail

// Text that an ECMA-262 pattern matches from start to end. Throws `std::invalid_argument`.
inline grammar text_matching(std::string_view pattern) {
  // Checked alone first, so that a stray parenthesis cannot escape the anchors.
  if (const detail::string_problem problem = detail::parse_pattern(pattern).problem) {
    return detail::bare_grammar({nullptr, problem}, "bad pattern");
  }
  const std::string anchored = "^(?:" + std::string{pattern} + ")$";
  return detail::bare_grammar(detail::make_string_language({.pattern = anchored}), "bad pattern");
}

// Exactly one of the texts in a range. Throws `std::invalid_argument`.
template <class Texts = std::initializer_list<std::string_view>>
grammar text_one_of(const Texts& choices) {
  const std::vector<std::string_view> words(std::begin(choices), std::end(choices));
  for (const std::string_view word : words) {
    if (!detail::is_valid_utf8(word)) throw std::invalid_argument{"strictly: bad choices: one is not UTF-8"};
  }
  detail::automaton_ptr dfa = detail::automaton_of_words(words);
  return detail::bare_grammar(dfa ? detail::make_string_language(dfa, 0, detail::unbounded)
                                  : detail::language_result{nullptr, detail::automaton_too_large},
                              "bad choices");
}

}  // namespace strictly
