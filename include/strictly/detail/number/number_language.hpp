#pragma once

// The spellings of a rule's numbers that the mask allows, byte by byte. docs/numbers.md lists them.
//
// A number is 0.DIGITS times ten to its "decade". The digits written so far are below, along or above those
// of each end of the range, whatever the decade turns out to be. Both ends are valid numbers, so digits that
// run along one can always be finished. Elsewhere only steps are in question, and a remainder settles those.

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <strictly/detail/core/fingerprint.hpp>
#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/inlining.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/number/number_cursor.hpp>
#include <strictly/detail/number/number_range.hpp>
#include <strictly/detail/number/number_rule.hpp>
#include <strictly/detail/number/step_tracking.hpp>

namespace strictly::detail {

class number_language {
 public:
  static constexpr int max_leading_zeros = 20;  // after "0."
  static constexpr int max_exponent_digits = 3;

  constexpr explicit number_language(const number_rule& rule = {})
      : range_(!is_plain(rule) ? range_of(rule)
               : rule.integer  ? any_integer
                               : any_double),
        negative_side_(range_.sides[0] == range_.sides[1] ? 0 : 1),
        counts_steps_(range_.step.factor > (range_.integer && range_.step.exponent == 0 ? 1U : 0U) ||
                      !range_.excluded.empty()),
        calls_for_exponent_(range_.calls_for_exponent()) {
    hash_ = mix_hash(range_.step.factor, static_cast<std::uint64_t>(range_.step.exponent));
    for (const number_step& step : range_.excluded) {
      hash_ = mix_hash(mix_hash(hash_, step.factor), static_cast<std::uint64_t>(step.exponent));
    }
    for (int side = 0; side != 2; ++side) {
      for (const decimal* end : {&range_.sides[side].least, &range_.sides[side].greatest}) {
        hash_ = fingerprint(mix_hash(hash_, static_cast<std::uint64_t>(end->exponent)), end->digit_text());
      }
      // No digits can exceed a full run of nines.
      const decimal& greatest = range_.sides[side].greatest;
      int nines = 0;
      while (greatest.digit(nines) == 9) ++nines;
      const bool is_full = nines == (range_.integer ? greatest.exponent : range_.digit_cap);
      first_high_[side] = is_full ? digit_order::inside : digit_order::along;
    }
  }

  // Takes `byte` if the number can still be finished after it. Otherwise `cursor` is unchanged.
  [[nodiscard]] constexpr bool advance(number_cursor& cursor, char byte) const {
    const int digit = byte - '0';
    if (const std::uint32_t room = digit_room(cursor); room != none && digit >= 0 && digit <= 9) {
      if (room == 0) return false;
      ++cursor.digits;
      move_past_digit(cursor);
      return true;
    }
    const number_cursor before = cursor;
    const bool taken = digit < 0 || digit > 9                       ? take_mark(cursor, byte)
                       : cursor.phase < number_phase::exponent_mark ? take_digit(cursor, digit)
                                                                    : take_exponent_digit(cursor, digit);
    if (!taken) cursor = before;
    return taken;
  }

  // How many more digits can follow in a row, if that and the cursor after them do not depend on which digits
  // they are. Otherwise `none`.
  [[nodiscard]] constexpr std::uint32_t digit_room(const number_cursor& cursor) const {
    if (counts_steps_ || cursor.digits == 0 || cursor.phase >= number_phase::exponent_mark ||
        cursor.low == digit_order::along || cursor.high == digit_order::along) {
      return none;
    }
    int total = range_.digit_cap;
    if (cursor.phase == number_phase::whole) {
      total = std::min(total, highest_decade(cursor));
      if (total < std::max<int>(lowest_decade(cursor), cursor.digits)) return 0;
    }
    return static_cast<std::uint32_t>(total - cursor.digits);
  }

  [[nodiscard]] constexpr bool can_end(const number_cursor& cursor) const {
    if (cursor.phase == number_phase::exponent) {
      return cursor.digits != 0 && cursor.exponent >= cursor.least_exponent;
    }
    if (cursor.phase != number_phase::whole && cursor.phase != number_phase::fraction) return false;
    return cursor.digits == 0 ? range_.has_zero : is_valid_at(cursor, cursor.decade);
  }

  // The fewest bytes after which the number can end; `unbounded` if the rule admits no number.
  [[nodiscard]] constexpr std::uint32_t shortest_ending(const number_cursor& cursor) const {
    if (can_end(cursor)) return 0;
    const bool in_digits = cursor.phase == number_phase::whole || cursor.phase == number_phase::fraction;
    if (in_digits && cursor.digits != 0) return shortest_after_digits(cursor);
    std::uint32_t best = unbounded;
    for (const char byte : std::string_view{"1234567890.-"}) {
      number_cursor next = cursor;
      if (advance(next, byte)) best = std::min(best, 1 + shortest_ending(next));
      if (best == 1) break;
    }
    return best;
  }

  [[nodiscard]] constexpr const number_range& range() const { return range_; }
  [[nodiscard]] constexpr std::uint64_t hash() const { return hash_; }
  friend constexpr bool operator==(const number_language& a, const number_language& b) {
    return a.hash_ == b.hash_ && a.range_ == b.range_;
  }

 private:
  static constexpr int never = 1 << 20;  // more digits than any number has

  // Most rules are one of these two, whose ends are long and so take the longest to work out.
  static constexpr number_range any_double = range_of({});
  static constexpr number_range any_integer = range_of({.integer = true});

  static constexpr bool is_plain(const number_rule& rule) {
    return !rule.has_constraints() && (rule.storage == number_storage::any ||
                                       (rule.storage == number_storage::float64 && !rule.integer));
  }

  static constexpr std::int16_t narrow(int value) { return static_cast<std::int16_t>(value); }

  [[nodiscard]] constexpr const magnitude_range& side_of(const number_cursor& cursor) const {
    return range_.sides[cursor.side];
  }

  // The decades in which some number that starts with the cursor's digits is within the range.
  [[nodiscard]] constexpr int lowest_decade(const number_cursor& cursor) const {
    return side_of(cursor).least.exponent + (cursor.low == digit_order::outside ? 1 : 0);
  }
  [[nodiscard]] constexpr int highest_decade(const number_cursor& cursor) const {
    return side_of(cursor).greatest.exponent - (cursor.high == digit_order::outside ? 1 : 0);
  }
  [[nodiscard]] constexpr decade_range decades_within(const number_cursor& cursor, int first,
                                                      int last) const {
    return {std::max(first, lowest_decade(cursor)), std::min(last, highest_decade(cursor))};
  }
  [[nodiscard]] constexpr bool is_along_least(const number_cursor& cursor, int decade) const {
    return cursor.low == digit_order::along && decade == side_of(cursor).least.exponent;
  }
  [[nodiscard]] constexpr bool is_along_greatest(const number_cursor& cursor, int decade) const {
    return cursor.high == digit_order::along && decade == side_of(cursor).greatest.exponent;
  }

  // Whether an exponent may still bring the digits into range. That would turn 8.5 into 0.85, so it is kept
  // for rules that call for one, and for one digit before the point that is not a zero.
  [[nodiscard]] constexpr bool awaits_exponent(const number_cursor& cursor) const {
    return cursor.decade == 1 && calls_for_exponent_;
  }

  // Whether the digits, with no more of them, are a valid number in `decade`.
  [[nodiscard]] constexpr bool is_valid_at(const number_cursor& cursor, int decade) const {
    return decade >= lowest_decade(cursor) && decade <= highest_decade(cursor) &&
           !is_along_least(cursor, decade) && (!counts_steps_ || is_in_step(range_, cursor, decade));
  }

  // Whether the digits can grow into a valid number in `decade`, which is from their lowest to their highest.
  [[nodiscard]] constexpr bool can_finish_at(const number_cursor& cursor, int decade) const {
    return !counts_steps_ || is_along_least(cursor, decade) || is_along_greatest(cursor, decade) ||
           can_get_in_step(range_, cursor, decade, range_.digit_cap);
  }

  // Whether they can in some decade from `first` to `last`.
  [[nodiscard]] constexpr bool can_finish_in(const number_cursor& cursor, int first, int last) const {
    const decade_range decades = decades_within(cursor, first, last);
    if (decades.first > decades.last) return false;
    // Only an excluded step can make another decade easier than the highest.
    return can_finish_at(cursor, decades.last) ||
           (!range_.excluded.empty() && can_finish_below(cursor, decades));
  }

  [[nodiscard]] STRICTLY_NOINLINE constexpr bool can_finish_below(const number_cursor& cursor,
                                                                  decade_range decades) const {
    const auto [first, last] = easiest_decades(range_, {decades.first, decades.last - 1});
    for (int decade = first; decade <= last; ++decade) {
      if (can_finish_at(cursor, decade)) return true;
    }
    return false;
  }

  // For a cursor before any exponent.
  [[nodiscard]] constexpr bool can_finish(const number_cursor& cursor) const {
    if (cursor.digits == 0) return range_.has_zero || can_leave_zero(cursor);
    if (awaits_exponent(cursor))
      return can_finish_in(cursor, 1 - max_written_exponent, 1 + max_written_exponent);
    return can_finish_in(cursor, cursor.decade,
                         cursor.phase == number_phase::whole ? range_.digit_cap : cursor.decade);
  }

  // Whether "0" or "0.00" can go on to a valid fraction.
  [[nodiscard]] constexpr bool can_leave_zero(const number_cursor& cursor) const {
    const magnitude_range& side = side_of(cursor);
    if (side.empty()) return false;
    for (int digit = 1; digit != 10; ++digit) {
      number_cursor next = cursor;
      push(next, digit);
      if (can_finish_in(next, -max_leading_zeros, cursor.decade)) return true;
    }
    return false;
  }

  // Whether some negative number is valid, and something valid can be spelled after its sign. In a range such
  // as -1e-30 to 5 that may be only "-0", which excluded steps rule out.
  [[nodiscard]] constexpr bool can_follow_minus() const {
    const magnitude_range& side = range_.sides[1];
    return !side.empty() &&
           (range_.has_zero || calls_for_exponent_ || side.greatest.exponent >= -max_leading_zeros);
  }

  // Adds a significant digit.
  constexpr void push(number_cursor& cursor, int digit) const {
    if (cursor.digits == 0) {
      cursor.low = digit_order::along;
      cursor.high = first_high_[cursor.side];
    }
    if (cursor.low == digit_order::along) {
      const decimal& least = side_of(cursor).least;
      const int order = digit - least.digit(cursor.digits);
      if (order < 0) cursor.low = digit_order::outside;
      if (order > 0 || (order == 0 && cursor.digits + 1 == least.size)) cursor.low = digit_order::inside;
    }
    if (cursor.high == digit_order::along) {
      const int order = digit - side_of(cursor).greatest.digit(cursor.digits);
      if (order != 0) cursor.high = order < 0 ? digit_order::inside : digit_order::outside;
    }
    ++cursor.digits;
    if (counts_steps_) track_digit(range_, cursor, digit);
  }

  constexpr void move_past_digit(number_cursor& cursor) const {
    const bool in_fraction = cursor.phase >= number_phase::point;
    cursor.phase = in_fraction ? number_phase::fraction : number_phase::whole;
    if (!in_fraction) ++cursor.decade;
    // A decade that only an exponent reaches, such as a double's last, is left to the normalised form.
    // Numbers of one length then share one cursor.
    if (cursor.decade != 1 && side_of(cursor).greatest.exponent > range_.digit_cap) {
      cursor.high = digit_order::outside;
    }
  }

  constexpr bool take_digit(number_cursor& cursor, int digit) const {
    const bool in_fraction = cursor.phase >= number_phase::point;
    if (cursor.digits == 0) {
      if (cursor.phase == number_phase::whole) return false;  // "01"
      if (digit == 0) {
        cursor.phase = in_fraction ? number_phase::fraction : number_phase::whole;
        if (in_fraction && --cursor.decade < -max_leading_zeros) return false;
        return can_finish(cursor);
      }
      if (side_of(cursor).empty()) return false;
    }
    if (cursor.digits == range_.digit_cap) return false;
    push(cursor, digit);
    move_past_digit(cursor);
    return can_finish(cursor);
  }

  constexpr bool take_mark(number_cursor& cursor, char byte) const {
    if (cursor.phase == number_phase::start) {
      cursor.phase = number_phase::minus;
      cursor.side = negative_side_;
      return byte == '-' && can_follow_minus();
    }
    if (range_.integer) return false;
    if (cursor.phase == number_phase::exponent_mark) {
      return (byte == '+' || byte == '-') && take_exponent_sign(cursor, byte == '-');
    }
    if (byte == '.' && cursor.phase == number_phase::whole) {
      cursor.phase = number_phase::point;
      return cursor.digits != range_.digit_cap && can_finish(cursor);
    }
    return (byte == 'e' || byte == 'E') &&
           (cursor.phase == number_phase::whole || cursor.phase == number_phase::fraction) &&
           (awaits_exponent(cursor) || can_end(cursor)) && take_exponent_mark(cursor);
  }

  // The digits are complete, so all that matters from here is which exponents fit them.
  constexpr bool take_exponent_mark(number_cursor& cursor) const {
    int least = -max_written_exponent;
    int greatest = max_written_exponent;
    if (cursor.digits != 0) {
      decade_range valid{lowest_decade(cursor), highest_decade(cursor)};
      if (is_along_least(cursor, valid.first)) ++valid.first;
      if (counts_steps_) {
        const decade_range in_step = decades_in_step(range_, cursor);
        valid = {std::max(valid.first, in_step.first), std::min(valid.last, in_step.last)};
      }
      least = std::max(least, valid.first - cursor.decade);
      greatest = std::min(greatest, valid.last - cursor.decade);
    }
    cursor = {.least_exponent = narrow(least),
              .greatest_exponent = narrow(greatest),
              .phase = number_phase::exponent_mark};
    return least <= greatest;
  }

  static constexpr bool take_exponent_sign(number_cursor& cursor, bool negative) {
    const int least = negative ? -cursor.greatest_exponent : cursor.least_exponent;
    const int greatest = negative ? -cursor.least_exponent : cursor.greatest_exponent;
    cursor.least_exponent = narrow(std::max(least, 0));
    cursor.greatest_exponent = narrow(greatest);
    cursor.phase = number_phase::exponent;
    return greatest >= 0;
  }

  static constexpr bool take_exponent_digit(number_cursor& cursor, int digit) {
    if (cursor.phase == number_phase::exponent_mark && !take_exponent_sign(cursor, false)) return false;
    cursor.exponent = narrow(cursor.exponent * 10 + digit);
    int first = cursor.exponent;
    int last = cursor.exponent;
    for (int length = ++cursor.digits; length <= max_exponent_digits; ++length) {
      if (first <= cursor.greatest_exponent && last >= cursor.least_exponent) return true;
      first *= 10;
      last = last * 10 + 9;
    }
    return false;
  }

  // Whether the digits can grow to `total` and be a valid number in `decade`.
  [[nodiscard]] constexpr bool can_finish_with(const number_cursor& cursor, int decade, int total) const {
    if (total == cursor.digits) return is_valid_at(cursor, decade);
    if (!can_finish_in(cursor, decade, decade)) return false;
    const bool along_least = is_along_least(cursor, decade);
    const bool along_greatest = is_along_greatest(cursor, decade);
    if (!along_least && !along_greatest)
      return !counts_steps_ || can_get_in_step(range_, cursor, decade, total);
    if (along_greatest && total >= side_of(cursor).greatest.size) return true;
    // At most two of the digits stay along an end, so this does not branch further.
    for (int digit = 0; digit != 10; ++digit) {
      number_cursor next = cursor;
      push(next, digit);
      if (can_finish_with(next, decade, total)) return true;
    }
    return false;
  }

  // The fewest digits, `least` or more, of a valid number in `decade` that starts with the cursor's.
  [[nodiscard]] STRICTLY_NOINLINE constexpr int fewest_digits(const number_cursor& cursor, int decade,
                                                              int least) const {
    if (!can_finish_in(cursor, decade, decade)) return never;
    int total = std::max<int>(least, cursor.digits);
    while (!can_finish_with(cursor, decade, total)) ++total;
    return total;
  }

  [[nodiscard]] constexpr std::uint32_t shortest_after_digits(const number_cursor& cursor) const {
    const bool before_point = cursor.phase == number_phase::whole;
    const auto bytes = [&](int total, int point) {
      return total - cursor.digits + (before_point && total > point ? 1 : 0);
    };
    int best = never;
    const int last = std::min(before_point ? range_.digit_cap : int{cursor.decade}, highest_decade(cursor));
    for (int decade = std::max<int>(cursor.decade, lowest_decade(cursor));
         decade <= last && decade - cursor.digits < best; ++decade) {
      best = std::min(best, bytes(fewest_digits(cursor, decade, decade), decade));
    }
    if (!awaits_exponent(cursor)) return static_cast<std::uint32_t>(best);

    struct exponents {
      int least, greatest, bytes;
    };
    for (const exponents run :
         {exponents{0, 9, 2}, {10, 99, 3}, {-9, -1, 3}, {100, 999, 4}, {-99, -10, 4}, {-999, -100, 5}}) {
      const decade_range decades =
          easiest_decades(range_, decades_within(cursor, run.least + 1, run.greatest + 1));
      for (int decade = decades.last; run.bytes < best && decade >= decades.first; --decade) {
        best = std::min(best, bytes(fewest_digits(cursor, decade, 0), 1) + run.bytes);
      }
    }
    return static_cast<std::uint32_t>(best);
  }

  number_range range_;
  std::uint64_t hash_ = 0;
  std::uint8_t negative_side_;  // a range that is symmetric about zero forgets the sign
  bool counts_steps_;           // false where the spelling alone keeps to the step
  bool calls_for_exponent_;
  digit_order first_high_[2]{};
};

}  // namespace strictly::detail
