#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include <strictly/detail/core/build_problem.hpp>
#include <strictly/detail/regex/string_language.hpp>
#include <strictly/detail/regex/string_problem.hpp>
#include <strictly/detail/regex/string_rule.hpp>

namespace strictly::detail {

// The language of a member's rule. What the compiler could not find out, that the automaton is too large or
// accepts nothing, throws `std::invalid_argument` with the member's name.
inline std::shared_ptr<const string_language> language_of_member(const string_rule& rule) {
  language_result made = make_string_language(rule);
  if (!made.problem && !made.language->empty()) return std::move(made.language);
  const string_problem problem = made.problem ? made.problem : no_string_fits;
  std::string message;
  build_problem{"its constraints cannot be enforced", rule.place, problem.cause}.append_message(message);
  throw std::invalid_argument{message};
}

}  // namespace strictly::detail
