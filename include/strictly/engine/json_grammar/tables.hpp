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

// One way to write a value. Choices and references are gone: a slot lists the rules that can fill it.
struct grammar_rule {
  rule_kind kind = rule_kind::literals;
  // The literal chosen for a value matters to this container: an array's may not return, and an object's is
  // a tag that names the rule to go on with.
  bool minds_literal = false;
  byte_kinds starts = 0;
  std::uint32_t min_depth = none;  // of its flattest value; `none` if it has no value
  std::uint32_t language = 0;      // of a string or a number
  index_range literals{};          // its spellings, or an object's keys
  index_range members{};           // an array's first elements, or an object's declared members
  std::uint32_t extras = 0;        // members that follow those: further elements, or undeclared keys
  std::uint32_t min_count = 0;
  std::uint32_t max_count = unbounded;
};

struct grammar_slot {
  index_range alternatives{};
  std::uint32_t min_depth = none;
  byte_kinds starts = 0;
};

struct grammar_member {
  std::uint32_t slot = 0;
  std::uint32_t key = 0;            // a literal, or the string rule of an undeclared member
  std::uint32_t next_required = 0;  // from this member on, counted within the object
  std::uint32_t required_after = 0;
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
  std::uint32_t root = 0;
  std::uint32_t root_or_refusal = 0;
  std::uint32_t refusal = 0;
  bool too_large = false;
  std::uint32_t last_filled = 0;  // the node to blame for that

  [[nodiscard]] constexpr grammar_tables view() const {
    return {rules.view(),     slots.view(), alternatives.view(), members.view(), literals.view(),
            spellings.view(), root,         root_or_refusal,     refusal};
  }
};

}  // namespace strictly::detail
