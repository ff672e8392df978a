#pragma once

#include <cstdint>

#include <strictly/detail/core/table.hpp>
#include <strictly/detail/regex/code_point_set.hpp>
#include <strictly/detail/regex/unicode_cases.hpp>

namespace strictly::detail {

// Calls `visit`, which may add to the table, with each piece of `window` that the normalised `set` holds.
template <class Visit>
constexpr void for_each_overlap(const table<code_range>& ranges, index_range set, code_range window,
                                Visit visit) {
  std::uint32_t at = set.first;
  for (std::uint32_t end = set.end(); at != end;) {
    const std::uint32_t middle = at + (end - at) / 2;
    if (ranges[middle].last < window.first) {
      at = middle + 1;
    } else {
      end = middle;
    }
  }
  for (; at != set.end() && ranges[at].first <= window.last; ++at) {
    const code_range range = ranges[at];
    visit(range.first > window.first ? range.first : window.first,
          range.last < window.last ? range.last : window.last);
  }
}

// Adds to the normalised ranges from `start` on each code point with the same simple case folding as one of
// theirs. That is how ECMA-262 ignores case under the u flag.
constexpr void add_other_cases(table<code_range>& ranges, std::uint32_t start) {
  index_range set{start, ranges.size() - start};  // less the ranges below the current run
  if (set.size == 0) return;
  const char32_t highest = ranges.back().last;
  for (const case_run& run : case_runs) {
    if (run.first > highest) break;
    while (ranges[set.first].last < run.first) set = {set.first + 1, set.size - 1};
    const code_range next = ranges[set.first];
    if (next.first > run.last + run.distance) continue;
    if (next.first <= run.first && next.last >= run.last + run.distance) continue;  // it has both cases
    if (run.distance == 1) {
      for_each_overlap(ranges, set, {run.first, run.last}, [&](char32_t first, char32_t last) {
        ranges.add({first - (first - run.first) % 2, last + (run.last - last) % 2});
      });
      continue;
    }
    for_each_overlap(ranges, set, {run.first, run.last}, [&](char32_t first, char32_t last) {
      ranges.add({first + run.distance, last + run.distance});
    });
    for_each_overlap(
        ranges, set, {run.first + run.distance, run.last + run.distance},
        [&](char32_t first, char32_t last) { ranges.add({first - run.distance, last - run.distance}); });
  }
  normalise_ranges(ranges, start);
}

}  // namespace strictly::detail
