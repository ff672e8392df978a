#pragma once

#include <algorithm>
#include <cstdint>

#include <strictly/detail/core/table.hpp>
#include <strictly/detail/emit/gbnf_text.hpp>
#include <strictly/detail/number/decimal.hpp>
#include <strictly/detail/number/number_range.hpp>
#include <strictly/detail/number/number_rule.hpp>

namespace strictly::detail {

// Writes the numbers of a rule as GBNF, by comparing digits with those of the range's ends. A number is
// 0.DIGITS times ten to its "decade"; only the first and the last decade need the comparison.
template <class Text>
class gbnf_number_writer {
 public:
  constexpr explicit gbnf_number_writer(gbnf_text<Text>& out) : out_(out) {}

  constexpr void define(const rule_name& name, const number_rule& rule) {
    const number_range range = range_of(rule);
    const bool mirrored = range.sides[0] == range.sides[1];
    bool first = true;
    out_ << name << " ::= ";
    if (range.has_zero) {
      out_.alternative(first);
      range.integer ? out_ << R"("0")" : out_ << R"("-"? "0" zero-fraction)";
    }
    for (int side = 0; side != (mirrored ? 1 : 2); ++side) {
      if (range.sides[side].empty()) continue;
      out_.alternative(first);
      if (mirrored) out_ << R"("-"? )";
      if (side == 1) out_ << R"("-" )";
      out_ << '(';
      if (rule.multiple_of.is_zero() || !list_multiples(range, range.sides[side]))
        magnitudes(range, range.sides[side]);
      out_ << ')';
    }
    out_ << '\n';
  }

 private:
  static constexpr int least_plain_decade = -20;
  static constexpr std::uint32_t max_listed = 101;

  // Null for an end that the digits have left behind.
  struct ends {
    const decimal* low;
    const decimal* high;
  };

  // GBNF has no arithmetic, so a step holds only where its multiples are few enough to list.
  constexpr bool list_multiples(const number_range& range, const magnitude_range& side) {
    table<decimal> values;
    values.reserve(max_listed);
    for (values.add(side.least); values.back() != side.greatest;) {
      if (values.size() == max_listed) return false;
      values.add(round_inward({bound_kind::exclusive, values.back()}, bound_side::minimum, range.digit_cap,
                              range.step));
    }
    bool first = true;
    for (const decimal& value : values) magnitudes(range, {value, value}, first);
    return true;
  }

  constexpr void magnitudes(const number_range& range, const magnitude_range& side) {
    bool first = true;
    magnitudes(range, side, first);
  }

  constexpr void magnitudes(const number_range& range, const magnitude_range& side, bool& first) {
    plain(side, range.integer, range.digit_cap, first);
    if (!range.integer) scientific(side, range.calls_for_exponent(), first);
  }

  // Calls `visit(from, to, ends)` for each run of decades that is written alike, within the given ones.
  template <class Visit>
  static constexpr void for_each_run(const magnitude_range& side, int lowest, int highest, Visit visit) {
    const auto clipped = [&](int from, int to, ends tight) {
      if (std::max(from, lowest) <= std::min(to, highest))
        visit(std::max(from, lowest), std::min(to, highest), tight);
    };
    const int low = side.least.exponent;
    const int high = side.greatest.exponent;
    const bool low_is_round = side.least.size == 1 && side.least.digit(0) == 1;
    if (low == high) return clipped(low, low, {&side.least, &side.greatest});
    if (!low_is_round) clipped(low, low, {&side.least, nullptr});
    clipped(low_is_round ? low : low + 1, high - 1, {});
    clipped(high, high, {nullptr, &side.greatest});
  }

  constexpr void counted(bool only_zeros, int min, int max) {
    if (max == 0) return;
    only_zeros ? out_ << R"( "0")" : out_ << " [0-9]";
    out_.times(static_cast<std::uint32_t>(min), static_cast<std::uint32_t>(max));
  }

  constexpr void plain(const magnitude_range& side, bool integer, int most_digits, bool& first) {
    for_each_run(side, least_plain_decade, 0, [&](int from, int to, ends tight) {
      out_.alternative(first);
      out_ << R"("0.")";
      counted(true, -to, -from);
      digits(0, -1, tight, false);
    });
    for_each_run(side, 1, most_digits, [&](int from, int to, ends tight) {
      out_.alternative(first);
      if (from == to) return digits(0, from, tight, integer);
      out_ << "[1-9]";
      counted(false, from - 1, to - 1);
      if (!integer) out_ << " fraction";
    });
  }

  // As in the mask, what stands before an exponent is within the range too, unless the range calls for one.
  constexpr void scientific(const magnitude_range& side, bool is_called_for, bool& first) {
    if (!is_called_for && (side.least.exponent > 1 || side.greatest.exponent < 1)) return;
    for_each_run(side, 1 - max_written_exponent, max_written_exponent + 1, [&](int from, int to, ends tight) {
      if (side.least.exponent == 1) tight.low = &side.least;
      if (side.greatest.exponent == 1) tight.high = &side.greatest;
      if (tight.low != nullptr && tight.high != nullptr && tight.low->digit_text() > tight.high->digit_text())
        return;
      out_.alternative(first);
      digits(0, 1, tight, false);
      out_ << " [eE] (";
      bool first_sign = true;
      if (from <= 0) exponents(true, std::max(1 - to, 1), 1 - from, first_sign);
      if (to >= 2) exponents(false, std::max(from - 1, 1), to - 1, first_sign);
      if (from <= 1 && to >= 1) {
        out_.alternative(first_sign);
        out_ << R"([+-]? "0" "0"?)";
      }
      out_ << ')';
    });
  }

  constexpr void exponents(bool negative, int least, int greatest, bool& first_sign) {
    out_.alternative(first_sign);
    negative ? out_ << R"("-" "0"? ()" : out_ << R"("+"? "0"? ()";
    bool first = true;
    plain({to_decimal(least), to_decimal(greatest)}, true, 3, first);
    out_ << ')';
  }

  // The digits from `at` on. The point comes before digit `point`, or is already written if that is negative.
  constexpr void digits(int at, int point, ends tight, bool integer) {
    if (tight.low != nullptr && at >= tight.low->size) tight.low = nullptr;
    const bool only_zeros = tight.high != nullptr && at >= tight.high->size;
    if (at != 0 && (only_zeros || (tight.low == nullptr && tight.high == nullptr)))
      return tail(point - at, only_zeros, integer);
    const bool may_stop = at != 0 && at >= point && tight.low == nullptr;
    const int low = tight.low != nullptr ? tight.low->digit(at) : (at == 0 ? 1 : 0);
    const int high = tight.high != nullptr ? tight.high->digit(at) : 9;
    const bool groups = may_stop || low != high;
    const auto branch = [&](int from, int to, ends rest, bool& first) {
      if (from > to) return;
      out_.alternative(first);
      if (at == point) out_ << R"("." )";
      out_ << '[';
      out_.class_range(static_cast<char32_t>('0' + from), static_cast<char32_t>('0' + to));
      out_ << ']';
      digits(at + 1, point, rest, integer);
    };
    bool first = true;
    groups ? out_ << " (" : out_ << ' ';
    if (low == high) {
      branch(low, high, tight, first);
    } else {
      if (tight.low != nullptr) branch(low, low, {tight.low, nullptr}, first);
      branch(low + (tight.low != nullptr ? 1 : 0), high - (tight.high != nullptr ? 1 : 0), {}, first);
      if (tight.high != nullptr) branch(high, high, {nullptr, tight.high}, first);
    }
    if (groups) out_ << ')';
    if (may_stop) out_ << '?';
  }

  // The rest of a number that no longer depends on the ends. `whole` digits are due before the point.
  constexpr void tail(int whole, bool only_zeros, bool integer) {
    if (whole > 0) counted(only_zeros, whole, whole);
    if (integer) return;
    if (whole >= 0) {
      only_zeros ? out_ << " zero-fraction" : out_ << " fraction";
    } else {
      only_zeros ? out_ << " zeros" : out_ << " digits";
    }
  }

  gbnf_text<Text>& out_;
};

}  // namespace strictly::detail
