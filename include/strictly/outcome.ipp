#pragma once

#include <string>

#include <strictly/outcome.hpp>

namespace strictly {

STRICTLY_DECL std::string to_string(const refusal& refused) { return "the model refused: " + refused.text; }

STRICTLY_DECL std::string to_string(const incomplete& cut) {
  return std::string{"the answer is incomplete: "}.append(to_string(cut.reason));
}

STRICTLY_DECL std::string to_string(const error& failure) {
  return failure.path.empty() ? failure.message : failure.path + ": " + failure.message;
}

STRICTLY_DECL void detail::throw_no_value(const refusal* refused, const incomplete* cut,
                                          const error* failure) {
  if (refused != nullptr) throw bad_outcome_access{to_string(*refused)};
  throw bad_outcome_access{cut != nullptr ? to_string(*cut) : to_string(*failure)};
}

}  // namespace strictly
