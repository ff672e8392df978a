#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <strictly/detail/core/table.hpp>
#include <strictly/detail/reflect/type_name.hpp>
#include <strictly/detail/reflect/wire.hpp>

namespace strictly {
namespace detail {

// A number in the type in which the user wrote it, so that neither 0.1f nor a large integer is rounded. A
// `decimal` would be much larger, so the number becomes one only when a rule is built.
struct number_option {
  enum class form : std::uint8_t { absent, signed_integer, unsigned_integer, single, real };

  form written = form::absent;
  std::int64_t signed_value = 0;
  std::uint64_t unsigned_value = 0;
  double real_value = 0;

  constexpr number_option() = default;
  constexpr number_option(std::signed_integral auto value)
      : written(form::signed_integer), signed_value(value) {}
  constexpr number_option(std::unsigned_integral auto value)
      : written(form::unsigned_integer), unsigned_value(value) {}
  constexpr number_option(float value) : written(form::single), real_value(static_cast<double>(value)) {}
  constexpr number_option(double value) : written(form::real), real_value(value) {}
};

// The compiler prints this type's name to a user who sets `.name` on elements.
struct only_a_member_takes_a_name {};

// `Subject` is the member pointer or enumerator that the options are for; null for elements and wire types.
template <auto Subject>
using name_option = std::conditional_t<std::is_null_pointer_v<decltype(Subject)>, only_a_member_takes_a_name,
                                       std::string_view>;

// Designated initializers cannot name the members of a base class, so each struct repeats the first two
// options.
template <auto Subject>
struct plain_options {
  name_option<Subject> name{};
  std::string_view description{};
};

template <auto Subject>
struct string_options {
  name_option<Subject> name{};
  std::string_view description{};
  std::string_view pattern{};
  std::string_view format{};
  std::uint32_t min_length = 0;
  std::uint32_t max_length = unbounded;
};

template <auto Subject>
struct number_options {
  name_option<Subject> name{};
  std::string_view description{};
  number_option minimum{};
  number_option exclusive_minimum{};
  number_option maximum{};
  number_option exclusive_maximum{};
  number_option multiple_of{};
};

template <auto Subject, class Items>
struct array_options {
  name_option<Subject> name{};
  std::string_view description{};
  std::uint32_t min_items = 0;
  std::uint32_t max_items = unbounded;
  Items items{};
};

// The options of a container with a fixed number of elements.
template <auto Subject, class Items>
struct items_options {
  name_option<Subject> name{};
  std::string_view description{};
  Items items{};
};

// What a pointer or a container holds may be a struct that is defined further down. GCC warns at the
// definition of a class that was asked for its members too early, so only a template's instance is asked.
template <class Element>
using known_so_far = std::conditional_t<std::is_class_v<Element> && !converted<Element> &&
                                            !spelling_of<Element>().ends_with('>'),
                                        std::monostate, Element>;

template <class T, auto Subject>
consteval auto default_options() {
  constexpr wire_kind kind = builtin_kind<T>;
  if constexpr (converted<T>) {
    return default_options<typename travels_as<T>::type, Subject>();
  } else if constexpr (kind == wire_kind::nullable) {
    return default_options<known_so_far<element_of<T>>, Subject>();
  } else if constexpr (kind == wire_kind::string) {
    return string_options<Subject>{};
  } else if constexpr (kind == wire_kind::integer || kind == wire_kind::floating) {
    return number_options<Subject>{};
  } else if constexpr (kind == wire_kind::sequence || kind == wire_kind::set) {
    return array_options<Subject, decltype(default_options<known_so_far<element_of<T>>, nullptr>())>{};
  } else if constexpr (kind == wire_kind::fixed_array) {
    return items_options<Subject, decltype(default_options<element_of<T>, nullptr>())>{};
  } else if constexpr (kind == wire_kind::map) {
    return array_options<Subject,
                         decltype(default_options<known_so_far<typename T::mapped_type>, nullptr>())>{};
  } else if constexpr (kind == wire_kind::keyed_map) {
    return items_options<Subject, decltype(default_options<typename T::mapped_type, nullptr>())>{};
  } else {
    return plain_options<Subject>{};
  }
}

}  // namespace detail

// The options of a whole type, for STRICTLY_ANNOTATE.
struct about {
  std::string_view name{};  // of its schema, its definition, its tool and its tag in a variant
  std::string_view description{};
  bool as_numbers = false;     // an enum travels as its values, not as its names
  bool omits_members = false;  // the macro that describes the struct leaves members out on purpose
};

// The options of a member, for STRICTLY_ANNOTATE: `field<&Order::quantity>{.minimum = 1}`. It has `name` and
// `description`, and the constraints of the member's type, in the order of the structs above. Optionals and
// pointers have those of their element. Any other option fails the build.
template <auto Member>
using field = decltype(detail::default_options<detail::pointee_of<Member>, Member>());

// The `name` and `description` of an enumerator, for STRICTLY_ANNOTATE.
template <auto Enumerator>
  requires std::is_enum_v<decltype(Enumerator)>
using enumerator = detail::plain_options<Enumerator>;

// The options of `field` for a member of type `T`, without `name`. It is the type of
// `travels_as::constraints`.
template <class T>
using options = decltype(detail::default_options<T, nullptr>());

}  // namespace strictly
