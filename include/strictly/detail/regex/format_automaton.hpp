#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/detail/regex/determinise.hpp>
#include <strictly/detail/regex/format.hpp>
#include <strictly/detail/regex/format_tables.hpp>
#include <strictly/detail/regex/packed_automaton.hpp>

namespace strictly::detail {

// Which values of a format: those that a mask writes, or also the rare ones that `format_parts` lists.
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

inline automaton_ptr build_format_automaton(std::string_view name, format_values values) {
  return determinise(parse_pattern('^' + expand_format_part(format_part_index(name), values) + '$')).dfa;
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
  return dfa = values == format_values::masked ? unpack_automaton(packed_automaton{packed_formats[index]})
                                               : build_format_automaton(name, values);
}

// A second numbered 60 must be the last of a day in UTC. The time is well formed.
inline bool has_possible_second(std::string_view time) {
  const auto minutes_at = [&](std::size_t at) {
    return (time[at] - '0') * 600 + (time[at + 1] - '0') * 60 + (time[at + 3] - '0') * 10 +
           (time[at + 4] - '0');
  };
  const std::size_t sign = time.find_first_of("+-");
  const int offset = sign == std::string_view::npos ? 0 : minutes_at(sign + 1) * (time[sign] == '-' ? -1 : 1);
  return time[6] != '6' || (minutes_at(0) - offset + 1) % (24 * 60) == 0;
}

// Whether a value is valid for an enforced format, be it one that a mask writes or a rare one.
inline bool matches_format(std::string_view name, std::string_view value) {
  if (value.size() > lengths_of_format(name).max) return false;
  if (!format_automaton(name, format_values::with_rare)->matches(value)) return false;
  return !name.ends_with("time") || has_possible_second(value.substr(name == "time" ? 0 : 11));
}

}  // namespace strictly::detail
