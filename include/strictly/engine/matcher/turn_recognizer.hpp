#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <strictly/detail/core/inlining.hpp>
#include <strictly/engine/json_grammar/ending_costs.hpp>
#include <strictly/engine/json_grammar/giving_way.hpp>
#include <strictly/engine/json_grammar/recognizer.hpp>
#include <strictly/engine/matcher/turn_layout.hpp>
#include <strictly/engine/repeats/distinct_reader.hpp>

namespace strictly::detail {

// What stays the same throughout one turn. The prices are null without wind-down.
struct turn_rules {
  const grammar_data* answer = nullptr;
  const grammar_data* call = nullptr;
  const turn_layout* layout = nullptr;  // null if the turn is the answer alone
  json_style style{};
  const budget_prices* answer_prices = nullptr;
  const budget_prices* call_prices = nullptr;
  cost most_reserved = 0;
};

// Moves positions through a whole turn. As with `recognizer`, every position can be finished.
class turn_recognizer {
 public:
  // With a history, `read` adds to it and refuses repeats, and nothing else may be called.
  turn_recognizer(const turn_rules& rules, item_arena& arena, value_history* history = nullptr)
      : rules_(rules), arena_(arena), history_(history) {}

  [[nodiscard]] const turn_layout& layout() const { return *rules_.layout; }
  [[nodiscard]] item_arena& arena() const { return arena_; }

  [[nodiscard]] recognizer json(turn_part part) const {
    if (part == turn_part::answer) return {*rules_.answer, rules_.style, arena_};
    json_style style = rules_.style;
    style.allows_refusal = false;
    return {*rules_.call, style, arena_};
  }

  [[nodiscard]] const budget_prices& prices(turn_part part) const {
    return part == turn_part::answer ? *rules_.answer_prices : *rules_.call_prices;
  }

  // For a token that starts at `start` and reaches a value in `part`. Nothing in a call gives way early,
  // since a shortened call is of no use.
  [[nodiscard]] giving_way way_in(turn_part part, const turn_position& start) const {
    return {json(part), prices(part).reserves, part == turn_part::answer ? rules_.most_reserved : 0,
            start.part == part ? start.json : position{.depth_left = rules_.style.max_depth}};
  }

  // The room that reasoning leaves for the answer.
  [[nodiscard]] cost room_after_reasoning() const {
    return std::min(rules_.most_reserved, rules_.answer_prices->reserves.of_slot(rules_.answer->tables.root));
  }

  [[nodiscard]] turn_position start() const {
    if (rules_.layout == nullptr) return {.json = json(turn_part::answer).start()};
    if (layout().start == reasoning_start::opened_by_prompt) return {.part = turn_part::reasoning};
    return gap(0, layout().body |
                      (layout().has(turn_next::think_open) ? bit_of(turn_next::think_open) : turn_nexts{0}));
  }

  // As `recognizer::read`.
  std::size_t read(turn_position& at, std::string_view bytes) const {
    if (!at.is_in_json()) return step(at, bytes[0]) == outcome::refused ? 0 : 1;
    const std::size_t taken =
        history_ == nullptr ? json(at.part).read(at.json, bytes) : read_distinct(at, bytes);
    if (at.part == turn_part::call && at.json.phase == json_phase::done) at = after_call(at);
    return taken;
  }

  // A special token is never text: each of its bytes must belong to a marker.
  bool read_special(turn_position& at, std::string_view spelling) const {
    return std::all_of(spelling.begin(), spelling.end(),
                       [&](char byte) { return !at.is_in_json() && step(at, byte) == outcome::marker; });
  }

  [[nodiscard]] bool can_stop(const turn_position& at) const {
    if (at.is_in_json()) return at.part == turn_part::answer && json(at.part).can_stop(at.json);
    if (at.part != turn_part::gap) return at.part == turn_part::prose;
    if (at.expects(at.matched == 0 ? turn_next::stop : turn_next::prose)) return true;
    const std::uint32_t items = arena_.size();
    const std::optional<turn_position> answer = as_answer(at);
    const bool is_whole = answer && json(turn_part::answer).can_stop(answer->json);
    arena_.truncate(items);
    return is_whole;
  }

  [[nodiscard]] turn_position after_call(const turn_position& at) const {
    if (layout().has(turn_next::call_close)) return gap(at.calls + 1, bit_of(turn_next::call_close));
    return between_calls(at.calls + 1);
  }

  // The marker that ends a part of free text.
  [[nodiscard]] const turn_marker& end_of(turn_part part) const {
    return layout().marker(part == turn_part::reasoning ? turn_next::think_close : turn_next::call_open);
  }

  // Where prose would stand after the bytes that a gap has matched.
  [[nodiscard]] std::uint16_t matched_as_prose(const turn_position& at) const {
    std::uint16_t matched = 0;
    for (const char byte : matched_text(at))
      matched = match_marker(end_of(turn_part::prose).text, matched, byte);
    return matched;
  }

  template <class Visit>
  static void for_each_marker(const turn_position& at, Visit visit) {
    for (std::uint8_t i = 0; i != marker_count; ++i) {
      if (at.expects(turn_next{i})) visit(turn_next{i});
    }
  }

  // The fewest tokens before the turn can stop.
  [[nodiscard]] cost cost_of(const turn_position& at) const {
    if (at.is_in_json()) {
      const recognizer inner = json(at.part);
      return ending_costs{inner, prices(at.part).shortest}.of(at.json) +
             (at.part == turn_part::call ? cost_of(after_call(at)) : 0);
    }
    if (can_stop(at)) return 0;
    const std::uint32_t items = arena_.size();
    cost best = endless;
    if (at.part == turn_part::reasoning) {
      const turn_marker& close = end_of(at.part);
      best = (at.must_close ? close.costs[at.matched] : std::min(close.costs[0], close.costs[at.matched])) +
             cost_of(after_marker(at, turn_next::think_close));
    }
    for_each_marker(at, [&](turn_next which) {
      best = std::min(best, layout().marker(which).costs[at.matched] + cost_of(after_marker(at, which)));
    });
    if (const std::optional<turn_position> answer = as_answer(at)) best = std::min(best, cost_of(*answer));
    if (at.expects(turn_next::call)) best = std::min(best, cost_of(enter(at.calls, turn_part::call)));
    arena_.truncate(items);
    return best;
  }

 private:
  enum class outcome : std::uint8_t { refused, marker, other };

  STRICTLY_NOINLINE std::size_t read_distinct(turn_position& at, std::string_view bytes) const {
    return distinct_reader{json(at.part), *history_}.read(at.json, bytes);
  }

  [[nodiscard]] turn_position enter(std::uint32_t calls, turn_part part) const {
    return {.json = json(part).start(), .calls = calls, .part = part};
  }

  [[nodiscard]] std::string_view matched_text(const turn_position& at) const {
    std::string_view text;
    for_each_marker(at, [&](turn_next which) { text = layout().marker(which).text; });
    return text.substr(0, at.matched);
  }

  // Where the answer would stand after the bytes that a gap has matched: "[" may begin "[THINK]" or an array.
  [[nodiscard]] STRICTLY_NOINLINE std::optional<turn_position> as_answer(const turn_position& at) const {
    if (!at.expects(turn_next::answer)) return std::nullopt;
    turn_position answer = enter(at.calls, turn_part::answer);
    for (const char byte : matched_text(at)) {
      if (read(answer, {&byte, 1}) == 0) return std::nullopt;
    }
    return answer;
  }

  [[nodiscard]] turn_position gap(std::uint32_t calls, turn_nexts expected) const {
    return {
        .calls = calls, .expected = expected, .spaces_left = layout().max_whitespace, .part = turn_part::gap};
  }

  [[nodiscard]] turn_position between_calls(std::uint32_t calls) const {
    const turn_nexts more =
        layout().has(turn_next::separator) ? bit_of(turn_next::separator) : layout().call_starts;
    return gap(calls, bit_of(turn_next::stop) | (calls < layout().max_calls ? more : turn_nexts{0}));
  }

  [[nodiscard]] turn_position after_marker(const turn_position& at, turn_next which) const {
    switch (which) {
      case turn_next::think_open: return {.part = turn_part::reasoning};
      case turn_next::think_close: return gap(0, layout().body);
      case turn_next::call_open: return gap(at.calls, bit_of(turn_next::call));
      case turn_next::call_close: return between_calls(at.calls);
      default: return gap(at.calls, layout().call_starts);
    }
  }

  outcome step(turn_position& at, char byte) const {
    return at.part == turn_part::gap ? step_in_gap(at, byte) : step_in_text(at, byte);
  }

  outcome step_in_text(turn_position& at, char byte) const {
    const std::string_view marker = end_of(at.part).text;
    if (at.must_close && byte != marker[at.matched]) return outcome::refused;
    at.matched = match_marker(marker, at.matched, byte);
    if (at.matched == 0) return outcome::other;
    if (at.matched != marker.size()) return outcome::marker;
    // Prose that may hold no call may not hold its marker either: a reader would take what follows for one.
    if (at.part == turn_part::prose && layout().max_calls == 0) return outcome::refused;
    at = after_marker(at, at.part == turn_part::prose ? turn_next::call_open : turn_next::think_close);
    return outcome::marker;
  }

  outcome step_in_gap(turn_position& at, char byte) const {
    if (at.matched == 0 && is_kind(byte, byte_kind::space)) {
      // Bare text may have to begin with it.
      if (rules_.answer->is_bare && begin_answer(at, byte)) return outcome::other;
      // Before prose there is no cap, as prose itself has none.
      return at.expects(turn_next::prose) || at.spaces_left-- != 0 ? outcome::other : outcome::refused;
    }
    turn_nexts matching = 0;
    turn_next whole = turn_next::stop;
    for_each_marker(at, [&](turn_next which) {
      const std::string_view marker = layout().marker(which).text;
      if (marker[at.matched] != byte) return;
      matching |= bit_of(which);
      if (marker.size() == at.matched + 1U) whole = which;
    });
    if (whole != turn_next::stop) {
      at = after_marker(at, whole);
    } else if (matching != 0) {
      at.expected = matching | (at.expected & (bit_of(turn_next::prose) | bit_of(turn_next::answer)));
      ++at.matched;
    } else {
      return leave_gap(at, byte);
    }
    return outcome::marker;
  }

  bool begin_answer(turn_position& at, char byte) const {
    const value_history::state before = history_ == nullptr ? value_history::state{} : history_->now();
    std::optional<turn_position> answer = as_answer(at);
    if (!answer || read(*answer, {&byte, 1}) == 0) {
      if (history_ != nullptr) history_->go_back(before);
      return false;
    }
    at = *answer;
    return true;
  }

  outcome leave_gap(turn_position& at, char byte) const {
    if (at.expects(turn_next::call) && byte == '{') {
      at = enter(at.calls, turn_part::call);
      return read(at, {&byte, 1}) == 0 ? outcome::refused : outcome::other;
    }
    if (begin_answer(at, byte)) return outcome::other;
    if (!at.expects(turn_next::prose)) return outcome::refused;
    at = {.matched = matched_as_prose(at), .part = turn_part::prose};
    return step_in_text(at, byte) == outcome::refused ? outcome::refused : outcome::other;
  }

  const turn_rules& rules_;
  item_arena& arena_;
  value_history* history_;
};

}  // namespace strictly::detail
