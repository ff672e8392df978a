#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/detail/regex/automaton_algebra.hpp>
#include <strictly/detail/regex/determinise.hpp>
#include <strictly/detail/regex/format.hpp>
#include <strictly/detail/regex/format_tables.hpp>
#include <strictly/detail/regex/packed_automaton.hpp>

namespace strictly::detail {

// Which values of a format: those that a mask writes, or all that are valid. For a partial format,
// `with_rare` holds invalid texts too, so it can only prove that no value exists.
enum class format_values : std::uint8_t { masked, with_rare };

// The pattern of a part as a group, with the parts that it names written out.
inline std::string expand_format_part(std::uint32_t index, format_values values) {
  std::string out = "(";
  const auto expand = [&](std::string_view text) {
    scan_format_part(
        text, [&](char c) { out += c; },
        [&](std::uint32_t part) { out += expand_format_part(part, values); });
  };
  expand(format_parts[index].pattern);
  if (values == format_values::with_rare && !format_parts[index].rare.empty()) {
    out += '|';
    expand(format_parts[index].rare);
  }
  return out + ')';
}

// A second numbered 60 must be the last of a day in UTC. This accepts the well-formed times, after `skipped`
// characters, that keep that rule. A pattern would need an alternative for each minute of the day.
inline automaton_ptr automaton_of_possible_seconds(std::uint32_t skipped) {
  enum : std::uint32_t { first_digit = 1, plus = 11, minus, zulu, other };
  automaton_draft draft{
      {{0, other}, {'+', plus}, {',', other}, {'-', minus}, {'.', other}}, other + 1, {}, {}};
  for (char32_t digit = 0; digit != 10; ++digit) draft.ranges.push_back({'0' + digit, first_digit + digit});
  draft.ranges.append_range(std::to_array<class_range>({{':', other},
                                                        {'Z', zulu},
                                                        {'[', other},
                                                        {'z', zulu},
                                                        {'{', other},
                                                        {first_surrogate, 0},
                                                        {last_surrogate + 1, other}}));

  // A state is a stage and a number. Up to `fraction`, the stage counts characters and the number is the
  // clock as hhmm. In `offset`, the number has the digits that must follow, behind a leading 1.
  const std::uint32_t seconds = skipped + 6;
  const std::uint32_t fraction = seconds + 1;
  const std::uint32_t offset = seconds + 2;
  const std::uint32_t valid = seconds + 3;
  pair_index states;
  const auto after_sign = [&](std::uint32_t minutes) {
    return states.number(offset, 10'000 + minutes / 60 * 100 + minutes % 60);
  };
  const auto next = [&](std::uint32_t stage, std::uint32_t number, std::uint32_t id) {
    const std::uint32_t digit = id - first_digit;
    const std::uint32_t minutes = number / 100 * 60 + number % 100;
    if (stage == valid || (stage == seconds && digit != 6)) return states.number(valid, 0);
    if (stage < seconds && stage >= skipped && digit < 10)
      return states.number(stage + 1, number * 10 + digit);
    if (stage < fraction)
      return number > 2359 || (stage == seconds && number % 100 > 59) ? none
                                                                      : states.number(stage + 1, number);
    if (stage == fraction) {
      if (id == plus || id == minus) return after_sign(id == plus ? (minutes + 1) % 1440 : 1439 - minutes);
      return id != zulu ? states.number(stage, number) : minutes == 1439 ? states.number(valid, 0) : none;
    }
    if (digit >= 10) return states.number(stage, number);
    const std::uint32_t unit = number >= 10'000 ? 1000 : number >= 1000 ? 100 : number >= 100 ? 10 : 1;
    if (number / unit % 10 != digit) return none;
    return unit == 1 ? states.number(valid, 0) : states.number(stage, unit + number % unit);
  };
  states.number(0, 0);
  for (std::uint32_t state = 0; state != states.size(); ++state) {
    const auto [stage, number] = states[state];
    draft.add_state(stage == valid);
    for (std::uint32_t id = 1; id != draft.class_count; ++id) {
      const bool is_colon = stage == skipped + 2 || stage == skipped + 5;
      if (stage >= skipped && stage < seconds && is_colon != (id >= plus)) continue;
      draft.cell(state, id) = next(stage, number, id);
    }
  }
  return std::make_shared<const automaton>(std::move(draft));
}

// A pattern that every valid value of a partial format matches.
constexpr std::string_view outline_of_partial_format(std::string_view name) {
  if (name == "idn-hostname") return R"(^[A-Za-z0-9.\x80-\u{10FFFF}-]+$)";
  return name == "idn-email" ? "[^]@[^]" : "";
}

inline automaton_ptr build_format_automaton(std::string_view name, format_values values) {
  if (values == format_values::with_rare && format_index(name) >= first_partial_format)
    return determinise(parse_pattern(outline_of_partial_format(name))).dfa;
  automaton_ptr dfa =
      determinise(parse_pattern('^' + expand_format_part(format_part_index(name), values) + '$')).dfa;
  if (values == format_values::masked || !name.ends_with("time")) return dfa;
  return intersect(*dfa, *automaton_of_possible_seconds(name == "time" ? 0 : sizeof "2000-01-01"));
}

inline automaton_ptr unpack_automaton(const packed_automaton& packed) {
  automaton_draft draft{{},
                        packed.class_count,
                        {packed.next.begin(), packed.next.end()},
                        {packed.accepting.begin(), packed.accepting.end()}};
  for (std::uint32_t i = 0; i != packed.classes.size(); ++i)
    draft.ranges.push_back({packed.firsts[i], packed.classes[i]});
  return std::make_shared<const automaton>(std::move(draft));
}

// The automaton of an enforced format; `lengths_of_format` holds beside it. Each is made once in a process.
inline const automaton_ptr& format_automaton(std::string_view name,
                                             format_values values = format_values::masked) {
  static std::mutex lock;
  static automaton_ptr made[std::size(enforced_formats)][2];
  const std::uint32_t index = format_index(name);
  const std::scoped_lock guard{lock};
  automaton_ptr& dfa = made[index][std::to_underlying(values)];
  if (dfa) return dfa;
  return dfa = values == format_values::masked && index < first_partial_format
                   ? unpack_automaton(packed_automaton{packed_formats[index]})
                   : build_format_automaton(name, values);
}

// Enforced formats, as a bit for each index.
using format_set = std::uint32_t;

inline constexpr format_set partial_formats = ~format_set{0} << first_partial_format;

// The texts of `dfa` that have all these formats. A null automaton stands for any text, and an empty result
// says that the automaton would be too large.
inline std::optional<automaton_ptr> with_formats(automaton_ptr dfa, format_set formats,
                                                 format_values values) {
  for (; formats != 0; formats &= formats - 1) {
    const automaton_ptr& format = format_automaton(enforced_formats[std::countr_zero(formats)], values);
    dfa = dfa ? intersect(*format, *dfa) : format;
    if (!dfa) return std::nullopt;
  }
  return dfa;
}

}  // namespace strictly::detail
