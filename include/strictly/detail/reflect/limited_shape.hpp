#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/core/utf8.hpp>
#include <strictly/detail/providers/limit_check.hpp>
#include <strictly/detail/regex/string_language.hpp>
#include <strictly/detail/shape/shape.hpp>

namespace strictly::detail {

using choice_list = std::vector<std::string>;

[[noreturn]] inline void throw_at(type_place place, std::string_view cause) {
  std::string message = "strictly: ";
  message.append(place.type).append(place.member.empty() ? "" : "::").append(place.member);
  throw std::invalid_argument{message.append(": ").append(cause)};
}

// For the shape of a type that was changed at run time.
inline void throw_unless_accepted(const shape& value, dialect target, std::string_view name = {}) {
  const build_problem problem = find_limit_problem(value, target, name);
  if (!problem.cause.empty()) throw_at(problem.place, problem.cause);
}

// A copy of a type's shape in which some strings have become enums.
class limited_shape {
 public:
  explicit limited_shape(const shape& original) : view_(original) {
    for (const shape_node& node : original.nodes) nodes_.add(node);
    for (const shape_edge& edge : original.edges) edges_.add(edge);
  }

  [[nodiscard]] const shape& view() const { return view_; }

  void limit(std::span<const std::uint32_t> member_edges, choice_list values) {
    // Moving a vector leaves its strings where they are.
    lists_.add(std::move(values));
    index_range names{edges_.size(), 0};
    hash_index seen;
    for (const std::string& value : lists_.back()) {
      const auto is_same = [&](std::uint32_t known) { return edges_[names.first + known].name == value; };
      if (seen.find_or_add(std::hash<std::string_view>{}(value), is_same) != names.size) continue;
      edges_.add({.name = value});
      ++names.size;
    }
    for (const std::uint32_t edge : member_edges) {
      const node_id limited = copy_down(edges_[edge].target, names, place_of(edge));
      edges_[edge].target = limited;
    }
    view_.nodes = nodes_.view();
    view_.edges = edges_.view();
  }

 private:
  [[nodiscard]] type_place place_of(std::uint32_t edge) const {
    for (const shape_node& node : nodes_) {
      if (edge >= node.edges.first && edge < node.edges.end()) return {node.name, edges_[edge].name};
    }
    return {};
  }

  // Other members may share the nodes on the way to the string, so each is copied.
  node_id copy_down(node_id id, index_range names, type_place place) {
    shape_node node = nodes_[id];
    if (node.kind == node_kind::string_enum) throw_at(place, "it is given two lists of choices");
    if (node.kind == node_kind::string) {
      check(node.rule == none ? string_rule{} : view_.strings[node.rule], names, place);
      node = {.kind = node_kind::string_enum, .edges = names, .description = node.description};
    } else if (node.kind == node_kind::array) {
      node.target = copy_down(node.target, names, place);
      if (node.unique && nodes_[node.target].kind == node_kind::string_enum && node.min_count > names.size) {
        throw_at(place, "the set needs more elements than there are choices");
      }
    } else {
      const node_id value = copy_down(edges_[node.edges.first].target, names, place);
      const shape_edge null = edges_[node.edges.first + 1];
      node.edges.first = edges_.add({.target = value});
      edges_.add(null);
    }
    return nodes_.add(node);
  }

  void check(const string_rule& rule, index_range names, type_place place) const {
    if (names.size == 0) throw_at(place, "the list of choices is empty");
    const language_result made = make_string_language(rule);
    if (made.problem) throw_at(place, made.problem.cause);
    for (std::uint32_t i = names.first; i != names.end(); ++i) {
      if (is_valid_utf8(edges_[i].name) && made.language->matches(edges_[i].name)) continue;
      throw_at(place, std::string{"the choice \""}
                          .append(edges_[i].name)
                          .append("\" is no UTF-8 or breaks a constraint"));
    }
  }

  table<shape_node> nodes_;
  table<shape_edge> edges_;
  table<choice_list> lists_;
  shape view_;
};

}  // namespace strictly::detail
