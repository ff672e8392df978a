#pragma once

#include <cstdint>
#include <string_view>

#include <strictly/detail/core/static_text.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/providers/rules.hpp>
#include <strictly/detail/shape/shape.hpp>

namespace strictly::detail {

// The nodes that a schema writes once, under `$defs`: types that are used twice or hold themselves. All else
// stands in place, where models and servers that follow no reference can read it.
class definitions {
 public:
  constexpr explicit definitions(const shape& value)
      : nodes_(value.nodes.data()),
        edges_(value.edges.data()),
        uses_(static_cast<std::uint32_t>(value.nodes.size())) {
    visit(value.root);
  }

  [[nodiscard]] constexpr const table<node_id>& nodes() const { return defined_; }
  [[nodiscard]] constexpr bool has(node_id id) const { return uses_[id].name.size != 0; }
  [[nodiscard]] constexpr bool holds_itself(node_id id) const { return uses_[id].holds_itself; }

  // Unique, and needs no escaping in JSON or in a pointer.
  [[nodiscard]] constexpr std::string_view name(node_id id) const {
    return {names_.data() + uses_[id].name.first, uses_[id].name.size};
  }

 private:
  struct use {
    std::uint32_t count = 0;
    bool is_open = false;  // its parts are being visited
    bool holds_itself = false;
    index_range name{};
  };

  // A node that is written in place twice also uses each of its parts twice. A third use tells nothing new.
  constexpr void visit(node_id id) {
    const std::uint32_t count = ++uses_[id].count;
    if (uses_[id].is_open) uses_[id].holds_itself = true;
    if (count > 2) return;
    const shape_node& node = nodes_[id];
    const bool is_enum = node.kind == node_kind::string_enum || node.kind == node_kind::constants;
    if (count == 2 &&
        (!node.name.empty() || node.kind == node_kind::object || is_enum || uses_[id].is_open)) {
      define(id);
    }
    if (has(id) || is_enum) return;
    uses_[id].is_open = true;
    if (node.target != none) visit(node.target);
    for (std::uint32_t i = node.edges.first, end = node.edges.end(); i != end; ++i) visit(edges_[i].target);
    uses_[id].is_open = false;
  }

  constexpr void define(node_id id) {
    const std::uint32_t first = names_.size();
    const shape_node& node = nodes_[id];
    // A tag or a map's entry has no name, and goes by its first key.
    const bool by_key = node.name.empty() && node.kind == node_kind::object && node.edges.size != 0;
    for (const char c : by_key ? edges_[node.edges.first].name : node.name)
      names_.add(is_name_character(c) ? c : '_');
    if (names_.size() == first) append_literal(names_, "value");
    const std::uint32_t stem_end = names_.size();
    for (std::uint64_t number = 2; is_taken({names_.data() + first, names_.size() - first}); ++number) {
      names_.truncate(stem_end);
      names_.add('_');
      append_unsigned(names_, number);
    }
    uses_[id].name = {first, names_.size() - first};
    defined_.add(id);
  }

  [[nodiscard]] constexpr bool is_taken(std::string_view wanted) const {
    for (const node_id id : defined_) {
      if (uses_[id].name.size == wanted.size() && name(id) == wanted) return true;
    }
    return false;
  }

  const shape_node* nodes_;
  const shape_edge* edges_;
  table<use> uses_;
  table<node_id> defined_;
  table<char> names_;
};

}  // namespace strictly::detail
