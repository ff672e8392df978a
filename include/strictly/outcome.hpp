#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include <strictly/detail/core/build_mode.hpp>
#include <strictly/detail/core/make_default.hpp>
#include <strictly/error.hpp>

namespace strictly {

// The model declined to answer.
struct refusal {
  std::string text;

  friend bool operator==(const refusal&, const refusal&) = default;
};

enum class incomplete_reason : std::uint8_t {
  length,          // the token budget or the context ran out
  content_filter,  // the provider stopped the answer
  cancelled,       // the caller stopped it
  cut_stream,      // the bytes ended before the answer did
  tool_calls,      // the model called tools instead of answering
  step_limit,      // an agent loop used up its steps
  other,           // the provider gave a reason that this list lacks
};

[[nodiscard]] constexpr std::string_view to_string(incomplete_reason reason) {
  switch (reason) {
    case incomplete_reason::length: return "length";
    case incomplete_reason::content_filter: return "content_filter";
    case incomplete_reason::cancelled: return "cancelled";
    case incomplete_reason::cut_stream: return "cut_stream";
    case incomplete_reason::tool_calls: return "tool_calls";
    case incomplete_reason::step_limit: return "step_limit";
    case incomplete_reason::other: break;
  }
  return "other";
}

// The answer stopped early. `text` is what had arrived, never repaired.
struct incomplete {
  std::string text;
  incomplete_reason reason = incomplete_reason::length;

  friend bool operator==(const incomplete&, const incomplete&) = default;
};

// One line for a log or a user.
[[nodiscard]] std::string to_string(const refusal& refused);
[[nodiscard]] std::string to_string(const incomplete& cut);
[[nodiscard]] std::string to_string(const error& failure);

// Thrown on asking an outcome for a value that it does not hold.
class bad_outcome_access : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {
// Throws `bad_outcome_access`. One of the three is not null.
[[noreturn]] void throw_no_value(const refusal* refused, const incomplete* cut, const error* failure);
}  // namespace detail

// What came with an answer, whichever way it ended.
struct outcome_details {
  std::string text{};
  std::string reasoning{};
  std::optional<std::string> wound_down{};
};

// A value, or the reason why there is none. `std::visit` and `std::get_if` work on it.
template <class T>
class [[nodiscard]] outcome : public std::variant<T, refusal, incomplete, error> {
  using base = std::variant<T, refusal, incomplete, error>;

 public:
  using value_type = T;

  outcome(T value, outcome_details details = {})
      : base(std::in_place_index<0>, std::move(value)), details_(std::move(details)) {}
  // A value-initialised `T`.
  explicit outcome(std::in_place_t /*tag*/)
    requires requires { base(std::in_place_index<0>); }
      : base(std::in_place_index<0>) {}
  explicit outcome(std::in_place_t /*tag*/) : base(std::in_place_index<0>, detail::make_default<T>()) {}
  outcome(refusal refused, outcome_details details = {})
      : base(std::in_place_index<1>, std::move(refused)), details_(std::move(details)) {}
  outcome(incomplete cut, outcome_details details = {})
      : base(std::in_place_index<2>, std::move(cut)), details_(std::move(details)) {}
  outcome(error failure, outcome_details details = {})
      : base(std::in_place_index<3>, std::move(failure)), details_(std::move(details)) {}

  [[nodiscard]] bool has_value() const noexcept { return this->index() == 0; }
  explicit operator bool() const noexcept { return has_value(); }

  // These throw `bad_outcome_access`, with the cause, when there is no value.
  [[nodiscard]] T& value() & { return std::get<0>(checked(*this)); }
  [[nodiscard]] const T& value() const& { return std::get<0>(checked(*this)); }
  [[nodiscard]] T value() && { return std::move(value()); }
  [[nodiscard]] T& operator*() & { return value(); }
  [[nodiscard]] const T& operator*() const& { return value(); }
  [[nodiscard]] T operator*() && { return std::move(value()); }
  [[nodiscard]] T* operator->() { return std::addressof(value()); }
  [[nodiscard]] const T* operator->() const { return std::addressof(value()); }

  // Why there is no value, in one line; empty when there is one.
  [[nodiscard]] std::string cause() const {
    if (const auto* refused = std::get_if<1>(this)) return strictly::to_string(*refused);
    if (const auto* cut = std::get_if<2>(this)) return strictly::to_string(*cut);
    if (const auto* failure = std::get_if<3>(this)) return strictly::to_string(*failure);
    return {};
  }

  // The answer as it was written.
  [[nodiscard]] const std::string& text() const noexcept {
    if (!details_.text.empty()) return details_.text;
    if (const auto* refused = std::get_if<1>(this)) return refused->text;
    if (const auto* cut = std::get_if<2>(this)) return cut->text;
    return details_.text;
  }

  // What the model thought before it answered.
  [[nodiscard]] const std::string& reasoning() const noexcept { return details_.reasoning; }

  // The JSON Pointer of a member that the token budget shortened or changed, if there is one.
  [[nodiscard]] const std::optional<std::string>& wound_down() const noexcept { return details_.wound_down; }

  [[nodiscard]] outcome_details& details() noexcept { return details_; }
  [[nodiscard]] const outcome_details& details() const noexcept { return details_; }

 private:
  template <class Self>
  static Self& checked(Self& self) {
    if (!self.has_value())
      detail::throw_no_value(std::get_if<1>(&self), std::get_if<2>(&self), std::get_if<3>(&self));
    return self;
  }

  outcome_details details_;
};

}  // namespace strictly

#ifndef STRICTLY_SEPARATE_COMPILATION
#include <strictly/outcome.ipp>
#endif
