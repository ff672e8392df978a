#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/inlining.hpp>
#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/json/scanner.hpp>
#include <strictly/detail/number/number_reader.hpp>
#include <strictly/detail/regex/string_language.hpp>
#include <strictly/detail/shape/choice_flattener.hpp>
#include <strictly/engine/json_grammar/grammar_data.hpp>
#include <strictly/engine/parse/equality.hpp>
#include <strictly/engine/parse/option_index.hpp>

namespace strictly::detail {

// One edge of a choice on the way to an option.
struct branch {
  std::uint32_t before;
  std::uint32_t edge;
  bool tagged;
};

// A grammar's shape with the look-ups that reading a text needs. Immutable, so threads may share it.
class prepared_shape : public shape {
 public:
  STRICTLY_COLD explicit prepared_shape(const grammar_data& grammar)
      : shape(grammar.source),
        languages_(grammar.strings.data()),
        facts_(static_cast<std::uint32_t>(nodes.size())) {
    choice_flattener flattener{*this};
    list_options(root, flattener);
    for (node_id id = 0; id != nodes.size(); ++id) {
      const shape_node& node = nodes[id];
      learn(id);
      if (node.kind == node_kind::any) list_options(id, flattener);  // it is its own element and member
      if (node.kind != node_kind::array && node.kind != node_kind::object && !node.sorts) continue;
      list_options(node.target, flattener);
      for (const shape_edge& edge : edges_of(node)) {
        list_options(edge.target, flattener);
        list_options(edge.key, flattener);
      }
    }
    for (node_facts& facts : facts_) find_only_options(facts);
    // A type's variants are few, and their order matters.
    for (node_id id = 0; id != nodes.size() && !source.empty(); ++id) {
      if (facts_[id].options.size <= few_names) continue;
      facts_[id].index = static_cast<std::uint32_t>(option_indices_.size());
      option_indices_.emplace_back(*this, options_of(id));
    }
  }
  prepared_shape(const prepared_shape&) = delete;
  prepared_shape& operator=(const prepared_shape&) = delete;

  // What a root, an element, a member or a key with this node may be. None of them is a choice.
  [[nodiscard]] slice<option> options_of(node_id id) const {
    return {options_.data() + facts_[id].options.first, facts_[id].options.size};
  }
  // Visits at least those of them that the container at `offset` can be.
  template <class Visit>
  void for_each_option(node_id id, std::string_view text, std::size_t offset, Visit visit) const {
    if (facts_[id].index != none) return option_indices_[facts_[id].index].for_each(text, offset, visit);
    for (const option& one : options_of(id)) visit(one);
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
      case node_kind::string: return node.rule == none || language_of(node).matches(text) ? 0 : none;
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
    std::uint32_t index = none;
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

  STRICTLY_COLD void learn(node_id id) {
    const slice<shape_edge> listed = edges_of(nodes[id]);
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

  // The nearest come first, and null before all, so that null empties the outermost optional that can take
  // it.
  void list_options(node_id id, choice_flattener& flattener) {
    if (id == none || facts_[id].options.first != none) return;
    table<node_id> leaves;
    flattener.flatten(id, leaves);
    facts_[id].options = {options_.size(), leaves.size()};
    for (const node_id leaf : leaves) {
      options_.add({leaf, note_way_to(leaf, flattener)});
      option& first = options_[facts_[id].options.first];
      if (nodes[leaf].kind == node_kind::null && nodes[first.node].kind != node_kind::null)
        std::swap(first, options_.back());
    }
  }

  // Adds the branches that lead to a leaf, from the last to the first. Only a C++ type follows them, to
  // engage its optionals and variants, so the shape of a schema needs none.
  std::uint32_t note_way_to(node_id leaf, const choice_flattener& flattener) {
    const std::uint32_t last = branches_.size();
    for (auto way = flattener.way_to(leaf); way.from != none && source.empty();
         way = flattener.way_to(way.from)) {
      if (way.edge == none) continue;
      branches_.add({branches_.size() + 1, way.edge, !edges_of(nodes[way.from])[way.edge].name.empty()});
    }
    if (branches_.size() == last) return none;
    branches_.back().before = none;
    return last;
  }

  const std::shared_ptr<const string_language>* languages_;
  table<node_facts> facts_;
  table<option> options_;
  table<branch> branches_;
  std::vector<option_index> option_indices_;
  hash_index index_;
  table<indexed_name> indexed_;
};

// Made once for each grammar, by the first thread that asks.
inline const prepared_shape& prepared(const grammar_data& grammar) {
  std::call_once(grammar.prepared_once,
                 [&] { grammar.prepared = std::make_shared<const prepared_shape>(grammar); });
  return *grammar.prepared;
}

}  // namespace strictly::detail
