#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <strictly/detail/number/number_range.hpp>
#include <strictly/detail/reflect/add_type.hpp>
#include <strictly/detail/regex/string_check.hpp>

// The shape of a type as a constant, and the checks that may fail the build.

namespace strictly::detail {

struct shape_summary {
  std::uint32_t nodes = 0;
  std::uint32_t edges = 0;
  std::uint32_t numbers = 0;
  std::uint32_t strings = 0;
  std::uint64_t fingerprint = 0;
  build_problem problem{};
};

constexpr shape_summary summarise(const shape_draft& draft) {
  return {draft.nodes.size(),   draft.edges.size(), draft.numbers.size(),
          draft.strings.size(), fingerprint(draft), draft.problem};
}

// Memory that is allocated during constant evaluation cannot be kept. So a type is drafted twice: once to
// learn the sizes of its tables, and once to fill arrays of those sizes.
template <class T>
inline constexpr shape_summary summary_of = summarise(draft_of<T>());

template <class T>
constexpr void copy_table(const table<T>& source, T* out) {
  for (const T *at = source.begin(), *const last = source.end(); at != last;) *out++ = *at++;
}

template <std::uint32_t Nodes, std::uint32_t Edges, std::uint32_t Numbers, std::uint32_t Strings>
struct shape_tables {
  // Each array has a spare element, because none may be of size zero.
  shape_node nodes[Nodes + 1]{};
  shape_edge edges[Edges + 1]{};
  number_rule numbers[Numbers + 1]{};
  string_rule strings[Strings + 1]{};
  type_place number_places[Numbers + 1]{};
  node_id root = 0;

  constexpr explicit shape_tables(const shape_draft& draft) : root(draft.root) {
    copy_table(draft.nodes, nodes);
    copy_table(draft.edges, edges);
    copy_table(draft.numbers, numbers);
    copy_table(draft.strings, strings);
    copy_table(draft.number_places, number_places);
    for (std::uint32_t i = 0; i != Strings; ++i) strings[i].place = draft.string_places[i];
  }

  [[nodiscard]] constexpr shape view() const {
    return {{nodes, Nodes}, {edges, Edges}, {numbers, Numbers}, {strings, Strings}, root};
  }
};

// `Fingerprint` is in the symbol's name, so two source files that see different annotations get two tables.
template <class T, std::uint64_t Fingerprint>
inline constexpr shape_tables<summary_of<T>.nodes, summary_of<T>.edges, summary_of<T>.numbers,
                              summary_of<T>.strings>
    tables_with{draft_of<T>()};

constexpr build_problem problem_of_rule(const number_rule& rule, type_place place) {
  return {!rule.has_constraints() || is_satisfiable(rule) ? type_fault::ok : type_fault::unsatisfiable,
          place};
}

constexpr build_problem problem_of_rule(const string_rule& rule, type_place place) {
  const string_problem problem = check_string_rule(rule);
  switch (problem.fault) {
    case string_fault::ok: return {};
    case string_fault::unsatisfiable: return {type_fault::unsatisfiable, place};
    case string_fault::unknown_format: return {type_fault::bad_format, place};
    default: return {type_fault::bad_pattern, place, problem.cause};
  }
}

// Each rule is checked in a variable of its own, because the compiler limits the steps for each variable.
template <const auto& Rule, const type_place& Place>
inline constexpr build_problem rule_problem = problem_of_rule(Rule, Place);

template <const auto& Tables, std::size_t... Number, std::size_t... String>
constexpr build_problem first_rule_problem(std::index_sequence<Number...> /*numbers*/,
                                           std::index_sequence<String...> /*strings*/) {
  const build_problem problems[] = {rule_problem<Tables.numbers[Number], Tables.number_places[Number]>...,
                                    rule_problem<Tables.strings[String], Tables.strings[String].place>...,
                                    {}};
  for (const build_problem& problem : problems) {
    if (!problem.cause.empty()) return problem;
  }
  return {};
}

template <class T>
constexpr build_problem find_problem() {
  if constexpr (!summary_of<T>.problem.cause.empty()) {
    return summary_of<T>.problem;
  } else {
    return first_rule_problem<tables_with<T, summary_of<T>.fingerprint>>(
        std::make_index_sequence<summary_of<T>.numbers>{}, std::make_index_sequence<summary_of<T>.strings>{});
  }
}

template <class T>
inline constexpr build_problem problem_of = find_problem<T>();

template <std::uint64_t Fingerprint, bool Supported>
struct identity {
  static constexpr std::uint64_t fingerprint = Fingerprint;
  static constexpr bool is_supported = Supported;
};

// Every template that depends on annotations has this as its last, defaulted parameter. If one source file
// sees the annotations of `T` and another does not, the two then get different instantiations. Without it the
// linker would keep just one of them. Naming this type also fails the build if `T` cannot be used.
template <class T>
using identity_of = identity<summary_of<T>.fingerprint, require_no_problem<problem_of<T>>()>;

// Stands in for a type that has failed the build, so that one mistake gives one message.
inline constexpr shape_node empty_object[] = {{.kind = node_kind::object, .name = "value"}};

template <class T, class Identity>
constexpr shape make_shape() {
  if constexpr (Identity::is_supported) {
    return tables_with<T, Identity::fingerprint>.view();
  } else {
    return {.nodes = empty_object, .edges = {}, .numbers = {}, .strings = {}};
  }
}

// The JSON values that stand for a `T`. Its root is an object with a name.
template <class T, class Identity = identity_of<T>>
inline constexpr shape shape_of = make_shape<T, Identity>();

}  // namespace strictly::detail
