#pragma once

#include <cstdint>

#include <strictly/error.hpp>

namespace strictly {

enum class match_status : std::uint8_t {
  running,
  stopped,        // a stop token ended a whole text; where there is none, the text ended itself
  out_of_tokens,  // `max_tokens` came first
  dead_end,       // the vocabulary has no token that could come next, or a limit was passed
};

// Why a matcher refused a token, or cannot go on. Compares with `error::code`.
enum class decode_errc : std::uint8_t {
  unknown_token = 1,
  illegal_token,
  early_stop,
  over_budget,  // under wind-down, the text could not close in time after this token
  finished,
  dead_end,
  budget_too_small,
  too_costly,  // past one of `decode_limits`
};

template <>
struct detail::error_domain<decode_errc> {
  static constexpr const char* name = "strictly.decode";
  static constexpr const char* messages[] = {"the token is not in the vocabulary",
                                             "the token is not allowed here",
                                             "a stop came before the text was whole",
                                             "the token leaves too few tokens to finish the text",
                                             "the sequence has finished",
                                             "no token of the vocabulary can continue the text",
                                             "max_tokens is too small for any valid text",
                                             "the schema is too costly to enforce here"};
};

}  // namespace strictly
