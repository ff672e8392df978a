#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <strictly/detail/core/static_text.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/json/escapes.hpp>

namespace strictly::detail {

// STEM, STEM-ID, or either with a suffix such as -p3. A number ends only the names that have an id, and no
// two ids are equal, so names stay distinct however the stems were cleaned.
struct rule_name {
  std::string_view stem;
  std::uint32_t id = none;
  char role = '\0';
  std::uint32_t index = 0;

  [[nodiscard]] constexpr rule_name sub(char sub_role, std::uint32_t sub_index = 0) const {
    return {stem, id, sub_role, sub_index};
  }
};

// Writes GBNF's tokens. `Text` takes `append(const char*, size)`.
template <class Text>
class gbnf_text {
 public:
  // llama.cpp refuses a count of 2,000, and less on a group. Larger counts are made of blocks.
  static constexpr std::uint32_t block = 1'000;
  static constexpr std::uint32_t max_count = block * block;

  constexpr explicit gbnf_text(Text& out) : out_(out) {}

  template <std::size_t N>
  constexpr gbnf_text& operator<<(const char (&literal)[N]) {
    append_literal(out_, literal);
    return *this;
  }
  constexpr gbnf_text& operator<<(char c) {
    out_.append(&c, 1U);
    return *this;
  }
  constexpr gbnf_text& operator<<(std::uint32_t number) {
    append_unsigned(out_, number);
    return *this;
  }
  constexpr gbnf_text& operator<<(const rule_name& name) {
    for (const char c : name.stem.substr(0, 40))
      *this << (is_alphanumeric(static_cast<char32_t>(c)) ? c : '-');
    if (name.id != none) *this << '-' << name.id;
    if (name.role != '\0') *this << '-' << name.role << name.index;
    return *this;
  }

  // The inside of a GBNF literal. With this, `append_escaped` and its like can write into one.
  constexpr void append(const char* text, std::uint32_t size) {
    for (const char* const end = text + size; text != end;) {
      const char* const run = text;
      while (text != end && *text != '"' && *text != '\\') ++text;
      out_.append(run, static_cast<std::uint32_t>(text - run));
      if (text != end) *this << '\\' << *text++;
    }
  }

  // A literal that matches `value` as a JSON string.
  constexpr void json_string(std::string_view value) {
    *this << R"("\")";
    append_escaped(*this, value);
    *this << R"(\"")";
  }

  // One item of a character class.
  constexpr void class_range(char32_t first, char32_t last) {
    class_member(first);
    if (last - first > 1) *this << '-';
    if (last != first) class_member(last);
  }

  // A quantifier, with counts below 2,000.
  constexpr void times(std::uint32_t min, std::uint32_t max) {
    if (min <= 1 && (max == unbounded || max == 1)) {
      if (min != max) *this << (max == 1 ? '?' : "*+"[min]);
      return;
    }
    *this << '{' << min;
    if (max != min) *this << ',';
    if (max != min && max != unbounded) *this << max;
    *this << '}';
  }

  static constexpr bool needs_block(std::uint32_t min, std::uint32_t max) {
    return (max > max_count ? min : max) >= 2 * block;
  }

  // So many of the rule `item`. If `needs_block`, the caller also calls `define_block`.
  constexpr void repeat(const rule_name& item, std::uint32_t min, std::uint32_t max,
                        const rule_name& blocks) {
    if (max > max_count) max = unbounded;
    if (min > max_count) min = max_count;
    if (needs_block(min, max)) {
      const std::uint32_t spare = max == unbounded || max - min < 2 * block ? 0 : (max - min) / block - 1;
      if (min >= block || spare != 0) counted(blocks, min / block, min / block + spare) << ' ';
      if (min % block != 0) counted(item, min % block, min % block) << ' ';
      if (max != unbounded) max -= min + spare * block;
      min = 0;
    }
    counted(item, min, max);
  }

  constexpr void define_block(const rule_name& blocks, const rule_name& item) {
    *this << blocks << " ::= " << item << '{' << block << "}\n";
  }

  // Starts an alternative. `first` is cleared.
  constexpr void alternative(bool& first) {
    if (!first) *this << " | ";
    first = false;
  }

  constexpr void nothing() { *this << R"([^\x00-\U0010FFFF])"; }

 private:
  static constexpr bool is_alphanumeric(char32_t c) {
    return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
  }

  constexpr gbnf_text& counted(const rule_name& item, std::uint32_t min, std::uint32_t max) {
    if (max == 0) return *this << R"("")";
    *this << item;
    times(min, max);
    return *this;
  }

  constexpr void class_member(char32_t c) {
    if (c >= ' ' && c <= '~' && c != '-' && (c < '[' || c > '^')) {
      *this << static_cast<char>(c);
      return;
    }
    const std::uint32_t digits = c < 0x80 ? 2 : (c < 0x10000 ? 4 : 8);
    char escape[10]{'\\', "xuU"[digits / 4]};
    for (std::uint32_t i = digits; i != 0; --i, c >>= 4) escape[i + 1] = "0123456789ABCDEF"[c & 15];
    out_.append(escape, digits + 2);
  }

  Text& out_;
};

}  // namespace strictly::detail
