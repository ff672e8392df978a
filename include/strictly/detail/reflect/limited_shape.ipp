#pragma once

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/json/writer.hpp>
#include <strictly/detail/providers/limit_check.hpp>
#include <strictly/detail/reflect/limited_shape.hpp>
#include <strictly/detail/regex/string_match.hpp>

namespace strictly::detail {

[[noreturn]] inline void throw_problem(const build_problem& problem) {
  std::string message;
  problem.append_message(message);
  throw std::invalid_argument{message};
}

STRICTLY_DECL void throw_unless_accepted(const shape& value, dialect target, std::string_view name) {
  if (const build_problem problem = find_limit_problem(value, target, name); !problem.cause.empty())
    throw_problem(problem);
}

// Replaces the string at or below one member with an enum.
struct string_limiter {
  shape_storage& tables;
  const choice_list& values;
  index_range names;  // an edge for each distinct value
  type_place place;

  // Other members may share the nodes on the way to the string, so each is copied.
  node_id copy_down(node_id id) {
    shape_node node = tables.nodes[id];
    if (node.kind == node_kind::string_enum) throw_problem({"a member is given two lists of choices", place});
    if (node.kind == node_kind::string) {
      check(node.rule == none ? string_rule{} : tables.strings[node.rule]);
      node = {.kind = node_kind::string_enum, .edges = names, .description = node.description};
    } else if (node.kind == node_kind::array) {
      node.target = copy_down(node.target);
      if (node.unique && tables.nodes[node.target].kind == node_kind::string_enum &&
          node.min_count > names.size) {
        throw_problem({"the set needs more elements than there are choices", place});
      }
    } else {  // an optional or a pointer, which is a choice of its value and null
      const shape_edge null = tables.edges[node.edges.first + 1];
      node.edges.first = tables.edges.add({.target = copy_down(tables.edges[node.edges.first].target)});
      tables.edges.add(null);
    }
    return tables.nodes.add(node);
  }

  void check(const string_rule& rule) const {
    if (values.empty()) throw_problem({"the list of choices is empty", place});
    const auto wrong = first_mismatch(rule, values);
    if (!wrong) throw_problem({wrong.error().cause, place});
    if (*wrong != values.size())
      throw_problem({"a choice is not UTF-8 or breaks a constraint", place, json_quoted(values[*wrong])});
  }
};

STRICTLY_DECL void limited_shape::limit(slice<std::uint32_t> member_edges, choice_list values) {
  // Moving a vector leaves its strings where they are.
  const choice_list& kept = lists_.emplace_back(std::move(values));
  index_range names{tables_.edges.size(), 0};
  hash_index seen;
  for (const std::string& value : kept) {
    const auto is_same = [&](std::uint32_t known) {
      return tables_.edges[names.first + known].name == value;
    };
    if (seen.find_or_add(hash_text(value), is_same) != names.size) continue;
    tables_.edges.add({.name = value});
    ++names.size;
  }
  for (const std::uint32_t edge : member_edges) {
    const auto has_edge = [&](const shape_node& node) {
      return edge >= node.edges.first && edge < node.edges.end();
    };
    const type_place place{std::find_if(tables_.nodes.begin(), tables_.nodes.end(), has_edge)->name,
                           tables_.edges[edge].name};
    const node_id limited = string_limiter{tables_, kept, names, place}.copy_down(tables_.edges[edge].target);
    tables_.edges[edge].target = limited;
  }
}

}  // namespace strictly::detail
