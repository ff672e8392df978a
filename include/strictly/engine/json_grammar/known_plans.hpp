#pragma once

#include <cstdint>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/engine/json_grammar/tables.hpp>

namespace strictly::detail {

// The prices that `owed_parts` has found, by a hash of all that each depends on. A copy starts empty.
class known_plans {
 public:
  constexpr known_plans() = default;
  constexpr known_plans(const known_plans& /*other*/) {}
  constexpr known_plans& operator=(const known_plans& other) {
    if (this != &other) clear();
    return *this;
  }
  constexpr ~known_plans() = default;

  constexpr void clear() {
    numbers_ = {};
    prices_ = {};
  }

  template <class Find>
  constexpr cost price_of(std::uint64_t state, Find find) {
    if (const std::uint32_t known = numbers_.find(state, [](std::uint32_t) { return true; }); known != none)
      return prices_[known];
    const cost price = find();
    if (prices_.size() == most) clear();
    numbers_.add(state, prices_.add(price));
    return price;
  }

 private:
  static constexpr std::uint32_t most = 100'000;

  hash_index numbers_;
  table<cost> prices_;
};

}  // namespace strictly::detail
