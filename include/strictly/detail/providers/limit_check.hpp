#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <strictly/detail/core/build_problem.hpp>
#include <strictly/detail/emit/definitions.hpp>
#include <strictly/detail/providers/rules.hpp>

namespace strictly::detail {

// Walks the shape of a type in the way that its schema is written: the root, then each definition. It indexes
// pointers and not spans, so that 5,000 properties fit in Clang's budget of evaluation steps.
class limit_check {
 public:
  constexpr limit_check(const shape& value, dialect target)
      : nodes_(value.nodes.data()),
        edges_(value.edges.data()),
        definitions_(value),
        rules_(rules_of(target)) {}

  constexpr build_problem run(node_id root) {
    count(root, 0, {nodes_[root].name});
    for (const node_id id : definitions_.nodes()) {
      characters_ += definitions_.name(id).size();
      count(id, 0, {nodes_[id].name});
    }
    return problem_;
  }

 private:
  // Keeps the first problem.
  constexpr void require(bool holds, const type_place& place, const char* cause) {
    if (!holds && problem_.cause.empty()) problem_ = {cause, place};
  }

  constexpr void count_use(node_id id, std::uint32_t levels, const type_place& place) {
    require(rules_.takes_recursion || !definitions_.holds_itself(id), place,
            "Anthropic and Gemini take no recursive type; use a flat list with ids");
    if (!definitions_.has(id) && problem_.cause.empty()) count(id, levels, place);
  }

  // `levels` objects stand around the node.
  constexpr void count(node_id id, std::uint32_t levels, const type_place& place) {
    const shape_node& node = nodes_[id];
    require(node.kind != node_kind::any || !rules_.is_strict, place,
            "strict mode has no boost::json::value; use a described type, or decode locally");
    if (node.kind < node_kind::string_enum) return;
    if (node.kind < node_kind::array) return count_enum(node, place);
    require(node.kind != node_kind::object || ++levels <= rules_.max_levels, place,
            "OpenAI takes at most 10 levels of nesting; flatten the type");
    if (node.target != none) count_use(node.target, levels, place);
    const bool is_named = !node.name.empty();
    for (const shape_edge *edge = edges_ + node.edges.first, *const last = edge + node.edges.size;
         edge != last; ++edge) {
      const type_place inner = is_named ? type_place{node.name, edge->name} : place;
      if (node.kind == node_kind::object) count_property(*edge, inner);
      count_use(edge->target, levels, inner);
    }
  }

  constexpr void count_property(const shape_edge& edge, const type_place& place) {
    require(++properties_ <= rules_.max_properties, place,
            "OpenAI takes at most 5,000 properties in a schema; split the type");
    count_characters(edge.name.size(), place);
    // A description beside a reference is written as an `anyOf` too.
    const bool is_union = nodes_[edge.target].kind == node_kind::choice ||
                          (definitions_.has(edge.target) && !edge.description.empty());
    require(!is_union || ++unions_ <= rules_.max_union_members, place,
            "Anthropic takes at most 16 optional or variant members; use fewer");
  }

  constexpr void count_enum(const shape_node& node, const type_place& place) {
    require((enum_values_ += node.edges.size) <= rules_.max_enum_values, place,
            "OpenAI takes at most 1,000 enum values in a schema; use std::string");
    std::size_t size = 0;
    for (std::uint32_t i = 0; i != node.edges.size; ++i) size += edges_[node.edges.first + i].name.size();
    require(node.edges.size <= provider_rules::large_enum || size <= rules_.max_large_enum_characters, place,
            "OpenAI takes at most 15,000 characters in an enum of over 250 values; shorten them");
    count_characters(size, place);
  }

  constexpr void count_characters(std::size_t size, const type_place& place) {
    require((characters_ += size) <= rules_.max_characters, place,
            "OpenAI takes at most 120,000 characters of names and enum values; shorten them");
  }

  const shape_node* nodes_;
  const shape_edge* edges_;
  definitions definitions_;
  provider_rules rules_;
  build_problem problem_{};
  std::size_t properties_ = 0;
  std::size_t enum_values_ = 0;
  std::size_t characters_ = 0;
  std::size_t unions_ = 0;
};

// The first reason for which the provider would refuse the schema of a type, sent under this name or else
// under its own.
constexpr build_problem find_limit_problem(const shape& value, dialect target, std::string_view name = {}) {
  if (!rules_of(target).is_hosted) return {};
  if (name.empty()) name = value.nodes[value.root].name;
  // For Gemini a name starts with a letter or an underscore.
  if (!is_valid_name(name) || (target == dialect::gemini && name[0] <= '9')) {
    return {"a provider takes a name of at most 64 letters, digits, _ and -; use about{.name = ...}", {name}};
  }
  return limit_check{value, target}.run(value.root);
}

}  // namespace strictly::detail
