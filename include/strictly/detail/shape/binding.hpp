#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <strictly/detail/json/token.hpp>
#include <strictly/detail/number/number_reader.hpp>
#include <strictly/parse_options.hpp>

namespace strictly::detail {

struct binding;

// A C++ object that is about to receive a JSON value. Two words, so that it travels in registers.
struct destination {
  void* object = nullptr;
  const binding* type = nullptr;
};

inline bool lies_within(const void* address, const void* first, std::size_t size) {
  return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(first) < size;
}

// The object that a whole text is read into.
struct read_target {
  destination value;
  bool is_wrapped = false;  // the text has the value inside {"value":...}
};

// The first token of a value.
struct arrival {
  json_token kind;
  std::string_view text{};
  std::uint32_t listed = 0;  // its place in an enum
  const number_rule* rule = nullptr;
};

// For a value that is read into another object first, and moved to its own once it is whole.
struct staging {
  destination (*make)();
  bool (*commit)(void* target, void* staged);
  void (*destroy)(void* staged);
  parse_errc fault;  // when `commit` says no
};

// All that the reader knows of a C++ type. It is a table rather than a template argument, so that one copy of
// the reader serves every type, and a type costs the user's build a few tiny functions.
struct binding {
  std::size_t size = 0;
  // Stores a scalar, or empties a container.
  number_fault (*assign)(void* object, const arrival&) = nullptr;
  // Finds a member, adds an element, or engages an alternative. A destination with no object says that `key`
  // repeats.
  destination (*part)(destination whole, std::uint32_t place, std::string_view key) = nullptr;
  // Brings a string up to date with `text`, which begins with all that it holds.
  void (*grow)(void* object, std::string_view text) = nullptr;
  const staging* stage = nullptr;
  const char* identity = nullptr;  // tells a struct from its only member
  bool has_fixed_parts = false;    // they exist from the start, so `part` changes nothing
  bool is_json = false;            // it takes any value, so the shape's choices mean nothing to it
};

}  // namespace strictly::detail
