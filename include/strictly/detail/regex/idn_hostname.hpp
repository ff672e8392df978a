#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/detail/core/table.hpp>
#include <strictly/detail/core/utf8.hpp>
#include <strictly/detail/regex/code_point_set.hpp>
#include <strictly/detail/regex/format.hpp>
#include <strictly/detail/regex/format_automaton.hpp>
#include <strictly/detail/regex/unicode_labels.hpp>

namespace strictly::detail {

// The size of a label's Punycode, as RFC 3492 encodes it. The label is short enough for nothing to overflow.
constexpr std::size_t punycode_size(std::u32string_view label) {
  constexpr std::uint32_t base = 36, least = 1, most = 26, skew = 38, damp = 700;
  const auto basic =
      static_cast<std::uint32_t>(std::ranges::count_if(label, [](char32_t c) { return c < 0x80; }));
  std::size_t size = basic == 0 ? 0 : basic + 1;
  std::uint32_t handled = basic;
  std::uint32_t bias = 72;
  const auto add_digits = [&](std::uint32_t delta) {
    for (std::uint32_t k = base, rest = delta;; k += base) {
      ++size;
      const std::uint32_t threshold = std::clamp(k, bias + least, bias + most) - bias;
      if (rest < threshold) break;
      rest = (rest - threshold) / (base - threshold);
    }
    delta /= handled == basic ? damp : 2;
    delta += delta / ++handled;
    for (bias = 0; delta > (base - least) * most / 2; bias += base) delta /= base - least;
    bias += base * delta / (delta + skew);
  };
  std::uint32_t delta = 0;
  for (char32_t from = 0x80; handled != label.size(); ++delta) {
    char32_t next = last_code_point;
    for (const char32_t c : label) next = c >= from ? std::min(next, c) : next;
    delta += (next - from) * (handled + 1);
    for (const char32_t c : label) {
      if (c < next) ++delta;
      if (c == next) add_digits(std::exchange(delta, 0));
    }
    from = next + 1;
  }
  return size;
}

enum class label_character : std::uint8_t { other, digit_or_hyphen, left_to_right, right_to_left, mark };

inline label_character classify_for_label(char32_t c) {
  using enum label_character;
  if (c < 0x80)
    return c >= 'a' && c <= 'z'                    ? left_to_right
           : c == '-' || contains(digit_ranges, c) ? digit_or_hyphen
                                                   : other;
  const auto unpack = [](const char* digits) {
    table<code_range> ranges;
    add_packed_ranges(ranges, digits);
    return ranges;
  };
  static const table<code_range> left = unpack(left_to_right_letters);
  static const table<code_range> right = unpack(right_to_left_letters);
  static const table<code_range> marks = unpack(label_marks);
  return contains(left, c)    ? left_to_right
         : contains(right, c) ? right_to_left
         : contains(marks, c) ? mark
                              : other;
}

// Whether a label that is not all ASCII is surely a U-label, but for its length.
inline bool has_sound_characters(std::u32string_view label, bool is_right_to_left) {
  using enum label_character;
  const auto fits = [&](char32_t c) {
    const label_character kind = classify_for_label(c);
    return kind == digit_or_hyphen ||
           (is_right_to_left ? kind == right_to_left : kind == left_to_right || kind == mark);
  };
  return label.front() != '-' && label.back() != '-' && classify_for_label(label.front()) != mark &&
         std::ranges::all_of(label, fits);
}

// Whether IDNA2008 surely takes the name. It never takes a character that needs a rule of context or that
// normalisation might change, and like `hostname` it does not decode a label that starts with xn--.
inline bool is_sure_idn_hostname(std::string_view name) {
  constexpr std::size_t longest_label = 63;
  std::size_t encoded_size = 0;
  bool has_right_to_left = false;
  bool has_leading_digit = false;
  for (std::size_t first = 0, end = 0; end != name.size(); first = end + 1) {
    end = std::min(name.find('.', first), name.size());
    const std::string_view text = name.substr(first, end - first);
    std::u32string label;
    for (std::size_t at = 0; at != text.size() && label.size() <= longest_label;)
      label += read_utf8(text, at);
    if (label.empty() || label.contains(bad_utf8)) return false;
    const bool is_ascii = std::ranges::max(label) < 0x80;
    const bool is_encoded =
        is_ascii && label.size() > 2 && (text[0] | 0x20) == 'x' && (text[1] | 0x20) == 'n';
    if (label.size() > 3 && label[2] == '-' && label[3] == '-' && !is_encoded) return false;
    const bool is_right_to_left = classify_for_label(label.front()) == label_character::right_to_left;
    if (is_ascii ? !format_automaton("hostname", format_values::with_rare)->matches(text)
                 : !has_sound_characters(label, is_right_to_left)) {
      return false;
    }
    const std::size_t size = is_ascii ? text.size() : std::string_view{"xn--"}.size() + punycode_size(label);
    encoded_size += size + (first == 0 ? 0 : 1);
    if (size > longest_label || encoded_size > lengths_of_format("hostname").max) return false;
    has_right_to_left |= is_right_to_left;
    has_leading_digit |= contains(digit_ranges, label.front());
  }
  return !name.empty() && !(has_right_to_left && has_leading_digit);  // the latter by RFC 5893's Bidi rule
}

}  // namespace strictly::detail
