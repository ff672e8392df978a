#pragma once

#include <cstdint>

#include <strictly/detail/regex/code_point_set.hpp>
#include <strictly/detail/regex/format_tables.hpp>

namespace strictly::detail {

// Reads one of `packed_formats`: three counts, then the ranges, then a row for each state, in that order.
// Formats come ready-made because determinising one takes far longer than a first mask should.
class packed_automaton {
 public:
  constexpr explicit packed_automaton(const char* digits)
      : range_count(read_packed(digits)),
        class_count(read_packed(digits)),
        size(read_packed(digits)),
        digits_(digits) {}

  constexpr void read_range(char32_t& first, std::uint32_t& class_id) {
    first = read_packed(digits_);
    class_id = read_packed(digits_);
  }

  // Fills the row but for class 0, and says whether the state accepts.
  constexpr bool read_row(std::uint32_t* row) {
    const bool accepts = read_packed(digits_) != 0;
    for (const std::uint32_t* const end = row++ + class_count; row != end;) {
      const std::uint32_t* const run_end = row + read_packed(digits_);
      for (const std::uint32_t to = read_packed(digits_) - 1; row != run_end;) *row++ = to;
    }
    return accepts;
  }

  std::uint32_t range_count;
  std::uint32_t class_count;
  std::uint32_t size;

 private:
  const char* digits_;
};

}  // namespace strictly::detail
