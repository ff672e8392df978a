#pragma once

#include <strictly/detail/reflect/annotation.hpp>
#include <strictly/detail/reflect/chrono.hpp>

// Gives a described type names, descriptions and constraints, which its schema, its masks and `parse` all
// follow. After the type come any number of `about{}`, `field<&T::m>{}` and `enumerator<E::x>{}`;
// docs/types.md lists their options.
//
// It must stand in the type's namespace, before the type's first use with this library. Anywhere else it
// fails the build. Options that no value can meet fail the build where the type is used.
#define STRICTLY_ANNOTATE(Type, ...)                                               \
  [[maybe_unused]] STRICTLY_DETAIL_ANNOTATIONS(Type, __VA_ARGS__) static_assert(   \
      ::strictly::detail::is_annotated<Type>,                                      \
      "strictly: put STRICTLY_ANNOTATE(" #Type ", ...) in the namespace of " #Type \
      ", before the type's first use");

// The same inside a class's definition: for class templates, private members and nested enums.
#define STRICTLY_ANNOTATE_IN_CLASS(Type, ...) \
  [[maybe_unused]] friend STRICTLY_DETAIL_ANNOTATIONS(Type, __VA_ARGS__)

#define STRICTLY_DETAIL_ANNOTATIONS(Type, ...)                   \
  consteval auto strictly_annotations(Type**) {                  \
    using ::strictly::about;                                     \
    using ::strictly::enumerator;                                \
    using ::strictly::field;                                     \
    return ::strictly::detail::collect_annotations(__VA_ARGS__); \
  }
