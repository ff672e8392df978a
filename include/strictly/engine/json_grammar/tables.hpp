#pragma once

#include <cstdint>
#include <string_view>

#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/json/byte_kind.hpp>

namespace strictly::detail {

// The most that `decode_options::max_depth` can be.
inline constexpr std::uint32_t deepest_nesting = 1024;

enum class rule_kind : std::uint8_t { literals, string, number, array, object };

// A number of tokens or bytes that a text still needs.
using cost = std::uint64_t;
inline constexpr cost endless = cost{1} << 30;

// One way to write a value. Choices and references are gone: a slot lists the rules that can fill it.
struct grammar_rule {
  rule_kind kind = rule_kind::literals;
  // The literal chosen for a value matters to this container: an array's may not return, and an object's is
  // a tag that names the rule to go on with.
  bool minds_literal = false;
  bool is_distinct = false;   // no two elements are equal, and they do not come from one list of literals
  bool is_keyed = false;      // as in `shape_node`
  bool is_unordered = false;  // likewise
  byte_kinds starts = 0;
  std::uint32_t min_depth = none;  // of its flattest value; `none` if it has no value
  std::uint32_t language = 0;      // of a string or a number
  index_range literals{};          // its spellings, or an object's keys
  index_range members{};           // an array's first elements, or an object's declared members
  std::uint32_t extras = 0;        // members that follow those: further elements, or undeclared keys
  std::uint32_t min_count = 0;
  std::uint32_t max_count = unbounded;
  // An object's declared members are sorted by their `key_place`, with the optional ones last. These are
  // where the three kinds of required member end.
  std::uint32_t ordered = 0;
  std::uint32_t before_undeclared = 0;
  std::uint32_t required = 0;
  // With tallies, a container has a member for each class of each element or key pattern.
  index_range tallies{};
  std::uint32_t mark_bits = 0;  // see `container_marks`
};

struct grammar_slot {
  index_range alternatives{};
  std::uint32_t min_depth = none;
  byte_kinds starts = 0;
};

struct grammar_member {
  std::uint32_t slot = 0;
  // A literal, or the string rule of an undeclared member. In an array with tallies, the index of the
  // element.
  std::uint32_t key = 0;
  std::uint32_t counts_for = 0;  // a bit for each of the first tallies
  std::uint32_t pool = none;     // one more tally that it counts for
};

// The values of a pool, cheapest first, up to the one before `end` take at most `size` bytes.
struct size_run {
  std::uint32_t end = 0;
  std::uint32_t size = 0;
};

// A count that an open container keeps: of the parts that meet a quota, or of those drawn from a pool. A
// *pool* is a set of values of which each can be used once, as an element or as a key. A container has pools
// only if it can owe a part while it holds another from the same set.
struct grammar_tally {
  std::uint32_t min = 0;
  std::uint32_t max = unbounded;
  std::uint32_t top = 0;     // counting further would change nothing
  std::uint32_t offset = 0;  // among the container's marks
  // The rest is for pools. Until `measure_pools` has run, a pool passes for endless.
  std::uint32_t slot = none;
  std::uint32_t needed = 0;     // the most values that the container must take from it
  std::uint32_t min_depth = 0;  // that must be left inside the container to write all of `sizes`
  index_range sizes{none, 0};
};

// Wherever a range of literals is open at once, it is sorted by spelling.
struct grammar_literal {
  index_range spelling{};
  std::uint32_t meaning = 0;  // a key's member, or a tag's rule
};

struct grammar_tables {
  slice<grammar_rule> rules;
  slice<grammar_slot> slots;
  slice<std::uint32_t> alternatives;
  slice<grammar_member> members;
  slice<grammar_literal> literals;
  slice<char> spellings;
  std::uint32_t root = 0;             // a slot
  std::uint32_t root_or_refusal = 0;  // likewise
  std::uint32_t refusal = 0;          // a rule
  slice<grammar_tally> tallies{};
  slice<size_run> sizes{};

  [[nodiscard]] constexpr std::string_view spelling(std::uint32_t literal) const {
    const index_range bytes = literals[literal].spelling;
    return {spellings.data() + bytes.first, bytes.size};
  }
  [[nodiscard]] constexpr slice<std::uint32_t> rules_in(std::uint32_t slot) const {
    return {alternatives.data() + slots[slot].alternatives.first, slots[slot].alternatives.size};
  }
  [[nodiscard]] constexpr const grammar_member& member(const grammar_rule& rule, std::uint32_t index) const {
    return members[rule.members.first + index];
  }
};

// The tables while they grow.
struct grammar_draft {
  table<grammar_rule> rules;
  table<grammar_slot> slots;
  table<std::uint32_t> alternatives;
  table<grammar_member> members;
  table<grammar_literal> literals;
  table<char> spellings;
  table<grammar_tally> tallies;
  table<size_run> sizes;
  std::uint32_t root = 0;
  std::uint32_t root_or_refusal = 0;
  std::uint32_t refusal = 0;
  std::int64_t steps_left = 40'000'000;  // for the searches that settle depths and measure pools
  bool too_large = false;
  std::uint32_t last_filled = 0;     // the node to blame for that
  table<std::uint32_t> tally_nodes;  // likewise for each tally

  [[nodiscard]] constexpr grammar_tables view() const {
    return {rules.view(),     slots.view(), alternatives.view(), members.view(), literals.view(),
            spellings.view(), root,         root_or_refusal,     refusal,        tallies.view(),
            sizes.view()};
  }
};

}  // namespace strictly::detail
