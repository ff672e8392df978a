#pragma once

// Sets of tokens given by first character, slice and length, which bitsets make without visiting a token.

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <strictly/engine/lexeme/shortcut.hpp>
#include <strictly/engine/tokens/token_slices.hpp>

namespace strictly::detail {

// The tokens that are taken have from `first` to `last` characters.
struct length_span {
  std::uint8_t first = 0;
  std::uint8_t last = 0;  // 0 if none is taken

  friend bool operator==(const length_span&, const length_span&) = default;
};

using slice_lengths = std::array<length_span, slice_count>;

// What is taken after each first character. The spare row makes it a whole number of words.
using bulk_plan = std::array<slice_lengths, token_slices::wide_lead + 2>;
using lead_set = std::array<std::uint64_t, 3>;

struct lead_tokens {
  token_bits bits;

  [[nodiscard]] std::size_t memory() const { return bits.size() * sizeof(mask_word); }
};

inline const token_bits& tokens_starting_with(const lead_set& leads, const shortcut_source& source) {
  const plain_question<lead_set> question{leads};
  if (const auto* const known = source.cache().find<lead_tokens>(question)) return known->bits;
  lead_tokens made{token_bits(source.vocabulary().words())};
  for (std::size_t lead = 0; lead <= token_slices::wide_lead; ++lead) {
    if ((leads[lead / 64] >> lead % 64 & 1) != 0)
      source.vocabulary().slices.starting_with(lead).add_to(made.bits.data());
  }
  return source.cache().add(question, std::move(made)).bits;
}

inline const token_set& tokens_of(const bulk_plan& plan, const shortcut_source& source) {
  const plain_question<bulk_plan> question{plan};
  if (const auto* const known = source.cache().find<token_set>(question)) return *known;
  const token_slices& slices = source.vocabulary().slices;
  token_bits bits(source.vocabulary().words());
  for (bulk_plan left = plan; const slice_lengths row : left) {
    if (row == slice_lengths{}) continue;
    lead_set leads{};
    for (std::size_t lead = 0; lead != left.size(); ++lead) {
      if (left[lead] != row) continue;
      leads[lead / 64] |= std::uint64_t{1} << lead % 64;
      left[lead] = {};
    }
    const mask_word* const starting = tokens_starting_with(leads, source).data();
    for (std::size_t slice = 0; slice != slice_count; ++slice) {
      if (row[slice].last == 0) continue;
      source.meter().spend(bits.size() / 16);
      mask_word* const out = bits.data();
      const mask_word* const in_slice = slices.tokens_in(slice).data();
      const mask_word* const short_enough = slices.no_longer_than(row[slice].last).data();
      const mask_word* const too_short = slices.no_longer_than(row[slice].first - 1U).data();
      combine_words(out, bits.size(), [=](std::size_t i) {
        return out[i] | (starting[i] & in_slice[i] & short_enough[i] & ~too_short[i]);
      });
    }
  }
  return source.cache().add(question, token_set{std::move(bits)});
}

// The tags of the tokens that a plan leaves undecided, after each first character.
using lead_tags = std::array<std::uint8_t, token_slices::wide_lead + 1>;

// Takes the plan's tokens, and tries those that it leaves undecided and those of one byte.
template <class Lexeme>
shortcut finish_with_plan(shortcut_builder<Lexeme>& builder, const typename Lexeme::cursor& start,
                          const bulk_plan& plan, const lead_tags& undecided, const shortcut_source& source) {
  for (const bool are_rare : {true, false}) {
    const token_trie& trie = are_rare ? source.vocabulary().rare_trie : source.vocabulary().trie;
    builder.move_to(trie);
    for (const trie_node& child : trie.children(trie.root())) {
      const std::uint8_t wanted = undecided[token_slices::lead_of(child.byte)];
      if (wanted != 0 && ((wanted & ~rare_tags) == 0) == are_rare) builder.explore(child, start, 0, wanted);
    }
  }
  shortcut made = builder.finish(source.vocabulary(), source.cache());
  if (plan != bulk_plan{}) made.bulk = &tokens_of(plan, source);
  return made;
}

}  // namespace strictly::detail
