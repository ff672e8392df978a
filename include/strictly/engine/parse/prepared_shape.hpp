#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/inlining.hpp>
#include <strictly/detail/json/scanner.hpp>
#include <strictly/detail/number/number_reader.hpp>
#include <strictly/detail/regex/string_language.hpp>
#include <strictly/detail/shape/shape.hpp>
#include <strictly/engine/parse/equality.hpp>
#include <strictly/engine/parse/on_demand.hpp>

namespace strictly::detail {

// A node that a choice leads to, through any further choices and references.
struct option {
  node_id node;
  std::uint32_t last_branch;  // `none` if no choice is on the way
};

// One edge of a choice on the way to an option.
struct branch {
  std::uint32_t before;
  std::uint32_t edge;
  bool tagged;
};

// A shape with the look-ups that reading a text needs. Immutable, so threads may share it. What the shape
// points to must outlive it.
class prepared_shape : public shape {
 public:
  STRICTLY_NOINLINE prepared_shape(const shape& source, on_demand given)
      : shape(source), parts_(given), facts_(static_cast<std::uint32_t>(nodes.size())) {
    for (const string_rule& rule : strings) add_language(rule);
    table<node_id> visitor(facts_.size());  // one more than the last choice whose options included the node
    list_options(root, visitor);
    for (node_id id = 0; id != nodes.size(); ++id) {
      const shape_node& node = nodes[id];
      learn(id);
      if (node.kind == node_kind::any) list_options(id, visitor);  // it is its own element and member
      if (node.kind != node_kind::array && node.kind != node_kind::object) continue;
      list_options(node.target, visitor);
      for (const shape_edge& edge : edges_of(node)) {
        list_options(edge.target, visitor);
        list_options(edge.key, visitor);
      }
    }
    for (node_facts& facts : facts_) find_only_options(facts);
  }
  prepared_shape(const prepared_shape&) = delete;
  prepared_shape& operator=(const prepared_shape&) = delete;

  // What a root, an element, a member or a key with this node may be. None of them is a choice.
  [[nodiscard]] std::span<const option> options_of(node_id id) const {
    return {options_.data() + facts_[id].options.first, facts_[id].options.size};
  }
  // The one option that admits this kind of value; null if there are several or none.
  [[nodiscard]] const option* only_option(node_id id, json_token kind) const {
    return facts_[id].only[static_cast<std::size_t>(kind)];
  }
  [[nodiscard]] const branch& branch_at(std::uint32_t index) const { return branches_[index]; }

  // Whether an option has any value that begins with this token.
  [[nodiscard]] bool admits(node_id id, json_token kind) const { return (facts_[id].kinds & bit(kind)) != 0; }
  [[nodiscard]] std::uint32_t required_members(node_id id) const { return facts_[id].required; }
  [[nodiscard]] std::uint32_t declared_members(node_id id) const { return facts_[id].names; }
  // How many of its first members have names that stand in JSON as they are.
  [[nodiscard]] std::uint32_t plain_members(node_id id) const { return facts_[id].plain_names; }
  [[nodiscard]] const string_language& language_of(const shape_node& node) const {
    return *languages_[node.rule];
  }

  [[nodiscard]] std::unique_ptr<second_reading> make_second_reading() const {
    return parts_.make_second_reading != nullptr ? parts_.make_second_reading(*this) : nullptr;
  }

  // Which edge of an object or an enum has this name, or `none`.
  [[nodiscard]] std::uint32_t find_name(node_id id, std::string_view name) const {
    if (facts_[id].names > few_names) return find_indexed(id, name);
    const shape_edge* const listed = edges.data() + nodes[id].edges.first;
    for (std::uint32_t i = 0; i != facts_[id].names; ++i) {
      if (listed[i].name.size() == name.size() && has_bytes(name.data(), listed[i].name)) return i;
    }
    return none;
  }

  // `none` if the scalar is no value of an option that admits its kind. Else its place in an enum, or 0.
  [[nodiscard]] STRICTLY_NOINLINE std::uint32_t match_option(node_id id, json_token kind,
                                                             std::string_view text) const {
    const shape_node& node = nodes[id];
    switch (node.kind) {
      case node_kind::number: return check_number(numbers[node.rule], text) == number_fault::none ? 0 : none;
      case node_kind::string: return node.rule == none || parts_.matches(language_of(node), text) ? 0 : none;
      case node_kind::string_enum: return find_name(id, text);
      case node_kind::constants:
        return kind == json_token::number ? find_indexed(id, canonical_constant(text))
                                          : find_indexed(id, text);
      default: return 0;
    }
  }

  // The first option that takes the scalar, or null.
  [[nodiscard]] const option* find_option(node_id id, json_token kind, std::string_view text) const {
    for (const option& tried : options_of(id)) {
      if (admits(tried.node, kind) && match_option(tried.node, kind, text) != none) return &tried;
    }
    return nullptr;
  }

 private:
  static constexpr std::uint32_t few_names = 12;

  struct node_facts {
    const option* only[value_kinds]{};
    index_range options{none, 0};
    std::uint32_t names = 0;
    std::uint32_t plain_names = 0;
    std::uint32_t required = 0;
    std::uint32_t kinds = 0;
  };

  struct indexed_name {
    std::uint32_t edge;
    std::string text;
  };

  static constexpr std::uint32_t bit(json_token kind) { return 1U << static_cast<unsigned>(kind); }
  static std::uint64_t key_of(node_id id, std::string_view name) {
    return std::hash<std::string_view>{}(name) + id;
  }

  [[nodiscard]] std::uint32_t find_indexed(node_id id, std::string_view name) const {
    // The node is part of the key, so equal keys and equal texts mean the same node.
    const std::uint32_t found =
        index_.find(key_of(id, name), [&](std::uint32_t known) { return indexed_[known].text == name; });
    return found == none ? none : indexed_[found].edge;
  }

  STRICTLY_COLD void add_indexed(node_id id, std::uint32_t edge, std::string text) {
    if (find_indexed(id, text) != none) return;
    index_.find_or_add(key_of(id, text), [](std::uint32_t) { return false; });
    indexed_.add({edge, std::move(text)});
  }

  STRICTLY_COLD void add_language(const string_rule& rule) {
    if (rule.language != nullptr) return void(languages_.add({std::shared_ptr<const void>{}, rule.language}));
    language_result made = parts_.make_language(rule);
    if (made.problem) {
      throw std::invalid_argument{
          std::string{"strictly: pattern "}.append(rule.pattern).append(": ").append(made.problem.cause)};
    }
    languages_.add(std::move(made.language));
  }

  STRICTLY_COLD void learn(node_id id) {
    const std::span<const shape_edge> listed = edges_of(nodes[id]);
    node_facts& facts = facts_[id];
    switch (nodes[id].kind) {
      case node_kind::any: facts.kinds = (1U << value_kinds) - 1; return;
      case node_kind::null: facts.kinds = bit(json_token::null); return;
      case node_kind::boolean: facts.kinds = bit(json_token::boolean); return;
      case node_kind::number: facts.kinds = bit(json_token::number); return;
      case node_kind::string: facts.kinds = bit(json_token::string); return;
      case node_kind::array: facts.kinds = bit(json_token::array); return;
      case node_kind::string_enum: facts.kinds = bit(json_token::string); break;
      case node_kind::object: facts.kinds = bit(json_token::object); break;
      case node_kind::constants:
        for (std::uint32_t i = 0; i != listed.size(); ++i) {
          const char first = listed[i].name[0];
          facts.kinds |= bit(first == 'n'  ? json_token::null
                             : first > '9' ? json_token::boolean
                                           : json_token::number);
          add_indexed(id, i, canonical_constant(listed[i].name));
        }
        return;
      case node_kind::choice:
      case node_kind::reference: return;
    }
    for (; facts.names != listed.size() && listed[facts.names].key == none; ++facts.names) {
      facts.required += listed[facts.names].required ? 1U : 0U;
      if (facts.plain_names == facts.names && is_plain(listed[facts.names].name)) ++facts.plain_names;
    }
    for (std::uint32_t i = 0; facts.names > few_names && i != facts.names; ++i) {
      add_indexed(id, i, std::string{listed[i].name});
    }
  }

  static bool is_plain(std::string_view name) {
    for (const char c : name) {
      if (static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\') return false;
    }
    return true;
  }

  STRICTLY_COLD void find_only_options(node_facts& facts) const {
    std::uint32_t admitted = 0;
    for (std::uint32_t i = 0; i != facts.options.size; ++i) {
      const option& tried = options_[facts.options.first + i];
      for (std::size_t kind = 0; kind != value_kinds; ++kind) {
        if (admits(tried.node, static_cast<json_token>(kind)))
          facts.only[kind] = admitted >> kind & 1 ? nullptr : &tried;
      }
      admitted |= facts_[tried.node].kinds;
    }
  }

  // Breadth first and null first, so that null empties the outermost optional that can take it.
  STRICTLY_NOINLINE void list_options(node_id id, table<node_id>& visitor) {
    if (id == none || facts_[id].options.first != none) return;
    const std::uint32_t first = options_.size();
    options_.add({id, none});
    std::uint32_t kept = first;
    for (std::uint32_t at = first; at != options_.size(); ++at) {
      const option reached = options_[at];
      if (std::exchange(visitor[reached.node], id + 1) == id + 1) continue;
      const shape_node& node = nodes[reached.node];
      if (node.kind == node_kind::reference) {
        options_.add({node.target, reached.last_branch});
      } else if (node.kind == node_kind::choice) {
        for (std::uint32_t i = 0; i != node.edges.size; ++i) {
          const shape_edge& edge = edges[node.edges.first + i];
          options_.add({edge.target, branches_.size()});
          branches_.add({reached.last_branch, i, !edge.name.empty()});
        }
      } else {
        options_[kept++] = reached;
        if (node.kind == node_kind::null && nodes[options_[first].node].kind != node_kind::null) {
          std::swap(options_[first], options_[kept - 1]);
        }
      }
    }
    options_.truncate(kept);
    facts_[id].options = {first, kept - first};
  }

  on_demand parts_;
  table<node_facts> facts_;
  table<option> options_;
  table<branch> branches_;
  table<std::shared_ptr<const string_language>> languages_;
  hash_index index_;
  table<indexed_name> indexed_;
};

// What a text is held to.
struct expectation {
  const prepared_shape* rules = nullptr;
  bool wrapped = false;                 // the value stands inside {"value":...}
  bool bare = false;                    // it is a string without quotes or escapes
  std::shared_ptr<const void> owner{};  // of the rules, unless they are a type's
};

}  // namespace strictly::detail
