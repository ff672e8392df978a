#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>

#include <strictly/detail/core/inlining.hpp>
#include <strictly/detail/number/decimal.hpp>
#include <strictly/detail/number/number_step.hpp>

namespace strictly::detail {

// The steps that a number must not be a multiple of. Zero is a multiple of each, and a step of 1 excludes the
// integers. Only `not`, `oneOf` and `if` lead to these, so the rule of a C++ type has none.
struct excluded_steps {
  // With six, at most 21 multiples of a rule's own step are excluded in a row, unless all are (Jacobsthal's
  // function). That keeps every search for a valid number short.
  static constexpr int capacity = 6;

  number_step steps[capacity]{};
  int size = 0;

  [[nodiscard]] constexpr bool empty() const { return size == 0; }
  [[nodiscard]] constexpr const number_step* begin() const { return steps; }
  [[nodiscard]] constexpr const number_step* end() const { return steps + size; }

  // Whether one of the steps divides K times ten to the `unit`, in the sense of `number_step::divides`.
  [[nodiscard]] STRICTLY_NOINLINE constexpr bool excludes(std::uint64_t remainder, std::int64_t unit) const {
    return std::any_of(begin(), end(),
                       [&](const number_step& step) { return step.divides(remainder, unit); });
  }

  [[nodiscard]] constexpr bool excludes(const scanned_number& number) const {
    return std::any_of(begin(), end(), [&](const number_step& step) { return step.divides(number); });
  }

  // Whether each multiple of `step` that has no digit below ten to the `unit` is excluded. That then holds
  // for all higher units too.
  [[nodiscard]] constexpr bool excludes_all(const number_step& step, int unit) const {
    unit = std::max(unit, step.exponent);
    return excludes(step.factor_at(unit), unit);
  }

  // The least common multiple of the factors of these steps and of `step`: one remainder of it serves them
  // all. Zero if it has more than `max_step_digits` digits.
  [[nodiscard]] constexpr std::uint64_t modulus_with(const number_step& step) const {
    std::uint64_t modulus = std::max<std::uint64_t>(step.factor, 1);
    for (const number_step& excluded : *this) {
      const std::uint64_t missing = excluded.factor / std::gcd(excluded.factor, modulus);
      if (missing > max_modulus / modulus) return 0;
      modulus *= missing;
    }
    return modulus;
  }

  friend constexpr bool operator==(const excluded_steps&, const excluded_steps&) = default;
};

// What `a` or `b` excludes among the multiples of `step`, without the steps that others make redundant. Empty
// if too many remain, or if they have no modulus.
[[nodiscard]] constexpr std::optional<excluded_steps> unite(const excluded_steps& a, const excluded_steps& b,
                                                            const number_step& step) {
  number_step all[2 * excluded_steps::capacity];
  std::copy(b.begin(), b.end(), std::copy(a.begin(), a.end(), all));
  const int size = a.size + b.size;
  const auto covers = [&](int wide, int narrow) {
    const std::optional<decimal> common = common_step(step.value(), all[narrow].value());
    return all[wide].divides(common ? number_step{*common} : all[narrow]);
  };

  excluded_steps kept;
  for (int i = 0; i != size; ++i) {
    bool is_redundant = false;
    // Of two that cover each other, the first stays.
    for (int j = 0; j != size && !is_redundant; ++j) is_redundant = covers(j, i) && (j < i || !covers(i, j));
    if (is_redundant) continue;
    if (kept.size == excluded_steps::capacity) return std::nullopt;
    kept.steps[kept.size++] = all[i];
  }
  return kept.modulus_with(step) != 0 ? std::optional{kept} : std::nullopt;
}

}  // namespace strictly::detail
