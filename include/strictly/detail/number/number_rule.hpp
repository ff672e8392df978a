#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <optional>

#include <strictly/detail/number/decimal.hpp>
#include <strictly/detail/number/decimal_float.hpp>
#include <strictly/detail/number/excluded_steps.hpp>
#include <strictly/detail/number/number_step.hpp>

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

template <class T>
  requires std::integral<T> || binary_float<T>
inline constexpr number_storage storage_of =
    binary_float<T>
        ? (sizeof(T) == 4 ? number_storage::float32 : number_storage::float64)
        : static_cast<number_storage>((std::signed_integral<T> ? 1 : 5) + std::countr_zero(sizeof(T)));

// Null unless `storage` is floating point.
[[nodiscard]] constexpr const float_format* float_format_of(number_storage storage) {
  if (storage == number_storage::float32) return &binary32;
  return storage == number_storage::float64 ? &binary64 : nullptr;
}

[[nodiscard]] constexpr bool is_integer_storage(number_storage storage) {
  return storage >= number_storage::int8 && storage <= number_storage::uint64;
}

// How far an integer storage reaches from zero on one side.
[[nodiscard]] constexpr std::uint64_t greatest_magnitude(number_storage storage, bool negative) {
  const std::uint64_t all_bits = UINT64_MAX >> (64 - (8 << ((static_cast<int>(storage) - 1) % 4)));
  if (storage >= number_storage::uint8) return negative ? 0 : all_bits;
  return all_bits / 2 + (negative ? 1 : 0);
}

enum class bound_kind : std::uint8_t { absent, inclusive, exclusive };

struct number_bound {
  bound_kind kind = bound_kind::absent;
  decimal value{};

  friend constexpr bool operator==(const number_bound&, const number_bound&) = default;
};

// Which way a bound points: a value within it lies on this side.
enum class bound_side : std::int8_t { minimum = 1, maximum = -1 };

[[nodiscard]] constexpr bool is_within(const cut_decimal& value, const number_bound& bound, bound_side side) {
  if (bound.kind == bound_kind::absent) return true;
  const int order = compare(value, bound.value) * static_cast<int>(side);
  return order > 0 || (order == 0 && bound.kind == bound_kind::inclusive);
}

// The bound that admits less.
[[nodiscard]] constexpr number_bound tighter(const number_bound& a, const number_bound& b, bound_side side) {
  return a.kind != bound_kind::absent && is_within({a.value}, b, side) ? a : b;
}

// What a schema or an annotation says of a number.
struct number_rule {
  bool integer = false;
  number_storage storage = number_storage::any;
  number_bound minimum{};
  number_bound maximum{};
  decimal multiple_of{};      // zero when absent, else `is_valid_step`
  excluded_steps excluded{};  // at most one, or as `intersect` leaves them

  [[nodiscard]] constexpr bool is_integer() const { return integer || is_integer_storage(storage); }
  [[nodiscard]] constexpr bool has_constraints() const {
    return minimum.kind != bound_kind::absent || maximum.kind != bound_kind::absent ||
           !multiple_of.is_zero() || !excluded.empty();
  }

  // What all of its numbers are multiples of, be it only 1; absent if there is no such number.
  [[nodiscard]] constexpr number_step step() const {
    const number_step stated{multiple_of};
    if (!is_integer() || (stated.factor != 0 && stated.exponent >= 0)) return stated;
    return number_step{to_decimal(stated.factor == 0 ? 1 : stated.factor_at(0))};
  }

  friend constexpr bool operator==(const number_rule&, const number_rule&) = default;
};

// The numbers that both rules admit, which may be none: see `is_satisfiable`. At most one of the two names
// a storage. Empty if their common multiple has more than `max_step_digits` digits, or if their excluded
// steps do not `unite`.
[[nodiscard]] constexpr std::optional<number_rule> intersect(const number_rule& a, const number_rule& b) {
  const auto step = common_step(a.multiple_of, b.multiple_of);
  if (!step) return std::nullopt;
  number_rule both{.integer = a.integer || b.integer,
                   .storage = a.storage == number_storage::any ? b.storage : a.storage,
                   .minimum = tighter(a.minimum, b.minimum, bound_side::minimum),
                   .maximum = tighter(a.maximum, b.maximum, bound_side::maximum),
                   .multiple_of = *step};
  if (a.excluded.empty() && b.excluded.empty()) return both;
  const auto excluded = unite(a.excluded, b.excluded, both.step());
  if (!excluded) return std::nullopt;
  both.excluded = *excluded;
  return both;
}

}  // namespace strictly::detail
