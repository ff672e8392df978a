#pragma once

#include <strictly/detail/core/table.hpp>
#include <strictly/detail/shape/shape.hpp>

namespace strictly::detail {

// Finds the leaves of a node: the nodes that it stands for through any number of choices and references.
class choice_flattener {
 public:
  // The node and the edge of it that led to another node. A reference has no edge.
  struct way_in {
    node_id from = none;
    std::uint32_t edge = none;
  };

  constexpr explicit choice_flattener(const shape& source)
      : nodes_(source.nodes.data()),
        edges_(source.edges.data()),
        visits_(static_cast<std::uint32_t>(source.nodes.size())) {}

  // Replaces `leaves` with those of `id`, each once, the nearest first. Returns how many steps that took.
  constexpr std::uint32_t flatten(node_id id, table<node_id>& leaves) {
    std::uint32_t steps = 0;
    ++round_;
    const auto reach = [&](node_id next, way_in way) {
      ++steps;
      if (visits_[next].round == round_) return;
      visits_[next] = {round_, way};
      leaves.add(next);
    };
    // `leaves` is also the queue of nodes to visit: those before `kept` are known to be leaves.
    leaves.truncate(0);
    reach(id, {});
    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i != leaves.size(); ++i) {
      const node_id at = leaves[i];
      const shape_node& node = nodes_[at];
      if (node.kind == node_kind::reference) {
        reach(node.target, {at});
      } else if (node.kind == node_kind::choice) {
        for (std::uint32_t e = 0; e != node.edges.size; ++e)
          reach(edges_[node.edges.first + e].target, {at, e});
      } else {
        leaves[kept++] = at;
      }
    }
    leaves.truncate(kept);
    return steps;
  }

  // How the latest `flatten` first came to a node.
  [[nodiscard]] constexpr way_in way_to(node_id id) const { return visits_[id].way; }

 private:
  struct visit {
    std::uint32_t round = 0;
    way_in way{};
  };

  const shape_node* nodes_;
  const shape_edge* edges_;
  table<visit> visits_;
  std::uint32_t round_ = 0;
};

}  // namespace strictly::detail
