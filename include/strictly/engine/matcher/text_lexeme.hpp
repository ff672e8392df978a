#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <strictly/engine/lexeme/bulk_plan.hpp>
#include <strictly/engine/lexeme/shortcut.hpp>
#include <strictly/engine/matcher/turn_layout.hpp>

namespace strictly::detail {

inline constexpr char no_marker = '\xFF';  // no text has this byte

// Free text. A token that holds the closing marker, or that opens with one of `openers`, is left undecided.
struct text_lexeme {
  static constexpr std::uint64_t byte_steps() { return 1; }

  struct cursor {
    std::uint16_t matched;
    bool is_opening;
  };

  struct place {
    std::array<char, 4> openers{no_marker, no_marker, no_marker, no_marker};
    std::uint16_t matched = 0;
    bool is_opening = false;
    bool skips_spaces = false;
  };

  struct key {
    std::uint64_t where;
    turn_marker marker;
  };

  const turn_marker& marker;
  place from;

  [[nodiscard]] cursor start() const { return {from.matched, from.is_opening}; }

  step_result advance(cursor& at, char byte) const {
    if (at.is_opening) {
      if (from.skips_spaces && is_kind(byte, byte_kind::space)) return step_result::taken;
      if (std::find(from.openers.begin(), from.openers.end(), byte) != from.openers.end())
        return step_result::undecided;
      at.is_opening = false;
    }
    if (marker.text.empty() || (at.matched == 0 && byte != marker.text[0])) return step_result::taken;
    at.matched = match_marker(marker.text, at.matched, byte);
    return at.matched == marker.text.size() ? step_result::undecided : step_result::taken;
  }

  [[nodiscard]] std::uint32_t shortest_ending(cursor at) const {
    return std::min(marker.costs[0], marker.costs[at.matched]);
  }
  static std::string_view spelling_after(char /*byte*/) { return {}; }

  [[nodiscard]] std::uint64_t hash() const { return std::bit_cast<std::uint64_t>(from) + marker.text.size(); }
  [[nodiscard]] key store() const { return {hash(), marker}; }
  [[nodiscard]] bool is(const key& other) const {
    return hash() == other.where && marker.text == other.marker.text && marker.costs == other.marker.costs;
  }
};

// A token without the kinds of character that a marker begins with stays free text, so it is taken in bulk.
inline shortcut make_shortcut(const text_lexeme& text, trie_place place, rise limit,
                              const shortcut_source& source) {
  if (place.node != &source.vocabulary().trie.root())
    return make_shortcut<text_lexeme>(text, place, limit, source);
  const auto kind_of = [](char byte) {
    return byte == no_marker    ? 0
           : (byte & 0x80) != 0 ? char_kind::wide
                                : ascii_kinds[static_cast<std::size_t>(byte)];
  };
  int watched = text.marker.text.empty() ? 0 : kind_of(text.marker.text[0]);
  for (const char opener : text.from.openers) watched |= kind_of(opener);
  shortcut_builder<text_lexeme> builder{text, *place.trie, text.start(), limit, source.meter()};
  bulk_plan plan{};
  lead_tags undecided{};
  undecided.fill(0xFF);
  const bool wide_is_plain =
      (watched & char_kind::wide) == 0 && (text.marker.text[text.from.matched] & 0x80) == 0;
  for (std::size_t lead = 0; lead != undecided.size(); ++lead) {
    text_lexeme::cursor at = text.start();
    if (lead == token_slices::wide_lead && !wide_is_plain) continue;
    if (text.advance(at, static_cast<char>(lead)) != step_result::taken || at.matched != 0) continue;
    for (std::size_t slice = 0; slice != slice_count; ++slice) {
      if ((slice_definitions[slice].alphabet & watched) != 0) continue;
      if (builder.fits(at)) plan[lead][slice] = {1, token_slices::max_length};
      undecided[lead] ^= static_cast<std::uint8_t>(1U << slice);
    }
  }
  return finish_with_plan(builder, text.start(), plan, undecided, source);
}

}  // namespace strictly::detail
