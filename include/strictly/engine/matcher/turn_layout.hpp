#pragma once

// What surrounds the JSON in a turn: a reasoning block, prose, and the markers around tool calls.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <strictly/decode_options.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/engine/json_grammar/grammar_data.hpp>
#include <strictly/engine/json_grammar/position.hpp>
#include <strictly/engine/lexeme/vocabulary_data.hpp>
#include <strictly/engine/matcher/decode_error.hpp>
#include <strictly/vocabulary.hpp>

namespace strictly::detail {

// What can come next between the parts of a turn. The markers are first.
enum class turn_next : std::uint8_t {
  think_open,
  think_close,
  call_open,
  call_close,
  separator,
  answer,
  call,
  prose,
  stop
};
inline constexpr std::size_t marker_count = 5;

using turn_nexts = std::uint16_t;
constexpr turn_nexts bit_of(turn_next next) {
  return static_cast<turn_nexts>(1U << static_cast<unsigned>(next));
}

enum class turn_part : std::uint8_t { answer, call, gap, reasoning, prose };

struct turn_position {
  position json{};
  std::uint32_t calls = 0;
  turn_nexts expected = 0;        // in a gap
  std::uint16_t spaces_left = 0;  // likewise
  std::uint16_t matched = 0;      // bytes of a marker
  turn_part part = turn_part::answer;
  bool must_close = false;  // the reasoning has had its tokens

  [[nodiscard]] bool is_in_json() const { return part <= turn_part::call; }
  [[nodiscard]] bool expects(turn_next next) const { return (expected & bit_of(next)) != 0; }

  friend bool operator==(const turn_position&, const turn_position&) = default;
};

// How much of `marker` the text ends with, after `byte` follows `matched` bytes of it.
inline std::uint16_t match_marker(std::string_view marker, std::uint16_t matched, char byte) {
  for (std::size_t size = std::min<std::size_t>(matched + 1U, marker.size()); size != 0; --size) {
    if (marker[size - 1] == byte && marker.substr(0, matched).ends_with(marker.substr(0, size - 1))) {
      return static_cast<std::uint16_t>(size);
    }
  }
  return 0;
}

struct turn_marker {
  std::string text;
  std::vector<std::uint32_t> costs{0};  // the tokens that spell it from each byte on
};

struct marker_token {
  std::uint32_t id;
  std::string_view spelling;
};

// The fixed rules of a turn. Immutable, so that copies of a matcher share it.
struct turn_layout {
  turn_layout(const decode_options& options, const vocabulary_data& vocabulary,
              std::span<const token_id> stops)
      : start(options.reasoning.start),
        reasoning_tokens(options.reasoning.max_tokens),
        max_whitespace(static_cast<std::uint16_t>(options.max_whitespace)) {
    if (start != reasoning_start::off)
      set(turn_next::think_close, options.reasoning.close, "reasoning.close", true);
    if (start == reasoning_start::opened_by_model)
      set(turn_next::think_open, options.reasoning.open, "reasoning.open", true);
    if (options.calls) take_calls(*options.calls);
    for (const special_token& special : vocabulary.options.special_tokens) {
      if (is_in_marker(special.text) && std::find(stops.begin(), stops.end(), special.id) == stops.end())
        marker_tokens.add({static_cast<std::uint32_t>(special.id), special.text});
    }
    for (turn_marker& marker : markers) price(marker);
  }

  [[nodiscard]] const turn_marker& marker(turn_next which) const {
    return markers[static_cast<std::size_t>(which)];
  }
  [[nodiscard]] bool has(turn_next which) const { return !marker(which).text.empty(); }

  reasoning_start start;
  std::size_t reasoning_tokens;
  std::uint16_t max_whitespace;
  std::array<turn_marker, marker_count> markers;
  table<marker_token> marker_tokens;  // special tokens that spell a marker, or part of one
  std::optional<grammar> call_grammar;
  std::size_t max_calls = 0;
  turn_nexts call_starts = 0;
  turn_nexts body = bit_of(turn_next::answer);  // what follows the reasoning

 private:
  static constexpr std::size_t longest_marker = 256;

  [[nodiscard]] bool is_in_marker(std::string_view spelling) const {
    for (const turn_marker& marker : markers) {
      if (!spelling.empty() && marker.text.find(spelling) != std::string::npos) return true;
    }
    return false;
  }

  // Whitespace around a marker is the gap's.
  void set(turn_next which, std::string_view text, const char* name, bool is_needed = false) {
    while (!text.empty() && is_kind(text.front(), byte_kind::space)) text.remove_prefix(1);
    while (!text.empty() && is_kind(text.back(), byte_kind::space)) text.remove_suffix(1);
    if (text.empty() && is_needed) throw_bad_options(name, " is empty");
    if (text.size() > longest_marker) throw_bad_options(name, " is longer than 256 bytes");
    if (text.starts_with('{') && which != turn_next::think_close)
      throw_bad_options(name, " begins like a JSON object");
    markers[static_cast<std::size_t>(which)].text = text;
  }

  void take_calls(const call_options& calls) {
    const grammar_tables& tables = data_of(calls.grammar).tables;
    if (tables.slots[tables.root].starts != byte_kind::open_object)
      throw_bad_options("a call must be a JSON object");
    set(turn_next::call_open, calls.open, "calls.open", calls.otherwise == without_calls::answer);
    set(turn_next::call_close, calls.close, "calls.close");
    set(turn_next::separator, calls.separator, "calls.separator");
    const std::string& think = marker(turn_next::think_open).text;
    const std::string& call = marker(turn_next::call_open).text;
    if (!think.empty() && !call.empty() && (think.starts_with(call) || call.starts_with(think)))
      throw_bad_options("one of reasoning.open and calls.open begins with the other");
    call_grammar = calls.grammar;
    max_calls = calls.max_calls;
    // Beside an answer, only the marker tells a call from it.
    const bool may_be_bare =
        !has(turn_next::call_open) || (calls.open_is_optional && calls.otherwise != without_calls::answer);
    if (has(turn_next::call_open)) call_starts |= bit_of(turn_next::call_open);
    if (may_be_bare) call_starts |= bit_of(turn_next::call);
    if (calls.otherwise == without_calls::prose) body = bit_of(turn_next::prose) | bit_of(turn_next::stop);
    if (calls.otherwise == without_calls::forbidden) body = 0;
    if (max_calls != 0) body |= call_starts;
    if (body == 0) throw_bad_options("calls are required but calls.max_calls is 0");
  }

  void price(turn_marker& marker) const {
    marker.costs.assign(marker.text.size() + 1, 0);
    for (std::size_t at = marker.text.size(); at-- != 0;) {
      marker.costs[at] = marker.costs[at + 1] + 1;
      for (const marker_token& token : marker_tokens) {
        if (!std::string_view{marker.text}.substr(at).starts_with(token.spelling)) continue;
        marker.costs[at] = std::min(marker.costs[at], marker.costs[at + token.spelling.size()] + 1);
      }
    }
  }
};

}  // namespace strictly::detail
