#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/json/scanner.hpp>
#include <strictly/detail/shape/shape.hpp>
#include <strictly/engine/parse/equality.hpp>

namespace strictly::detail {

// A node that a choice leads to, through any further choices and references.
struct option {
  node_id node;
  std::uint32_t last_branch;  // `none` if no choice is on the way
};

// Finds, among many objects or arrays, the few that have the constant which a text has in one part: a tag.
class option_index {
 public:
  // The tag is whichever of a container's first parts leaves the fewest options to be tried.
  option_index(const shape& source, slice<option> options) {
    const auto is_container = [&](const option& one) {
      return source.nodes[one.node].kind == node_kind::array ||
             source.nodes[one.node].kind == node_kind::object;
    };
    const option* const model = std::find_if(options.begin(), options.end(), is_container);
    untagged_.assign(options.begin(), options.end());
    if (model == options.end()) return;
    const shape_node& node = source.nodes[model->node];
    for (std::uint32_t part = 0; part != std::min(node.edges.size, 4U); ++part) {
      option_index tried{source, options, node.kind, part, source.edges_of(node)[part].name};
      if (tried.most_left() < most_left()) *this = std::move(tried);
    }
  }

  // Visits the options that the container at `offset` may be: all of them, if the text does not show its tag.
  template <class Visit>
  void for_each(std::string_view text, std::size_t offset, Visit visit) const {
    for (const option& one : untagged_) visit(one);
    const std::optional<std::uint64_t> tag = tag_at(text, offset);
    const std::uint32_t found = tag ? tags_.find(*tag, [](std::uint32_t) { return true; }) : none;
    // For an unknown tag, two wrong options are enough to say why none fits.
    const std::size_t end = found != none ? found + 1
                            : tag         ? std::min<std::size_t>(2, tagged_.size())
                                          : tagged_.size();
    for (std::size_t i = found != none ? found : 0; i != end; ++i) {
      for (const option& one : tagged_[i]) visit(one);
    }
  }

 private:
  static constexpr std::size_t farthest_tag =
      4096;  // in bytes; a further look could repeat at each level of nesting

  option_index(const shape& source, slice<option> options, node_kind kind, std::uint32_t part,
               std::string_view key)
      : kind_(kind), part_(part), key_(key) {
    for (const option& one : options) {
      const std::optional<std::uint64_t> tag = tag_of(source, source.nodes[one.node]);
      if (tag && tags_.find_or_add(*tag) == tagged_.size()) tagged_.emplace_back();
      (tag ? tagged_[tags_.find_or_add(*tag)] : untagged_).push_back(one);
    }
  }

  // Two tags with one hash only make more options to try.
  static std::uint64_t hash_of(bool is_string, std::string_view text) {
    return is_string ? hash_text(text) : hash_text(canonical_constant(text));
  }

  [[nodiscard]] std::size_t most_left() const {
    return untagged_.size() +
           (tagged_.empty() ? 0 : std::ranges::max_element(tagged_, {}, &std::vector<option>::size)->size());
  }

  [[nodiscard]] std::optional<std::uint64_t> tag_of(const shape& source, const shape_node& node) const {
    if (node.kind != kind_ || part_ >= node.edges.size) return std::nullopt;
    const shape_edge& edge = source.edges_of(node)[part_];
    const shape_node& value = source.nodes[edge.target];
    const bool is_string = value.kind == node_kind::string_enum;
    if (edge.key != none || edge.name != key_ || value.edges.size != 1 ||
        !(is_string || value.kind == node_kind::constants))
      return std::nullopt;
    return hash_of(is_string, source.edges_of(value)[0].name);
  }

  [[nodiscard]] std::optional<std::uint64_t> tag_at(std::string_view text, std::size_t offset) const {
    scanner tokens{unbounded};
    tokens.extend(text.substr(offset, farthest_tag), false);
    if (tokens.next() != (kind_ == node_kind::array ? json_token::array : json_token::object)) return 0;
    bool is_tag = false;
    std::uint32_t elements = 0;
    for (json_token next = tokens.next(); next < json_token::end && tokens.depth() != 0;
         next = tokens.next()) {
      if (next == json_token::close || tokens.depth() != (is_opening(next) ? 2 : 1)) continue;
      if (kind_ == node_kind::array) is_tag = elements++ == part_;
      if (next == json_token::key) {
        is_tag = tokens.value() == key_;
      } else if (is_tag) {
        return is_opening(next) ? 0 : hash_of(next == json_token::string, tokens.value());
      }
    }
    return std::nullopt;
  }

  node_kind kind_ = node_kind::any;
  std::uint32_t part_ = 0;
  std::string_view key_;
  hash_index tags_;
  std::vector<std::vector<option>> tagged_;
  std::vector<option> untagged_;
};

}  // namespace strictly::detail
