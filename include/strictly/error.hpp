#pragma once

#include <stdexcept>
#include <string>
#include <system_error>
#include <type_traits>

namespace strictly {

// What went wrong, and where.
struct error {
  std::error_code code;  // compares with each part's own enum, such as `parse_errc::missing_member`
  std::string path;      // a JSON Pointer into the value, such as "/steps/2/output"; empty for the whole
  std::string message;

  friend bool operator==(const error&, const error&) = default;
};

namespace detail {

// For an object that is used after it gave its contents away.
[[noreturn, gnu::cold]] inline void throw_spent(const char* cause) {
  throw std::logic_error{std::string{"strictly: "} + cause};
}

// An enum becomes an error code by specialising this with a `name` and with `messages`: one for each
// enumerator, in their order. The first enumerator is 1, since a code of 0 means success.
template <class Enum>
struct error_domain;

template <class Enum>
concept error_enum = std::is_enum_v<Enum> && requires { error_domain<Enum>::name; };

// Two codes are equal only if their categories have one address. Default visibility keeps that so across
// shared libraries that hide their symbols.
template <class Enum>
struct [[gnu::visibility("default")]] error_category final : std::error_category {
  static const std::error_category& instance() {
    static const error_category only;
    return only;
  }

  [[nodiscard]] const char* name() const noexcept override { return error_domain<Enum>::name; }
  [[nodiscard]] std::string message(int code) const override {
    const auto& messages = error_domain<Enum>::messages;
    return code >= 1 && code <= std::ssize(messages) ? messages[code - 1] : "unknown error";
  }
};

}  // namespace detail

// The code of any `_errc` enumerator. Its `message()` says what the code means in general.
template <detail::error_enum Enum>
std::error_code make_error_code(Enum value) {
  return {static_cast<int>(value), detail::error_category<Enum>::instance()};
}

}  // namespace strictly

template <strictly::detail::error_enum Enum>
struct std::is_error_code_enum<Enum> : std::true_type {};
