#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <strictly/engine/parse/prepared_shape.hpp>
#include <strictly/parse_options.hpp>

namespace strictly::detail {

inline constexpr parse_errc no_fault{};

// Holds one open array or object to one option: which keys, how many parts, and what the next part must be.
class container_check {
 public:
  container_check(const prepared_shape& rules, node_id id, json_token kind)
      : node_(&rules.nodes[id]), id_(id), is_array_(kind == json_token::array) {
    if (is_array_) {
      expect_element(rules);
    } else {
      missing_ = rules.required_members(id);
    }
  }

  [[nodiscard]] node_id id() const { return id_; }
  [[nodiscard]] const shape_node& node() const { return *node_; }
  [[nodiscard]] bool is_array() const { return is_array_; }
  // The parts that have ended.
  [[nodiscard]] std::uint32_t count() const { return count_; }
  // The node of the next part; `none` if an array is full, or an object is between members.
  [[nodiscard]] node_id expected() const { return expected_; }
  // The next element's index, or the edge of the last declared key.
  [[nodiscard]] std::uint32_t place() const { return is_array_ ? count_ : next_edge_ - 1; }

  [[nodiscard]] bool has_seen(std::uint32_t edge) const {
    if (edge < 64) return (seen_ >> edge & 1) != 0;
    return seen_beyond_ && (seen_beyond_[edge / 64] >> edge % 64 & 1) != 0;
  }

  // A repeat of an undeclared key is left to whoever stores the members.
  parse_errc take_key(const prepared_shape& rules, std::string_view key) {
    if (node_->kind == node_kind::any) {
      expected_ = id_;
      return no_fault;
    }
    const shape_edge* const edges = rules.edges.data() + node_->edges.first;

    std::uint32_t edge = rules.find_name(id_, key);
    if (edge == none) {
      edge = rules.declared_members(id_);
      while (edge != node_->edges.size && !rules.find_option(edges[edge].key, json_token::string, key))
        ++edge;
      if (edge == node_->edges.size) return parse_errc::unknown_member;
      expected_ = edges[edge].target;
    } else {
      if (has_seen(edge)) return parse_errc::repeated_member;
      take_declared(edge, edges[edge]);
    }
    return count_ == node_->max_count ? parse_errc::wrong_count : no_fault;
  }

  // Keys nearly always come in declaration order, and comparing one is cheaper than scanning and finding it.
  // Returns the member whose key came next, or null.
  STRICTLY_INLINE const shape_edge* take_predicted_key(const prepared_shape& rules, scanner& tokens) {
    if (next_edge_ >= rules.plain_members(id_) || has_seen(next_edge_) || count_ == node_->max_count)
      return nullptr;
    const shape_edge& member = rules.edges[node_->edges.first + next_edge_];
    if (!tokens.skip_key(member.name)) return nullptr;
    take_declared(next_edge_, member);
    return &member;
  }

  // `taken` is the option that took the part.
  void end_part(const prepared_shape& rules, node_id taken) {
    if (node_->quotas.size != 0) count_for_quotas(rules, taken);
    ++count_;
    expected_ = none;
    if (is_array_) expect_element(rules);
  }

  [[nodiscard]] parse_errc close(const prepared_shape& rules) const {
    if (missing_ != 0) return parse_errc::missing_member;
    return count_ < node_->min_count || first_unmet_quota(rules) != none ? parse_errc::wrong_count : no_fault;
  }

  [[nodiscard]] std::uint32_t counted_for(std::uint32_t quota) const {
    return tallies_ ? tallies_[quota] : 0;
  }
  [[nodiscard]] std::uint32_t first_unmet_quota(const prepared_shape& rules) const {
    for (std::uint32_t i = 0; i != node_->quotas.size; ++i) {
      const shape_quota& quota = rules.quotas[node_->quotas.first + i];
      if (counted_for(i) < quota.min || counted_for(i) > quota.max) return i;
    }
    return none;
  }

 private:
  void expect_element(const prepared_shape& rules) {
    if (count_ == node_->max_count) return;
    if (count_ < node_->edges.size) {
      expected_ = rules.edges[node_->edges.first + count_].target;
    } else {
      expected_ = node_->kind == node_kind::any ? id_ : node_->target;
    }
  }

  STRICTLY_NOINLINE void count_for_quotas(const prepared_shape& rules, node_id taken) {
    if (expected_ == none || !rules.nodes[expected_].sorts) return;
    if (!tallies_) tallies_ = std::make_unique<std::uint32_t[]>(node_->quotas.size);
    for (const shape_edge& one : rules.edges_of(rules.nodes[expected_])) {
      if (one.counts_for == 0 || !std::ranges::contains(rules.options_of(one.target), taken, &option::node))
        continue;
      for (std::uint32_t i = 0; i != node_->quotas.size; ++i) tallies_[i] += one.counts_for >> i & 1;
      return;
    }
  }

  STRICTLY_INLINE void take_declared(std::uint32_t edge, const shape_edge& member) {
    (edge < 64 ? seen_ : word_beyond(edge)) |= std::uint64_t{1} << edge % 64;
    missing_ -= member.required ? 1U : 0U;
    next_edge_ = edge + 1;
    expected_ = member.target;
  }

  STRICTLY_NOINLINE std::uint64_t& word_beyond(std::uint32_t edge) {
    if (!seen_beyond_) seen_beyond_ = std::make_unique<std::uint64_t[]>(node_->edges.size / 64 + 1);
    return seen_beyond_[edge / 64];
  }

  const shape_node* node_;
  std::uint64_t seen_ = 0;
  std::unique_ptr<std::uint64_t[]> seen_beyond_;  // for the rare object with more than 64 members
  std::unique_ptr<std::uint32_t[]> tallies_;      // by quota
  node_id id_;
  node_id expected_ = none;
  std::uint32_t count_ = 0;
  std::uint32_t next_edge_ = 0;
  std::uint32_t missing_ = 0;
  bool is_array_;
};

}  // namespace strictly::detail
