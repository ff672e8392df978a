#pragma once

#include <cstdint>

#include <strictly/rules/decimal.hpp>

namespace strictly::detail {

// The C++ type that receives a number. Its range holds beside the stated bounds.
enum class number_storage : std::uint8_t {
  any,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64
};

enum class bound_kind : std::uint8_t { absent, inclusive, exclusive };

struct number_bound {
  bound_kind kind = bound_kind::absent;
  decimal value{};

  friend constexpr bool operator==(const number_bound&, const number_bound&) = default;
};

// What a schema or an annotation says of a number.
struct number_rule {
  bool integer = false;
  number_storage storage = number_storage::any;
  number_bound minimum{};
  number_bound maximum{};
  decimal multiple_of{};  // zero when absent

  friend constexpr bool operator==(const number_rule&, const number_rule&) = default;
};

}  // namespace strictly::detail
