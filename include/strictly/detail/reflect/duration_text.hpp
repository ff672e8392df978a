#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <strictly/detail/core/static_text.hpp>
#include <strictly/detail/reflect/time_text.hpp>

// Durations in the spelling of ISO 8601, such as "P1DT2H30M".

namespace strictly::detail {

struct duration_unit {
  char letter = 0;
  std::uint64_t seconds = 0;
};

// Years and months have std::chrono's average lengths.
inline constexpr duration_unit duration_units[] = {
    {'Y', 31'556'952}, {'M', 2'629'746}, {'W', 604'800}, {'D', 86'400}, {'H', 3'600}, {'M', 60}, {'S', 1}};
inline constexpr std::size_t week_unit = 2;
inline constexpr std::size_t day_unit = 3;
inline constexpr std::size_t first_time_unit = 4;
inline constexpr std::size_t second_unit = 6;

// Which units a duration type takes, and how many digits of each, so that every text is a whole number of
// its ticks and none overflows it.
struct duration_form {
  std::uint64_t numerator = 1;  // a tick is `numerator / denominator` seconds
  std::uint64_t denominator = 1;
  std::uint64_t max_ticks = 0;
  bool is_signed = false;

  [[nodiscard]] constexpr bool counts_months() const { return numerator % duration_units[1].seconds == 0; }

  [[nodiscard]] constexpr std::uint64_t ticks(std::size_t unit) const {
    return duration_units[unit].seconds * denominator / numerator;
  }

  // The largest count of a unit, all nines. It is zero for a unit that the type does not take.
  [[nodiscard]] constexpr std::uint64_t max_count(std::size_t unit) const {
    if (counts_months() != (unit < week_unit) || duration_units[unit].seconds % numerator != 0) return 0;
    // A text adds up at most four counts and a fraction, so each may fill a fifth of the range.
    const std::uint64_t room = max_ticks / 5 / ticks(unit);
    std::uint64_t nines = 0;
    while (nines < 999'999'999'999 && 10 * nines + 9 <= room) nines = 10 * nines + 9;
    return nines;
  }

  // Whether a tick is one of the units, or a decimal fraction of a second down to a nanosecond.
  [[nodiscard]] constexpr bool is_usable() const {
    std::uint64_t power = 1;
    while (power < denominator && power < nanoseconds_per_second) power *= 10;
    if (power != denominator) return false;
    if (denominator != 1) return numerator == 1 && max_count(second_unit) != 0;
    for (std::size_t unit = 0; unit <= second_unit; ++unit) {
      if (duration_units[unit].seconds == numerator) return max_count(unit) != 0;
    }
    return false;
  }
};

constexpr void append_digit_run(text_sink& out, std::uint64_t most) {
  std::uint64_t digits = 0;
  for (; most != 0; most /= 10) ++digits;
  append_literal(out, "[0-9]{1,");
  append_unsigned(out, digits);
  append_literal(out, "}");
}

constexpr void append_unit_pattern(text_sink& out, const duration_form& form, std::size_t unit) {
  append_digit_run(out, form.max_count(unit));
  if (unit == second_unit && form.denominator != 1) {
    append_literal(out, "(\\.");
    append_digit_run(out, form.denominator - 1);
    append_literal(out, ")?");
  }
  out.append(&duration_units[unit].letter, 1);
}

constexpr void append_optional_units(text_sink& out, const duration_form& form, std::size_t first,
                                     std::size_t end) {
  for (std::size_t unit = first; unit != end; ++unit) {
    if (form.max_count(unit) == 0) continue;
    append_literal(out, "(");
    append_unit_pattern(out, form, unit);
    append_literal(out, ")?");
  }
}

// One or more of the units of the time of day, after a "T".
constexpr void append_time_pattern(text_sink& out, const duration_form& form) {
  append_literal(out, "T(");
  for (std::size_t unit = first_time_unit; unit <= second_unit; ++unit) {
    if (form.max_count(unit) == 0) continue;
    append_unit_pattern(out, form, unit);
    append_optional_units(out, form, unit + 1, second_unit + 1);
    const bool is_last = unit == second_unit || form.max_count(unit + 1) == 0;
    if (!is_last) append_literal(out, "|");
  }
  append_literal(out, ")");
}

// The pattern itself rules out an empty "P" or "PT", so it suffices where a provider drops the format.
constexpr void append_duration_pattern(text_sink& out, const duration_form& form) {
  const bool has_time =
      form.max_count(first_time_unit) + form.max_count(second_unit - 1) + form.max_count(second_unit) != 0;
  append_literal(out, "^P(");
  bool is_first = true;
  for (std::size_t unit = 0; unit != first_time_unit; ++unit) {
    if (form.max_count(unit) == 0) continue;
    if (!is_first) append_literal(out, "|");
    is_first = false;
    append_unit_pattern(out, form, unit);
    if (unit == 0) append_optional_units(out, form, 1, week_unit);
  }
  if (has_time) {
    if (!is_first) append_literal(out, "|");
    append_optional_units(out, form, day_unit, first_time_unit);
    append_time_pattern(out, form);
  }
  append_literal(out, ")$");
}

inline std::string duration_text(std::uint64_t ticks, const duration_form& form) {
  const std::uint64_t fraction = ticks % form.denominator;
  std::uint64_t rest = ticks - fraction;
  std::uint64_t counts[second_unit + 1]{};
  std::size_t first = second_unit + 1;
  std::size_t last = 0;
  std::size_t finest = 0;
  for (std::size_t unit = 0; unit <= second_unit; ++unit) {
    if (form.max_count(unit) == 0) continue;
    finest = unit;
    if (unit == week_unit) continue;
    counts[unit] = std::min(rest / form.ticks(unit), form.max_count(unit));
    rest -= counts[unit] * form.ticks(unit);
    if (counts[unit] == 0 && (unit != second_unit || fraction == 0)) continue;
    first = std::min(first, unit);
    last = unit;
  }
  // Weeks cannot be combined with other units, so they serve only for what the other units cannot hold.
  if (rest != 0 && form.max_count(week_unit) != 0 && ticks % form.ticks(week_unit) == 0) {
    counts[week_unit] = ticks / form.ticks(week_unit);
    first = last = week_unit;
    if (counts[week_unit] <= form.max_count(week_unit)) rest = 0;
  }
  if (rest != 0) throw_unwritable("a duration that long");
  if (ticks == 0) first = last = finest;

  // RFC 3339 skips no unit between two that it writes.
  std::string text = "P";
  bool in_time = false;
  for (std::size_t unit = first; unit <= last; ++unit) {
    if (form.max_count(unit) == 0) continue;
    if (unit >= first_time_unit && !in_time) append_literal(text, "T");
    in_time = unit >= first_time_unit;
    append_unsigned(text, counts[unit]);
    if (unit == second_unit) append_fraction(text, fraction * nanoseconds_per_second / form.denominator);
    text.append(&duration_units[unit].letter, 1);
  }
  return text;
}

}  // namespace strictly::detail
