#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <boost/describe/class.hpp>

#include <strictly/chat/tools/message.hpp>
#include <strictly/outcome.hpp>

namespace strictly {

// An answer in free text.
struct prose {
  std::string text{};

  friend bool operator==(const prose&, const prose&) = default;
};
BOOST_DESCRIBE_STRUCT(prose, (), (text))

// How many tokens one or more replies cost.
struct usage {
  std::uint64_t input_tokens = 0;
  std::uint64_t output_tokens = 0;
  std::uint64_t cached_tokens = 0;     // among the input
  std::uint64_t reasoning_tokens = 0;  // among the output

  [[nodiscard]] std::uint64_t total_tokens() const { return input_tokens + output_tokens; }

  usage& operator+=(const usage& more) {
    input_tokens += more.input_tokens;
    output_tokens += more.output_tokens;
    cached_tokens += more.cached_tokens;
    reasoning_tokens += more.reasoning_tokens;
    return *this;
  }

  friend bool operator==(const usage&, const usage&) = default;
};

// An answer or the reason for none, with all that came with it. `*` and `->` throw `bad_outcome_access` when
// there is no answer.
template <class T>
struct [[nodiscard]] reply {
  strictly::outcome<T> outcome;
  conversation messages{};  // what the model and the tools said; append them to go on
  strictly::usage usage{};
  std::string request_id{};
  int status = 0;                                    // the HTTP status, if there was one
  std::vector<strictly::outcome<T>> alternatives{};  // the other choices, when the request set `n`

  explicit operator bool() const noexcept { return outcome.has_value(); }
  [[nodiscard]] const T& operator*() const { return *outcome; }
  [[nodiscard]] const T* operator->() const { return outcome.operator->(); }

  // The calls that wait for a result.
  [[nodiscard]] std::span<const tool_call> calls() const {
    if (messages.empty()) return {};
    return messages.back().calls;
  }
};

// One reply of a model, its text not yet checked.
using turn = reply<prose>;

namespace detail {
// Makes its outcome `incomplete`, with the same text.
void withhold_answer(turn& said, incomplete_reason reason);
}  // namespace detail

}  // namespace strictly

#ifndef STRICTLY_SEPARATE_COMPILATION
#include <strictly/chat/tools/reply.ipp>
#endif
