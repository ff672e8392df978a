#pragma once

#include <cstddef>
#include <expected>
#include <string>

#include <strictly/detail/core/build_mode.hpp>
#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/regex/string_problem.hpp>
#include <strictly/detail/regex/string_rule.hpp>

namespace strictly::detail {

// The index of the first text that is not UTF-8 or breaks the rule, or else the number of texts. It lets code
// about types check strings without compiling the automata. Each call builds the rule's automaton anew.
STRICTLY_DECL std::expected<std::size_t, string_problem> first_mismatch(const string_rule& rule,
                                                                        slice<std::string> texts);

}  // namespace strictly::detail

#ifndef STRICTLY_SEPARATE_COMPILATION
#include <strictly/detail/regex/string_match.ipp>
#endif
