#pragma once

#include <optional>

#include <strictly/detail/shape/binding.hpp>
#include <strictly/matcher.hpp>
#include <strictly/outcome.hpp>

namespace strictly::detail {

// How the text of a matcher ended. At most one of the three members is set, and none for a value.
struct ending {
  // Reads the value into `root`, if the text is one, and fills in `details`.
  ending(const matcher& decoding, read_target root, outcome_details& details);
  ending(const ending&) = delete;
  ending& operator=(const ending&) = delete;
  ~ending();

  std::optional<refusal> refused;
  std::optional<incomplete> cut;
  std::optional<error> failure;
};

}  // namespace strictly::detail

#ifndef STRICTLY_SEPARATE_COMPILATION
#include <strictly/engine/matcher/ending.ipp>
#endif
