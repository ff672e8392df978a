#pragma once

#include <cstdint>
#include <string_view>

#include <strictly/detail/shape/shape.hpp>

namespace strictly::detail {

// Writes the key of the object with which a local model refuses: "refusal", with as many underscores as set
// it apart from every member that the root declares. `out` takes `append(const char*, size)`.
template <class Text>
constexpr void append_refusal_key(Text& out, const shape& value) {
  constexpr std::string_view stem = "refusal";
  std::size_t size = stem.size();
  table<bool> seen(static_cast<std::uint32_t>(value.nodes.size()));
  table<node_id> roots;
  roots.add(value.root);
  for (std::uint32_t i = 0; i != roots.size(); ++i) {
    if (std::exchange(seen[roots[i]], true)) continue;
    const shape_node& node = value.nodes[roots[i]];
    if (node.kind == node_kind::reference) roots.add(node.target);
    for (const shape_edge& edge : value.edges_of(node)) {
      if (node.kind == node_kind::choice) roots.add(edge.target);
      if (node.kind == node_kind::object && edge.name.size() >= size && edge.name.starts_with(stem) &&
          edge.name.find_first_not_of('_', stem.size()) == std::string_view::npos) {
        size = edge.name.size() + 1;
      }
    }
  }
  out.append(stem.data(), static_cast<std::uint32_t>(stem.size()));
  for (; size != stem.size(); --size) out.append("_", 1U);
}

}  // namespace strictly::detail
