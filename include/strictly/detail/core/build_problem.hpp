#pragma once

#include <initializer_list>
#include <string_view>

#include <strictly/detail/core/static_text.hpp>

namespace strictly::detail {

// A member, or a whole type if `member` is empty.
struct type_place {
  std::string_view type{};
  std::string_view member{};
};

// Why a type cannot be used, and where. The cause is empty if nothing is wrong.
struct build_problem {
  std::string_view cause{};
  type_place place{};
  std::string_view detail{};  // such as the fault in a pattern

  // For example "strictly: Order::quantity: a bound is not finite; leave it out".
  template <class Text>
  constexpr void append_message(Text& out) const {
    for (const std::string_view part : std::initializer_list<std::string_view>{
             "strictly: ", place.type, place.member.empty() ? "" : "::", place.member, ": ", cause,
             detail.empty() ? "" : ": ", detail}) {
      append_view(out, part);
    }
  }
};

template <const build_problem& Problem>
struct problem_report {
  static constexpr void write(text_sink& out) { Problem.append_message(out); }

  // This is not constexpr, so the compiler instantiates it last and nothing else fails because of it. The
  // computed message is a feature of C++26 that GCC and Clang also take in C++23.
  static void fail() {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++26-extensions"
    static_assert(false, static_text<problem_report>);
#pragma GCC diagnostic pop
  }
};

// Fails the build with the problem's message, if it has a cause. Returns whether all is well.
template <const build_problem& Problem>
constexpr bool require_no_problem() {
  if constexpr (!Problem.cause.empty()) static_cast<void>(&problem_report<Problem>::fail);
  return Problem.cause.empty();
}

}  // namespace strictly::detail
