#pragma once

// Turns a shape into grammar tables. The compiler runs this for a type, and the program for a schema.

#include <cstdint>
#include <string_view>
#include <utility>

#include <strictly/detail/core/table.hpp>
#include <strictly/detail/json/escapes.hpp>
#include <strictly/detail/shape/refusal_key.hpp>
#include <strictly/detail/shape/shape.hpp>
#include <strictly/engine/json_grammar/depths.hpp>
#include <strictly/engine/json_grammar/sort_literals.hpp>
#include <strictly/engine/json_grammar/tables.hpp>
#include <strictly/engine/json_grammar/tallies.hpp>

namespace strictly::detail {

// Flattening can square a shape's size, so its work has a limit of its own.
inline constexpr std::uint32_t max_lowering_work = 4'000'000;
inline constexpr std::uint32_t max_key_patterns = 0xFFFF;  // in one object

class lowering {
 public:
  constexpr lowering(const shape& source, bool keeps_order)
      : shape_(source),
        keeps_order_(keeps_order),
        nodes_(source.nodes.data()),
        edges_(source.edges.data()),
        notes_(static_cast<std::uint32_t>(source.nodes.size())) {
    const auto edges = static_cast<std::uint32_t>(source.edges.size());
    out_.rules.reserve(notes_.size() + 2);
    out_.slots.reserve(notes_.size() + 2);
    out_.alternatives.reserve(notes_.size() + 4);
    out_.members.reserve(edges + 2);
    out_.literals.reserve(edges + 8);
    out_.spellings.reserve(edges * 14 + 16);
  }

  constexpr grammar_draft run() && {
    out_.root = slot_of(shape_.root);
    for (std::uint32_t i = 0; i != unfilled_.size() && !out_.too_large; ++i)
      fill(out_.last_filled = unfilled_[i]);
    if (out_.too_large) return std::move(out_);
    add_refusal();
    settle_depths(out_);
    return std::move(out_);
  }

 private:
  struct node_note {
    std::uint32_t slot = none;
    std::uint32_t rule = none;
    std::uint32_t flattened_in = none;
  };

  static constexpr bool is_literal(node_kind kind) {
    return kind == node_kind::null || kind == node_kind::boolean || kind == node_kind::string_enum ||
           kind == node_kind::constants;
  }

  constexpr void spend(std::uint32_t work) {
    work_ += work;
    if (work_ > max_lowering_work) out_.too_large = true;
  }

  constexpr std::uint32_t add_slot(std::uint32_t first_alternative) {
    grammar_slot slot{{first_alternative, out_.alternatives.size() - first_alternative}};
    for (std::uint32_t i = first_alternative; i != out_.alternatives.size(); ++i) {
      slot.starts |= out_.rules[out_.alternatives[i]].starts;
    }
    return out_.slots.add(slot);
  }

  constexpr std::uint32_t slot_with(std::uint32_t rule) { return add_slot(out_.alternatives.add(rule)); }

  constexpr std::uint32_t slot_of(node_id id) {
    if (notes_[id].slot != none) return notes_[id].slot;
    const node_kind kind = nodes_[id].kind;
    const bool is_choice =
        kind == node_kind::choice || kind == node_kind::reference || kind == node_kind::any;
    return notes_[id].slot = is_choice ? slot_of_choice(id, false) : slot_with(rule_of(id));
  }

  // Lists in `leaves_` the nodes that `id` chooses among, each once.
  constexpr void flatten(node_id id) {
    leaves_.truncate(0);
    leaves_.add(id);
    std::uint32_t kept = 0;
    ++flattenings_;
    for (std::uint32_t i = 0; i != leaves_.size() && !out_.too_large; ++i) {
      const node_id leaf = leaves_[i];
      if (std::exchange(notes_[leaf].flattened_in, flattenings_) == flattenings_) continue;
      const shape_node& node = nodes_[leaf];
      if (node.kind == node_kind::reference) {
        leaves_.add(node.target);
      } else if (node.kind == node_kind::choice) {
        for (std::uint32_t e = node.edges.first; e != node.edges.end(); ++e) leaves_.add(edges_[e].target);
      } else {
        leaves_[kept++] = leaf;
      }
    }
    spend(leaves_.size());
    leaves_.truncate(kept);
  }

  constexpr std::uint32_t slot_of_choice(node_id id, bool as_one_list) {
    flatten(id);
    // A long list may be shared by many choices, and is not copied into each.
    const auto is_merged = [&](node_id leaf) {
      return is_literal(nodes_[leaf].kind) && (as_one_list || nodes_[leaf].edges.size <= 64);
    };
    std::uint32_t lists = 0;
    for (const node_id leaf : leaves_) {
      if (nodes_[leaf].kind == node_kind::any) return any_slot();
      if (is_merged(leaf)) ++lists;
    }
    const std::uint32_t tag_switch = leaves_.size() > 2 ? add_tag_switch() : none;
    const std::uint32_t first = out_.alternatives.size();
    if (tag_switch != none) out_.alternatives.add(tag_switch);
    const bool merges = as_one_list ? lists != 0 : lists > 2;
    if (merges) {
      const std::uint32_t first_literal = out_.literals.size();
      for (const node_id leaf : leaves_) {
        if (is_merged(leaf)) add_literals_of(nodes_[leaf]);
      }
      out_.alternatives.add(add_list(first_literal));
    }
    for (const node_id leaf : leaves_) {
      if (!merges || !is_merged(leaf)) out_.alternatives.add(rule_of(leaf));
    }
    return add_slot(first);
  }

  // Sorts an object's declared members: the required ones by their `key_place`, and then the optional ones. A
  // map's entry always begins with its key, so that a repeat is refused where it is written.
  [[nodiscard]] constexpr int rank_of(const shape_node& object, const shape_edge& member) const {
    return !member.required
               ? 3
               : static_cast<int>(keeps_order_ || object.is_keyed ? member.place : key_place::anywhere);
  }

  // The node of the member that an object must begin with, if that has one spelling; else null.
  [[nodiscard]] constexpr const shape_node* tag_of(const shape_node& node) const {
    if (node.kind != node_kind::object || node.edges.size == 0 || edges_[node.edges.first].key != none)
      return nullptr;
    const shape_node& value = nodes_[edges_[node.edges.first].target];
    if (!is_literal(value.kind) || value.edges.size != 1) return nullptr;
    for (std::uint32_t e = node.edges.first; e != node.edges.end() && edges_[e].key == none; ++e) {
      if (rank_of(node, edges_[e]) != 0) return nullptr;
    }
    return &value;
  }

  // Objects that begin with the same key and differ in its value become one rule up to that value, so 200
  // tools cost what one list of 200 names does. Takes them out of `leaves_`.
  constexpr std::uint32_t add_tag_switch() {
    const std::uint32_t first = out_.literals.size();
    std::string_view key;
    std::uint32_t kept = 0;
    for (const node_id leaf : leaves_) {
      const shape_node* const tag = tag_of(nodes_[leaf]);
      if (tag != nullptr && out_.literals.size() == first) key = edges_[nodes_[leaf].edges.first].name;
      if (tag != nullptr && edges_[nodes_[leaf].edges.first].name == key) {
        add_literals_of(*tag);
        out_.literals.back().meaning = leaf;
      } else {
        leaves_[kept++] = leaf;
      }
    }
    leaves_.truncate(kept);
    if (out_.literals.size() == first) return none;
    sort_literals(out_, first);
    drop_repeated_literals(out_, first, [&](const grammar_literal& twin) { leaves_.add(twin.meaning); });
    const index_range tags{first, out_.literals.size() - first};
    const std::uint32_t slot = slot_with(rule_for(tags));
    // No member has this slot: it is there so that the tagged rules get their depths.
    const std::uint32_t first_tagged = out_.alternatives.size();
    for (std::uint32_t i = tags.first; i != tags.end(); ++i) {
      out_.alternatives.add(out_.literals[i].meaning = rule_of(out_.literals[i].meaning));
    }
    add_slot(first_tagged);
    const std::uint32_t rule = add_object_of_one(add_quoted(key, 0), slot);
    out_.rules[rule].minds_literal = true;
    return rule;
  }

  constexpr std::uint32_t add_object_of_one(std::uint32_t key, std::uint32_t slot) {
    return out_.rules.add({.kind = rule_kind::object,
                           .starts = byte_kind::open_object,
                           .literals = {key, 1},
                           .members = {out_.members.add({slot, key}), 1},
                           .ordered = 1,
                           .before_undeclared = 1,
                           .required = 1});
  }

  constexpr std::uint32_t add_literal(std::uint32_t first_byte, std::uint32_t meaning) {
    const std::uint32_t size = out_.spellings.size() - first_byte;
    spend(1 + size / 8);
    return out_.literals.add({{first_byte, size}, meaning});
  }

  constexpr std::uint32_t add_quoted(std::string_view text, std::uint32_t meaning) {
    const std::uint32_t first_byte = out_.spellings.size();
    append_quoted(out_.spellings, text);
    return add_literal(first_byte, meaning);
  }

  constexpr void add_bare(std::string_view text) {
    const std::uint32_t first_byte = out_.spellings.size();
    out_.spellings.append(text.data(), static_cast<std::uint32_t>(text.size()));
    add_literal(first_byte, 0);
  }

  constexpr void add_literals_of(const shape_node& node) {
    if (node.kind == node_kind::null) add_bare("null");
    if (node.kind == node_kind::boolean) add_bare("false"), add_bare("true");
    if (node.kind != node_kind::string_enum && node.kind != node_kind::constants) return;
    for (std::uint32_t e = node.edges.first; e != node.edges.end(); ++e) {
      if (node.kind == node_kind::constants) {
        add_bare(edges_[e].name);
      } else {
        add_quoted(edges_[e].name, 0);
      }
    }
  }

  // A rule for the literals from `first` on.
  constexpr std::uint32_t add_list(std::uint32_t first) {
    sort_literals(out_, first);
    drop_repeated_literals(out_, first, [](const grammar_literal& /*twin*/) {});
    return rule_for({first, out_.literals.size() - first});
  }

  constexpr std::uint32_t rule_for(index_range sorted) {
    grammar_rule rule{.literals = sorted};
    for (std::uint32_t i = sorted.first; i != sorted.end(); ++i) {
      rule.starts |= kinds_of(out_.spellings[out_.literals[i].spelling.first]);
    }
    rule.starts &= byte_kind::quote | byte_kind::number | byte_kind::keyword;
    if (rule.literals.size != 0) rule.min_depth = 0;
    return out_.rules.add(rule);
  }

  // The language after the shape's last is the unconstrained one.
  constexpr std::uint32_t add_string(std::uint32_t language) {
    if (language == none && plain_string_ != none) return plain_string_;
    const std::uint32_t rule = out_.rules.add(
        {.kind = rule_kind::string,
         .starts = byte_kind::quote,
         .min_depth = 0,
         .language = language == none ? static_cast<std::uint32_t>(shape_.strings.size()) : language});
    if (language == none) plain_string_ = rule;
    return rule;
  }

  constexpr std::uint32_t add_number(std::uint32_t language) {
    return out_.rules.add(
        {.kind = rule_kind::number,
         .starts = byte_kind::number,
         .min_depth = 0,
         .language = language == none ? static_cast<std::uint32_t>(shape_.numbers.size()) : language});
  }

  constexpr std::uint32_t add_container(bool is_array) {
    return out_.rules.add({.kind = is_array ? rule_kind::array : rule_kind::object,
                           .starts = is_array ? byte_kind::open_array : byte_kind::open_object});
  }

  // A container's members are filled in later, so nesting costs no stack.
  constexpr std::uint32_t rule_of(node_id id) {
    std::uint32_t& rule = notes_[id].rule;
    if (rule != none) return rule;
    const shape_node& node = nodes_[id];
    if (node.kind == node_kind::string) return rule = add_string(node.rule);
    if (node.kind == node_kind::number) return rule = add_number(node.rule);
    if (is_literal(node.kind)) {
      const std::uint32_t first = out_.literals.size();
      add_literals_of(node);
      return rule = add_list(first);
    }
    unfilled_.add(id);
    return rule = add_container(node.kind == node_kind::array);
  }

  constexpr std::uint32_t any_slot() {
    if (any_slot_ != none) return any_slot_;
    const std::uint32_t first_literal = out_.literals.size();
    add_literals_of({.kind = node_kind::null});
    add_literals_of({.kind = node_kind::boolean});
    const std::uint32_t first = out_.alternatives.add(add_list(first_literal));
    out_.alternatives.add(add_string(none));
    out_.alternatives.add(add_number(none));
    for (const bool is_array : {true, false}) {
      const std::uint32_t container = add_container(is_array);
      out_.rules[container].members = {out_.members.add({out_.slots.size(), plain_string_}), 0};
      out_.rules[container].extras = 1;
      out_.rules[container].mark_bits = is_array ? 0 : 1;
      out_.alternatives.add(container);
    }
    return any_slot_ = add_slot(first);
  }

  // Visits each class of an element or a member, with the quotas that it counts for. Most are one class.
  template <class Visit>
  constexpr void for_each_class(node_id id, Visit visit) const {
    if (!nodes_[id].sorts) return visit(id, 0U);
    for (const shape_edge& one : shape_.edges_of(nodes_[id])) visit(one.target, one.counts_for);
  }

  constexpr void fill(node_id id) {
    const shape_node& node = nodes_[id];
    // Making a slot may add members of its own, so all slots come first.
    for (std::uint32_t e = node.edges.first; e != node.edges.end() && !out_.too_large; ++e)
      for_each_class(edges_[e].target, [&](node_id part, std::uint32_t) { slot_of(part); });
    if (out_.too_large) return;
    spend(node.edges.size);
    grammar_rule rule = out_.rules[notes_[id].rule];
    rule.min_count = node.min_count;
    rule.max_count = node.max_count;
    rule.is_keyed = node.is_keyed;
    if (node.kind == node_kind::array) {
      fill_array(node, rule);
    } else {
      fill_object(node, rule);
    }
    if (node.quotas.size != 0 || needs_pools(node, rule)) add_tallies(id, rule);
    out_.rules[notes_[id].rule] = rule;
  }

  constexpr void add_members(node_id id, std::uint32_t key) {
    for_each_class(
        id, [&](node_id part, std::uint32_t quotas) { out_.members.add({notes_[part].slot, key, quotas}); });
  }

  // The slot of one list with all the elements of an array without repeats, or `none` if there can be none.
  constexpr std::uint32_t list_of_elements(const shape_node& array) {
    if (!array.unique || array.edges.size != 0 || array.quotas.size != 0 || array.target == none) return none;
    flatten(array.target);
    for (const node_id leaf : leaves_) {
      if (!is_literal(nodes_[leaf].kind)) return none;
    }
    return leaves_.empty() ? none : slot_of_choice(array.target, true);
  }

  constexpr void fill_array(const shape_node& node, grammar_rule& rule) {
    const std::uint32_t list = list_of_elements(node);
    rule.minds_literal = list != none;
    rule.is_distinct = node.unique && list == none;
    rule.is_unordered = node.is_unordered;
    if (list == none && node.target != none)
      for_each_class(node.target, [&](node_id part, std::uint32_t) { slot_of(part); });
    rule.members.first = out_.members.size();
    for (std::uint32_t i = 0; i != node.edges.size; ++i) add_members(edges_[node.edges.first + i].target, i);
    rule.members.size = out_.members.size() - rule.members.first;
    std::uint32_t most = node.target == none ? node.edges.size : unbounded;
    if (list != none) {
      out_.members.add({list});
      most = rule.mark_bits =
          out_.rules[out_.alternatives[out_.slots[list].alternatives.first]].literals.size;
    } else if (node.target != none) {
      add_members(node.target, node.edges.size);
    }
    rule.extras = out_.members.size() - rule.members.end();
    if (most < rule.max_count) rule.max_count = most;
  }

  constexpr void fill_object(const shape_node& node, grammar_rule& rule) {
    const shape_edge* const edges = edges_ + node.edges.first;
    std::uint32_t declared = 0;
    while (declared != node.edges.size && edges[declared].key == none) ++declared;
    rule.members = {out_.members.size(), declared};
    rule.literals = {out_.literals.size(), declared};
    std::uint32_t ends[4]{};
    for (std::uint32_t rank = 0, added = 0; rank != 4; ends[rank++] = added) {
      for (std::uint32_t i = 0; i != declared && added != declared; ++i) {
        if (rank_of(node, edges[i]) == static_cast<int>(rank))
          out_.members.add({notes_[edges[i].target].slot, add_quoted(edges[i].name, added++)});
      }
    }
    rule.ordered = ends[0];
    rule.before_undeclared = ends[1];
    rule.required = ends[2];
    for (std::uint32_t i = declared; i != node.edges.size; ++i)
      add_members(edges[i].target, rule_of(edges[i].key));
    rule.extras = out_.members.size() - rule.members.end();
    if (rule.extras > max_key_patterns) out_.too_large = true;
    rule.mark_bits = declared - rule.ordered + (rule.extras != 0 ? 1 : 0);
    if (rule.ordered == declared) return;  // one key at a time is open
    sort_literals(out_, rule.literals.first);
    for (std::uint32_t i = rule.literals.first; i != rule.literals.end(); ++i) {
      out_.members[rule.members.first + out_.literals[i].meaning].key = i;
    }
  }

  constexpr void add_tallies(node_id id, grammar_rule& rule) {
    const shape_node& node = nodes_[id];
    tally_maker tallies{out_, rule, id};
    for (std::uint32_t i = node.quotas.first; i != node.quotas.end(); ++i)
      tallies.add_quota(shape_.quotas[i]);
    if (!needs_pools(node, rule)) return;
    const bool is_array = node.kind == node_kind::array;
    std::uint32_t member = is_array ? rule.members.first : rule.members.end();
    const auto add_pools = [&](node_id part, node_id drawn) {
      for_each_class(part, [&](node_id one, std::uint32_t) {
        spend(1 + rule.tallies.size / 8);
        const std::uint32_t pool = tallies.pool_of(slot_of(drawn == none ? one : drawn));
        out_.members[member++].pool = pool;
      });
    };
    for (const shape_edge& edge : shape_.edges_of(node)) {
      if (is_array || edge.key != none) add_pools(edge.target, edge.key);
    }
    if (node.target != none)
      add_pools(node.target, node.is_keyed ? edges_[nodes_[node.target].edges.first].target : none);
  }

  constexpr void add_refusal() {
    const std::uint32_t text = slot_with(add_string(none));
    const std::uint32_t first_byte = out_.spellings.add('"');
    append_refusal_key(out_.spellings, shape_);
    out_.spellings.add('"');
    out_.refusal = add_object_of_one(add_literal(first_byte, 0), text);
    const index_range values = out_.slots[out_.root].alternatives;
    const std::uint32_t first = out_.alternatives.size();
    for (std::uint32_t i = values.first; i != values.end(); ++i) out_.alternatives.add(out_.alternatives[i]);
    out_.alternatives.add(out_.refusal);
    out_.root_or_refusal = add_slot(first);
  }

  const shape& shape_;
  bool keeps_order_;
  const shape_node* nodes_;
  const shape_edge* edges_;
  table<node_note> notes_;
  table<node_id> unfilled_;
  table<node_id> leaves_;
  grammar_draft out_;
  std::uint32_t flattenings_ = 0;
  std::uint32_t plain_string_ = none;
  std::uint32_t any_slot_ = none;
  std::uint32_t work_ = 0;
};

// Without `keeps_order`, any key may stand anywhere.
constexpr grammar_draft lower(const shape& source, bool keeps_order = true) {
  return lowering{source, keeps_order}.run();
}

}  // namespace strictly::detail
