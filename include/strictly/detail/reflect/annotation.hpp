#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <strictly/detail/reflect/options.hpp>

// Turns the arguments of STRICTLY_ANNOTATE, which have many types, into a list of one type.

namespace strictly::detail {

// Its address identifies a member or an enumerator in code that is not a template.
template <auto Subject>
inline constexpr char subject_key = 0;

// With sanitizers on, GCC takes a comparison of two addresses as a constant only if they are the same.
constexpr bool same_key(const char* a, const char* b) {
#if defined(__GNUC__) && !defined(__clang__)
  return __builtin_constant_p(a == b) && a == b;
#else
  return a == b;
#endif
}

// What an annotation is for: a whole type, a member or enumerator, or a value such as an element.
enum class annotation_role : std::uint8_t { type, member, value };

// One argument of STRICTLY_ANNOTATE, or the `.items` in one, with room for every option.
struct annotation {
  annotation_role role = annotation_role::value;
  const char* subject = nullptr;  // the `subject_key` of a member or enumerator
  std::string_view name{};
  std::string_view description{};
  std::string_view pattern{};
  std::string_view format{};
  std::string_view also_parsed{};  // as in `string_rule`; only the library's own `travels_as` have one
  std::uint32_t min_count = 0;     // of characters or elements
  std::uint32_t max_count = unbounded;
  number_option minimum{};
  number_option exclusive_minimum{};
  number_option maximum{};
  number_option exclusive_maximum{};
  number_option multiple_of{};
  bool constrains = false;  // it says more than a name and a description
  bool has_items = false;   // the next annotation in the list holds the options of `.items`
  bool as_numbers = false;
  bool omits_members = false;
};

template <class Options>
inline constexpr std::size_t annotation_count = 1;
template <class Options>
  requires requires { &Options::items; }
inline constexpr std::size_t annotation_count<Options> = 1 + annotation_count<decltype(Options::items)>;

// Each of these fills `out` and returns the annotation after those that it filled.
constexpr annotation* erase_options(annotation* out, const about& given) {
  out->role = annotation_role::type;
  out->name = given.name;
  out->description = given.description;
  out->as_numbers = given.as_numbers;
  out->omits_members = given.omits_members;
  return out + 1;
}

template <template <auto, class...> class Options, auto Subject, class... Items>
constexpr annotation* erase_options(annotation* out, const Options<Subject, Items...>& given) {
  if constexpr (!std::is_null_pointer_v<decltype(Subject)>) {
    out->role = annotation_role::member;
    out->subject = &subject_key<Subject>;
    out->name = given.name;
  }
  out->description = given.description;
  if constexpr (requires { given.pattern; }) {
    out->pattern = given.pattern;
    out->format = given.format;
    out->min_count = given.min_length;
    out->max_count = given.max_length;
  } else if constexpr (requires { given.minimum; }) {
    out->minimum = given.minimum;
    out->exclusive_minimum = given.exclusive_minimum;
    out->maximum = given.maximum;
    out->exclusive_maximum = given.exclusive_maximum;
    out->multiple_of = given.multiple_of;
  } else if constexpr (requires { given.min_items; }) {
    out->min_count = given.min_items;
    out->max_count = given.max_items;
  }
  constexpr auto absent = number_option::form::absent;
  out->constrains = !out->pattern.empty() || !out->format.empty() || out->min_count != 0 ||
                    out->max_count != unbounded || out->minimum.written != absent ||
                    out->exclusive_minimum.written != absent || out->maximum.written != absent ||
                    out->exclusive_maximum.written != absent || out->multiple_of.written != absent;
  if constexpr (sizeof...(Items) != 0) {
    annotation* const next = erase_options(out + 1, given.items);
    out->has_items = out[1].constrains || !out[1].description.empty();
    out->constrains = out->constrains || out->has_items;
    return next;
  } else {
    return out + 1;
  }
}

template <std::size_t N>
struct annotation_list {
  annotation entries[N + 1]{};  // with a spare one, because an array cannot be of size zero
  std::uint32_t size = N;
};

template <class... Options>
consteval auto collect_annotations(const Options&... given) {
  annotation_list<(0 + ... + annotation_count<Options>)> list;
  [[maybe_unused]] annotation* next = list.entries;
  ((next = erase_options(next, given)), ...);
  return list;
}

// The compiler remembers the value that a variable had when it was first used. So if the type was used before
// it was annotated, this stays false, and the static_assert in STRICTLY_ANNOTATE fails.
template <class T>
inline constexpr bool is_annotated = requires(T** type) { strictly_annotations(type); };

template <class T>
inline constexpr auto annotations_of = strictly_annotations(static_cast<T**>(nullptr));

template <class T>
inline constexpr auto wire_annotations_of = [] {
  auto list = collect_annotations(travels_as<T>::constraints);
  if constexpr (requires { travels_as<T>::also_parsed; })
    list.entries[0].also_parsed = travels_as<T>::also_parsed;
  return list;
}();

}  // namespace strictly::detail
