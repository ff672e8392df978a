#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include <strictly/engine/json_grammar/ending_reserves.hpp>
#include <strictly/engine/json_grammar/recognizer.hpp>

namespace strictly::detail {

// What gives way to the budget in a token that starts at one position, and how much room it must leave. This
// depends on the start alone, so that a mask and `accept` agree however they reach the token's end.
class giving_way {
 public:
  // No more than `most` tokens are kept back. None are while the open value may be a repeat, since the only
  // way on may then be one that looks like a detour.
  giving_way(const recognizer& json, const ending_reserves& reserves, cost most, const position& start)
      : json_(json), reserves_(reserves), most_(start.may_repeat ? 0 : most), start_(start) {}

  // Whether `at` is in the string or number in which the token starts.
  [[nodiscard]] bool is_in_first_scalar(const position& at) const {
    return !start_.is_between_lexemes() && at.phase == start_.phase && at.extended_level == 0 &&
           json_.arena()[at.items.first].parents.first == json_.arena()[start_.items.first].parents.first;
  }

  // The room that a token must leave if it stays in the string in which it starts.
  [[nodiscard]] cost room_after_text() const {
    if (start_.items.size != 1 || !json_.is_free_text(json_.arena()[start_.items.first], start_)) return 0;
    return room_after(json_.arena()[start_.items.first].parents, 0);
  }

  // Whether `at` is in the run of whitespace in which the token starts.
  [[nodiscard]] bool is_in_first_gap(const position& at) const {
    return start_.phase < json_phase::done && at.phase == start_.phase &&
           at.items.size == start_.items.size && at.items.first == start_.items.first;
  }

  // The room that a token of whitespace alone must leave.
  [[nodiscard]] cost room_after_space() const {
    if (start_.items.size == 0) return std::min(most_, reserves_.of_slot(json_.tables().root));
    const open_container open = json_.container_of(start_.items.first, start_);
    const bool awaits_value = start_.phase == json_phase::value || start_.phase == json_phase::colon;
    const cost own = awaits_value ? reserves_.of_slot(open.slot()) : 0;
    return room_after(json_.arena()[start_.items.first].parents,
                      own + reserves_.of_rest(json_.tables(), open, awaits_value));
  }

  // The room that a token must leave if it adds to the container at this level of nesting. Empty unless that
  // is a list which could end instead; an object counts as one once only undeclared members can follow.
  [[nodiscard]] std::optional<cost> room_after_growth(std::uint32_t level) const {
    // A walk asks once for each alternative, and the answer takes a pass over all of them.
    if (std::exchange(known_level_, level) != level) known_room_ = find_room_after_growth(level);
    return known_room_;
  }

 private:
  [[nodiscard]] std::optional<cost> find_room_after_growth(std::uint32_t level) const {
    std::uint32_t own_level = json_.level_of(start_);
    if (level > own_level) return 0;
    index_range containers =
        start_.is_between_lexemes() ? start_.items : json_.arena()[start_.items.first].parents;
    const bool is_between_members = level == own_level && (start_.phase == json_phase::after_value ||
                                                           start_.phase == json_phase::first_element);
    for (; own_level != level; --own_level) containers = json_.arena()[containers.first].parents;
    cost element = 0;
    json_.arena().meter.spend(2 * std::uint64_t{containers.size});
    for (std::uint32_t i = containers.first; i != containers.end(); ++i) {
      const open_container now = json_.container_of(i, start_);
      if (!now.is_array() && now.rule().minds_literal) return std::nullopt;
      const open_container next = is_between_members ? now : now.after_value(none);
      if (!next.can_close() || next.lacks_declared()) return std::nullopt;
      const std::uint32_t following =
          next.is_array() && !next.picks_classes() ? next.current() : next.rule().members.size;
      if (following < next.member_count())
        element = std::max(element, reserves_.of_slot(next.member(following).slot));
    }
    return room_after(json_.arena()[containers.first].parents, element);
  }

  // For what follows the value that these containers, and those around them, are reading.
  [[nodiscard]] cost room_after(index_range containers, cost room) const {
    for (; containers.size != 0 && room < most_; containers = json_.arena()[containers.first].parents) {
      cost rest = 0;
      json_.arena().meter.spend(containers.size);
      for (std::uint32_t i = containers.first; i != containers.end(); ++i) {
        rest = std::max(rest, reserves_.of_rest(json_.tables(), json_.container_of(i, start_), true));
      }
      room += rest;
    }
    return std::min(room, most_);
  }

  recognizer json_;
  const ending_reserves& reserves_;
  cost most_;
  position start_;
  mutable std::uint32_t known_level_ = none;
  mutable std::optional<cost> known_room_;
};

}  // namespace strictly::detail
