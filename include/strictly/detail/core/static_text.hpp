#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace strictly::detail {

// A string as a template argument.
template <std::size_t N>
struct fixed_string {
  char text[N]{};

  // Takes the first `N - 1` characters.
  constexpr fixed_string(std::string_view source) {
    for (std::size_t i = 0; i != N - 1; ++i) text[i] = source[i];
    text[N - 1] = '\0';  // or Clang may print the text in a message as numbers
  }
  constexpr fixed_string(const char (&literal)[N]) : fixed_string(std::string_view{literal, N - 1}) {}

  [[nodiscard]] constexpr std::string_view view() const { return {text, N - 1}; }
};

// Takes text in constant evaluation. A writer runs twice: once to count, once to fill a buffer of that size.
class text_sink {
 public:
  constexpr text_sink() = default;
  constexpr explicit text_sink(char* buffer) : first_(buffer), next_(buffer), fills_(true) {}

  // Clang charges its evaluation budget by the statement, so there are as few as can be.
  constexpr void append(const char* text, std::size_t size) {
    if (size_ += size; fills_)
      while (size-- != 0) *next_++ = *text++;
  }

  // Appends again what stands at `offset`.
  constexpr void repeat(std::size_t offset, std::size_t size) {
    append(fills_ ? first_ + offset : first_, size);
  }

  [[nodiscard]] constexpr std::size_t size() const { return size_; }

 private:
  char* first_ = nullptr;
  char* next_ = nullptr;
  std::size_t size_ = 0;
  bool fills_ = false;
};

template <class Writer>
struct static_text_storage {
  static constexpr std::size_t size = [] {
    text_sink counter;
    Writer::write(counter);
    return counter.size();
  }();

  struct buffer {
    char text[size + 1];
  };

  static constexpr buffer value = [] {
    buffer filled{};
    text_sink sink{filled.text};
    Writer::write(sink);
    return filled;
  }();
};

// What `Writer::write(text_sink&)` appends, in read-only storage and followed by a zero byte.
template <class Writer>
inline constexpr std::string_view static_text{static_text_storage<Writer>::value.text,
                                              static_text_storage<Writer>::size};

// The length of a literal is known, so no evaluation steps go into finding it.
template <class Text, std::size_t N>
constexpr void append_literal(Text& out, const char (&literal)[N]) {
  out.append(literal, static_cast<std::uint32_t>(N - 1));
}

template <class Text>
constexpr void append_view(Text& out, std::string_view text) {
  out.append(text.data(), static_cast<std::uint32_t>(text.size()));
}

// With leading zeros up to `width` digits, at most 20.
template <class Text>
constexpr void append_unsigned(Text& out, std::uint64_t value, std::uint32_t width = 1) {
  char digits[20]{};
  std::uint32_t size = 0;
  for (; value != 0 || size < width; value /= 10) digits[19 - size++] = static_cast<char>('0' + value % 10);
  out.append(digits + (20 - size), size);
}

}  // namespace strictly::detail
