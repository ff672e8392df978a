#pragma once

#include <cstdint>

#include <strictly/detail/regex/code_point_set.hpp>

namespace strictly::detail {

// One of `packed_formats`, decoded. The digits hold three counts, then the ranges of code points, then a row
// for each state. Formats come ready-made because determinising one takes far longer than a first mask
// should.
struct packed_automaton {
  constexpr explicit packed_automaton(const char* digits)
      : classes(read_packed(digits)), class_count(read_packed(digits)), accepting(read_packed(digits)) {
    for (std::uint32_t& class_id : classes) {
      firsts.add(read_packed(digits));
      class_id = read_packed(digits);
    }
    firsts.add(last_code_point + 1);
    next = table<std::uint32_t>(accepting.size() * class_count);
    std::uint32_t* cell = next.data();
    for (std::uint8_t& accepts : accepting) {
      accepts = static_cast<std::uint8_t>(read_packed(digits));
      const std::uint32_t* const row_end = cell + class_count;
      // Class 0 holds the surrogates. The rest of a row is in runs of equal targets.
      for (*cell++ = none; cell != row_end;) {
        const std::uint32_t* const run_end = cell + read_packed(digits);
        for (const std::uint32_t to = read_packed(digits) - 1; cell != run_end;) *cell++ = to;
      }
    }
  }

  table<std::uint32_t> classes;  // of each range
  std::uint32_t class_count;
  table<std::uint8_t> accepting;
  table<char32_t> firsts;  // where each range starts, and where the last ends
  table<std::uint32_t> next;
};

}  // namespace strictly::detail
