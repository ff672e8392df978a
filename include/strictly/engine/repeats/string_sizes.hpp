#pragma once

// Counts the strings of a language by their size in JSON, without listing them.

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include <strictly/detail/regex/string_language.hpp>
#include <strictly/engine/json_grammar/tables.hpp>
#include <strictly/engine/lexeme/string_reader.hpp>
#include <strictly/engine/lexeme/work_meter.hpp>

namespace strictly::detail {

// For each class of characters, how many take 0, 1, ... 6 bytes.
inline std::vector<std::array<std::uint32_t, 7>> characters_by_size(const automaton& dfa) {
  std::vector<std::array<std::uint32_t, 7>> counts(dfa.class_count());
  for (char32_t c = 0; c != 0x80; ++c) ++counts[dfa.class_of(c)][fewest_json_bytes(c, c)];
  for (char32_t first = 0x80, end = 0; first <= last_code_point; first = end) {
    const std::size_t range = dfa.range_of(first);
    end = range + 1 == dfa.ranges().size() ? last_code_point + 1 : dfa.ranges()[range + 1].first;
    end = std::min<char32_t>(end, first < 0x800 ? 0x800 : first < 0x10000 ? 0x10000 : end);
    counts[dfa.ranges()[range].class_id][utf8_size(first)] += end - first;
  }
  return counts;
}

// The sizes of the `wanted` shortest strings, with their quotes, or of all that there are. A language with
// few strings of each size ends sooner, but not before `needed` strings.
inline std::vector<size_run> sizes_of_strings(const string_language& language, std::uint32_t needed,
                                              std::uint32_t wanted, work_meter& meter) {
  constexpr std::size_t most_sizes = 1000;
  const string_reader reader{language, {}};
  const auto characters = characters_by_size(reader.dfa());
  // How many beginnings lead to each place, ordered by the least size of a whole string through it.
  std::map<std::tuple<cost, cost, std::uint32_t, std::uint32_t>, std::uint64_t> places{
      {{1 + reader.shortest_ending({}), 1, 0, 0}, 1}};
  std::vector<size_run> runs;
  for (std::uint64_t found = 0; !places.empty() && found < (runs.size() < most_sizes ? wanted : needed);) {
    const auto [place, count] = *places.begin();
    const auto [size, written, state, length] = place;
    places.erase(places.begin());
    if (language.accepts(state, length)) {
      if (runs.empty() || runs.back().size != size)
        runs.push_back({0, static_cast<std::uint32_t>(std::min(size, endless))});
      runs.back().end = static_cast<std::uint32_t>(found = std::min<std::uint64_t>(found + count, wanted));
    }
    meter.spend(characters.size());
    for (std::uint32_t id = 1; id != characters.size(); ++id) {
      string_cursor next{reader.dfa().next_by_class(state, id), length};
      if (next.state == none || !reader.count(next)) continue;
      for (cost bytes = 1; bytes != characters[id].size(); ++bytes) {
        if (characters[id][bytes] == 0) continue;
        meter.spend(10);
        std::uint64_t& ways = places[{written + bytes + reader.shortest_ending(next), written + bytes,
                                      next.state, next.length}];
        ways = std::min<std::uint64_t>(ways + count * characters[id][bytes], wanted);
      }
    }
  }
  return runs;
}

}  // namespace strictly::detail
