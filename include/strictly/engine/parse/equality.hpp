#pragma once

// Equality as JSON Schema means it: numbers by value, strings decoded, objects in any key order.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/json/scanner.hpp>
#include <strictly/detail/number/decimal.hpp>

namespace strictly::detail {

// One text for all spellings of a number. `true`, `false` and `null` stay as they are.
STRICTLY_NOINLINE inline std::string canonical_constant(std::string_view text) {
  const auto number = scan_number(text);
  if (!number) return std::string{text};
  std::string canonical = number->value.head.negative ? "-" : "";
  for (const char digit : number->digits) {
    if (digit != '.') canonical += digit;
  }
  return canonical.append("e").append(std::to_string(number->last_exponent));
}

// Finds equal elements in the arrays of one text, by giving each distinct value a number. An array is read
// once however many of the arrays around it are asked about later.
class repeat_finder {
 public:
  // The index of the first element that equals an earlier one, or `none`. The array at `start` is whole.
  std::uint32_t first_repeat(std::string_view text, std::size_t start) {
    if (const known_array* known = find(start)) return known->first_repeat;
    scanner tokens{unbounded};
    tokens.extend(text, true);
    tokens.go_to_value(start, 0);
    tokens.next();
    parts_.truncate(0);
    table<open_container> open;
    for (json_token next = tokens.next(); tokens.depth() != 0; next = tokens.next()) {
      if (const known_array* known = next == json_token::array ? find(tokens.start()) : nullptr) {
        tokens.skip_container(known->end);
        parts_.add(known->number);
      } else if (is_opening(next)) {
        open.add({parts_.size(), next});
      } else if (next == json_token::close) {
        join_parts(open.back().first_part, open.back().kind);
        open.truncate(open.size() - 1);
      } else {
        parts_.add(next == json_token::string || next == json_token::key
                       ? number_of(json_token::string, tokens.value())
                       : number_of(json_token::number, canonical_constant(tokens.value())));
      }
    }
    const std::uint32_t repeat = first_repeated_part();
    join_parts(0, json_token::array);
    starts_.find_or_add(start);
    arrays_.add({tokens.position(), static_cast<std::uint32_t>(parts_.back()), repeat});
    return repeat;
  }

 private:
  struct open_container {
    std::uint32_t first_part;
    json_token kind;
  };

  struct known_array {
    std::size_t end;
    std::uint32_t number;
    std::uint32_t first_repeat;
  };

  [[nodiscard]] const known_array* find(std::size_t start) const {
    const std::uint32_t found = starts_.find(start, [](std::uint32_t) { return true; });
    return found == none ? nullptr : &arrays_[found];
  }

  std::uint32_t number_of(json_token kind, std::string_view content) {
    const std::uint32_t number =
        numbers_.find_or_add(std::hash<std::string_view>{}(content) + static_cast<std::uint64_t>(kind),
                             [&](std::uint32_t known) { return contents_[known] == content; });
    if (number == contents_.size()) contents_.add(std::string{content});
    return number;
  }

  // Replaces the parts from `first` on by the container that they make.
  void join_parts(std::uint32_t first, json_token kind) {
    if (kind == json_token::object) {
      const std::uint32_t members = (parts_.size() - first) / 2;
      for (std::uint32_t i = 0; i != members; ++i) {
        parts_[first + i] = parts_[first + 2 * i] << 32 | parts_[first + 2 * i + 1];
      }
      parts_.truncate(first + members);
      std::sort(parts_.data() + first, parts_.data() + parts_.size());
    }
    const std::uint32_t number = number_of(kind, {reinterpret_cast<const char*>(parts_.data() + first),
                                                  (parts_.size() - first) * sizeof(std::uint64_t)});
    parts_.truncate(first);
    parts_.add(number);
  }

  [[nodiscard]] std::uint32_t first_repeated_part() const {
    hash_index seen;
    for (std::uint32_t i = 0; i != parts_.size(); ++i) {
      if (seen.find_or_add(parts_[i]) != i) return i;
    }
    return none;
  }

  hash_index numbers_;
  table<std::string> contents_;
  hash_index starts_;
  table<known_array> arrays_;
  table<std::uint64_t> parts_;
};

}  // namespace strictly::detail
