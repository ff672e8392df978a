#pragma once

#include <cstddef>
#include <string_view>

#include <strictly/detail/core/static_text.hpp>
#include <strictly/detail/providers/rules.hpp>

namespace strictly::detail {

template <class T>
constexpr const char* signature_with() {
  return __PRETTY_FUNCTION__;
}

// The text around the type is the same for all types, so a known type shows how long it is.
inline constexpr std::string_view probe_signature = signature_with<double>();
inline constexpr std::size_t signature_head = probe_signature.find("double");
inline constexpr std::size_t signature_rest = probe_signature.size() - 6;

// `T` as the compiler spells it.
template <class T>
constexpr std::string_view spelling_of() {
  const char* const signature = signature_with<T>();
  std::size_t size = signature_rest;
  while (signature[size] != '\0') ++size;
  return {signature + signature_head, size - signature_rest};
}

struct short_name {
  char text[max_name_size]{};
  std::size_t size = 0;
};

// GCC sometimes spells out the standard library's default template arguments. Names leave them out.
constexpr bool is_default_argument(std::string_view word) {
  return word == "allocator" || word == "char_traits" || word == "default_delete" || word == "less" ||
         word == "hash" || word == "equal_to";
}

// Joins the words of a type's spelling and drops its scopes: `shop::Page<shop::Item>` gives "Page_Item".
constexpr short_name shorten(std::string_view spelling) {
  short_name name;
  int skipped_depth = 0;  // of angle brackets in a default argument
  const char* const last = spelling.data() + spelling.size();
  for (const char* at = spelling.data(); at != last;) {
    const char* const first = at;
    while (at != last && is_name_character(*at)) ++at;
    const std::string_view word{first, static_cast<std::size_t>(at - first)};
    const char after = at == last ? ' ' : *at++;
    if (skipped_depth != 0 || (after == '<' && name.size != 0 && is_default_argument(word))) {
      skipped_depth += after == '<' ? 1 : after == '>' ? -1 : 0;
    } else if (after != ':' && !word.empty() && word != "anonymous" && word != "namespace") {
      if (name.size != 0 && name.size + 1 < max_name_size) name.text[name.size++] = '_';
      for (std::size_t i = 0; i != word.size() && name.size != max_name_size; ++i)
        name.text[name.size++] = first[i];
    }
  }
  return name;
}

template <class T>
inline constexpr short_name short_name_of = shorten(spelling_of<T>());

// The name of `T` in a schema, unless an annotation gives one.
template <class T>
constexpr std::string_view name_of() {
  if (short_name_of<T>.size == 0) return "value";
  return {short_name_of<T>.text, short_name_of<T>.size};
}

template <fixed_string Prefix, std::size_t Number>
struct numbered_name_writer {
  static constexpr void write(text_sink& out) {
    append_view(out, Prefix.view());
    append_unsigned(out, Number);
  }
};

template <fixed_string Prefix, std::size_t Number>
inline constexpr std::string_view numbered_name = static_text<numbered_name_writer<Prefix, Number>>;

}  // namespace strictly::detail
