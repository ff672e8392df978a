#pragma once

#include <cstdint>
#include <type_traits>

namespace strictly::detail {

enum class number_phase : std::uint8_t {
  start,
  minus,
  whole,  // in the digits before the point
  point,
  fraction,
  exponent_mark,
  exponent,  // past the exponent's sign, written or not
};

// How the digits so far compare with the digits of one end of the range.
enum class digit_order : std::uint8_t { inside, along, outside };

// A place in a number. It holds only what the rest of the number depends on, so it serves as a cache key.
struct number_cursor {
  std::uint64_t remainder = 0;  // of the digits without their trailing zeros, divided by the range's modulus
  std::int16_t digits = 0;      // from the first that is not zero; in the exponent, all of its digits
  std::int16_t trailing_zeros = 0;
  std::int16_t decade = 0;  // if the number ended here
  std::int16_t exponent = 0;
  std::int16_t least_exponent = 0;  // the exponents that fit; past the sign, their magnitudes
  std::int16_t greatest_exponent = 0;
  number_phase phase = number_phase::start;
  std::uint8_t side = 0;  // indexes `number_range::sides`
  digit_order low = digit_order::inside;
  digit_order high = digit_order::inside;

  friend constexpr bool operator==(const number_cursor&, const number_cursor&) = default;
};
static_assert(sizeof(number_cursor) == 24 && std::has_unique_object_representations_v<number_cursor>);

}  // namespace strictly::detail
