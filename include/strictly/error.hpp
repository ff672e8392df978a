#pragma once

#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>

#include <strictly/detail/core/inlining.hpp>

namespace strictly {

// What went wrong, and where.
struct error {
  std::error_code code;  // compares with each layer's own enum, such as `parse_errc::missing_member`
  std::string path;      // a JSON Pointer into the value, such as "/steps/2/output"; empty for the whole
  std::string message;

  friend bool operator==(const error&, const error&) = default;
};

namespace detail {

// A layer makes its enum an error code by specialising this with the category's name.
template <class Enum>
inline constexpr std::string_view error_domain{};

template <class Enum>
concept error_enum = std::is_enum_v<Enum> && (!error_domain<Enum>.empty());

STRICTLY_COLD inline std::string plain_error_message(const char* domain, int value) {
  return std::string{domain}.append(" error ").append(std::to_string(value));
}

template <class Enum>
struct error_category final : std::error_category {
  [[nodiscard]] const char* name() const noexcept override { return error_domain<Enum>.data(); }
  [[nodiscard]] std::string message(int value) const override { return plain_error_message(name(), value); }
};

}  // namespace detail

template <detail::error_enum Enum>
std::error_code make_error_code(Enum value) {
  static const detail::error_category<Enum> category;
  return {static_cast<int>(value), category};
}

}  // namespace strictly

template <strictly::detail::error_enum Enum>
struct std::is_error_code_enum<Enum> : std::true_type {};
