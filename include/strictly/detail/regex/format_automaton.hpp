#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/detail/regex/automaton.hpp>
#include <strictly/detail/regex/format.hpp>
#include <strictly/detail/regex/packed_automaton.hpp>

namespace strictly::detail {

inline automaton_ptr unpack_automaton(packed_automaton packed) {
  automaton_draft draft;
  draft.class_count = packed.class_count;
  draft.ranges.resize(packed.range_count);
  for (class_range& range : draft.ranges) packed.read_range(range.first, range.class_id);
  draft.accepting.resize(packed.size);
  draft.next.resize(std::size_t{packed.size} * packed.class_count, none);
  for (std::uint32_t state = 0; state != packed.size; ++state) {
    draft.accepting[state] = packed.read_row(&draft.cell(state, 0)) ? 1 : 0;
  }
  return std::make_shared<const automaton>(std::move(draft));
}

// What a mask may write for an enforced format, but for `lengths_of_format`. Made once per process.
inline automaton_ptr format_automaton(std::string_view name) {
  static std::mutex lock;
  static std::array<automaton_ptr, std::size(enforced_formats)> made;
  const std::uint32_t index = format_index(name);
  const std::lock_guard<std::mutex> guard{lock};
  if (!made[index]) made[index] = unpack_automaton(packed_automaton{packed_formats[index]});
  return made[index];
}

// A leap second is the last of a UTC day. Turns one into the second before it.
inline void replace_leap_second(std::string& text, std::size_t time) {
  if (text.size() < time + 9 || text.compare(time + 6, 2, "60") != 0) return;
  const auto minutes_at = [&](std::size_t at) {
    return (text[at] - '0') * 600 + (text[at + 1] - '0') * 60 + (text[at + 3] - '0') * 10 +
           (text[at + 4] - '0');
  };
  const std::size_t sign = text.size() - 6;
  const int offset = (text.back() | 0x20) == 'z' ? 0 : minutes_at(sign + 1) * (text[sign] == '-' ? -1 : 1);
  if ((minutes_at(time) - offset + 1) % (24 * 60) == 0) text.replace(time + 6, 2, "59");
}

inline void replace_punycode_prefixes(std::string& host) {
  for (std::size_t at = 0; at + 4 <= host.size(); ++at) {
    if ((at == 0 || host[at - 1] == '.') && (host[at] == 'x' || host[at] == 'X')) host[at] = 'a';
  }
}

// Reduces the number that starts a relative pointer, and its index adjustment such as "+1", to "0".
inline void replace_pointer_origin(std::string& pointer) {
  const auto end_of_number = [&](std::size_t at) {
    return pointer[at] == '0' ? at + 1
                              : std::min(pointer.find_first_not_of("0123456789", at), pointer.size());
  };
  std::size_t end = end_of_number(0);
  if (end == 0) return;
  const bool adjusts = (pointer[end] == '+' || pointer[end] == '-') && end_of_number(end + 1) != end + 1;
  if (adjusts) end = end_of_number(end + 1);
  pointer.replace(0, end, "0");
}

// Replaces an escape that starts a template's variable, and shortens a prefix length of four digits.
inline void replace_template_variables(std::string& text) {
  bool inside = false;
  for (std::size_t at = 0; at + 4 < text.size(); ++at) {
    inside = text[at] == '{' || (inside && text[at] != '}');
    if (!inside) continue;
    if (text[at + 1] == '%' && hex_value(text[at + 2]) >= 0 && hex_value(text[at + 3]) >= 0)
      text.replace(at + 1, 3, "aaa");
    if (text[at] == ':' && text.find_first_not_of("0123456789", at + 1) == at + 5) text.erase(at + 4, 1);
  }
}

// Whether a value is valid for an enforced format. Beyond `format_automaton`, this takes the values that
// common validators wrongly reject or that would multiply the states, by swapping each for an ordinary one.
inline bool matches_format(std::string_view name, std::string_view value) {
  std::string text{value};
  if (name.starts_with("date") && text.starts_with("0000")) text[0] = '2';
  if (name.ends_with("time")) replace_leap_second(text, name == "time" ? 0 : 11);
  if (name == "hostname") replace_punycode_prefixes(text);
  if (name == "uri-template") replace_template_variables(text);
  const std::size_t version = text.find("[V");  // of a future kind of address
  if (version != std::string::npos && (name.starts_with("uri") || name.starts_with("iri")))
    text[version + 1] = 'v';
  if (name == "relative-json-pointer") replace_pointer_origin(text);
  return text.size() <= lengths_of_format(name).max && format_automaton(name)->matches(text);
}

}  // namespace strictly::detail
