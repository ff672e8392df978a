#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/core/utf8.hpp>
#include <strictly/detail/regex/unicode_categories.hpp>
#include <strictly/detail/regex/unicode_properties.hpp>

// A set of code points is a run of ranges in a table. These functions work on the run at the table's end.

namespace strictly::detail {

struct code_range {
  char32_t first = 0;
  char32_t last = 0;

  friend constexpr bool operator==(const code_range&, const code_range&) = default;
};

inline constexpr code_range digit_ranges[] = {{'0', '9'}};
inline constexpr code_range word_ranges[] = {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}};
inline constexpr code_range line_break_ranges[] = {{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}};
inline constexpr code_range space_ranges[] = {
    {'\t', '\r'},     {' ', ' '},       {0xA0, 0xA0},     {0x1680, 0x1680}, {0x2000, 0x200A},
    {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF}};

constexpr bool contains(slice<code_range> ranges, char32_t c) {
  for (const code_range& range : ranges) {
    if (c <= range.last) return c >= range.first;
  }
  return false;
}

constexpr std::uint64_t hash_of(slice<code_range> ranges) {
  std::uint64_t hash = 0;
  for (const code_range& range : ranges) hash = mix_hash(hash, std::uint64_t{range.first} << 32 | range.last);
  return hash;
}

// Sorts the ranges from `start` on and joins those that touch. It merges sorted runs, which a class is made
// of, because std::sort would spend a constant evaluation's whole budget on [\p{L}\p{N}].
constexpr void normalise_ranges(table<code_range>& ranges, std::uint32_t start) {
  const auto end_of_run = [&](std::uint32_t at) {
    const code_range* const data = ranges.data();
    const std::uint32_t size = ranges.size();
    if (at != size) ++at;
    while (at != size && data[at].first > data[at - 1].last + 1) ++at;
    return at;
  };
  while (end_of_run(start) != ranges.size()) {
    table<code_range> merged(ranges.size() - start);
    code_range* out = merged.data();
    const code_range* const data = ranges.data();
    for (std::uint32_t at = start; at != ranges.size();) {
      const std::uint32_t middle = end_of_run(at);
      const std::uint32_t end = end_of_run(middle);
      const code_range* const run = out;
      for (std::uint32_t a = at, b = middle; a != middle || b != end;) {
        const code_range next = data[b == end || (a != middle && data[a].first < data[b].first) ? a++ : b++];
        if (out == run || next.first > out[-1].last + 1) {
          *out++ = next;
        } else if (next.last > out[-1].last) {
          out[-1].last = next.last;
        }
      }
      at = end;
    }
    ranges.truncate(start);
    ranges.append(merged.data(), static_cast<std::uint32_t>(out - merged.data()));
  }
}

// Replaces the normalised ranges from `start` on with all other code points.
constexpr void invert_ranges(table<code_range>& ranges, std::uint32_t start) {
  char32_t gap = 0;
  code_range* out = ranges.data() + start;
  for (const code_range* in = out, * const end = ranges.end(); in != end; ++in) {
    const code_range range = *in;
    if (range.first != gap) *out++ = {gap, range.first - 1};
    gap = range.last + 1;
  }
  ranges.truncate(static_cast<std::uint32_t>(out - ranges.data()));
  if (gap <= last_code_point) ranges.add({gap, last_code_point});
}

// Whether `name` is among `names`, which are joined by '|'.
constexpr bool is_listed(std::string_view names, std::string_view name) {
  for (std::size_t at = 0, end = 0; end != std::string_view::npos; at = end + 1) {
    end = names.find('|', at);
    if (names.substr(at, end - at) == name) return true;
  }
  return false;
}

// Reads a number from a generated table: base 28 from '#', with a last digit in base 34 from ']'.
constexpr std::uint32_t read_packed(const char*& digit) {
  std::uint32_t high = 0;
  while (*digit < ']') high = high * 28 + static_cast<std::uint32_t>(*digit++ - '#');
  return high * 34 + static_cast<std::uint32_t>(*digit++ - ']');
}

// Whether this names a script without "Script=", as Rust allows and ECMA-262 does not.
constexpr bool is_bare_script(std::string_view expression) {
  return std::ranges::any_of(
      unicode_scripts, [&](const unicode_property& script) { return is_listed(script.names, expression); });
}

// The entry of \p{expression}, if there is a table for it.
constexpr std::optional<unicode_property> find_unicode_property(std::string_view expression) {
  const std::size_t equals = expression.find('=');
  const bool has_key = equals != std::string_view::npos;
  const std::pair<std::string_view, slice<unicode_property>> tables[] = {
      {"|gc|General_Category", unicode_categories},
      {"", unicode_flags},
      {"|sc|Script", unicode_scripts},
      {"scx|Script_Extensions", unicode_script_extensions}};
  for (const auto& [keys, properties] : tables) {
    if (equals == 0 || !is_listed(keys, expression.substr(0, has_key ? equals : 0))) continue;
    for (const unicode_property& property : properties) {
      if (is_listed(property.names, expression.substr(equals + 1))) return property;
    }
  }
  return std::nullopt;
}

// A generated set holds the gaps between the code points at which it turns on and off.
constexpr void add_packed_ranges(table<code_range>& ranges, const char* digit) {
  for (char32_t edge = 0; *digit != '\0';) {
    const char32_t first = edge + read_packed(digit);
    edge = first + read_packed(digit);
    ranges.add({first, edge - 1});
  }
}

// Adds the normalised ranges of \p{expression}; false if there is no table for it.
constexpr bool add_unicode_class(table<code_range>& ranges, std::string_view expression) {
  const std::optional<unicode_property> property = find_unicode_property(expression);
  if (!property) return false;
  const std::uint32_t start = ranges.size();
  add_packed_ranges(ranges, property->edges);
  if (!property->base.empty() && add_unicode_class(ranges, property->base)) normalise_ranges(ranges, start);
  return true;
}

}  // namespace strictly::detail
