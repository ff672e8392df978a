#pragma once

#include <cstdint>

namespace strictly::detail {

// An exact decimal number: 0.DIGITS times ten to the `exponent`. Zero has no digits.
struct decimal {
  static constexpr int max_digits = 40;

  char digits[max_digits]{};  // '0' to '9', with no zero at either end
  int size = 0;
  int exponent = 0;
  bool negative = false;

  friend constexpr bool operator==(const decimal&, const decimal&) = default;
};

}  // namespace strictly::detail
