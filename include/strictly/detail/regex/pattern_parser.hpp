#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/core/utf8.hpp>
#include <strictly/detail/regex/code_point_set.hpp>
#include <strictly/detail/regex/pattern.hpp>
#include <strictly/detail/regex/string_problem.hpp>

namespace strictly::detail {

// Reads ECMA-262 syntax as with the u flag. From Annex B it also takes escaped punctuation, a '-' beside a
// class escape, and a brace or ']' that has no other meaning. Recursion stops at `max_pattern_nesting`.
class pattern_parser {
 public:
  constexpr explicit pattern_parser(std::string_view text)
      : text_(text), data_(text.data()), end_(text.size()) {}

  constexpr pattern parse() && {
    if (end_ > max_pattern_bytes) {
      return {{}, {}, {}, 0, {string_fault::too_large, "the pattern is longer than 32,768 bytes"}};
    }
    const auto room = static_cast<std::uint32_t>(end_ < 64 ? end_ + 4 : 64);
    tree_.nodes.reserve(room);
    tree_.children.reserve(room);
    tree_.ranges.reserve(room);
    pending_.reserve(room);
    tree_.root = alternation(0);
    if (at_ != end_) fail("a ')' closes no group", at_);
    return std::move(tree_);
  }

 private:
  static constexpr char32_t whole_class = bad_utf8;  // an escape that added its own ranges

  // Keeps the first problem, and ends every loop by skipping to the end.
  constexpr void fail(std::string_view cause, std::size_t offset,
                      string_fault fault = string_fault::bad_syntax) {
    if (!tree_.problem) tree_.problem = {fault, cause, static_cast<std::uint32_t>(offset)};
    at_ = end_;
  }

  [[nodiscard]] constexpr char peek(std::size_t ahead = 0) const {
    return at_ + ahead < end_ ? data_[at_ + ahead] : '\0';
  }
  constexpr bool take(char c) { return at_ != end_ && data_[at_] == c && ++at_ != 0; }
  static constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
  static constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

  constexpr std::uint32_t alternation(std::uint32_t depth) {
    const std::uint32_t first_branch = pending_.size();
    for (bool more = true; more; more = take('|')) {
      const std::uint32_t first_term = pending_.size();
      while (at_ != end_ && data_[at_] != '|' && data_[at_] != ')') pending_.add(term(depth));
      pending_.add(join(pattern_kind::sequence, first_term));
    }
    return join(pattern_kind::alternation, first_branch);
  }

  // Makes one node of the pending ones from `first` on.
  constexpr std::uint32_t join(pattern_kind kind, std::uint32_t first) {
    const std::uint32_t count = pending_.size() - first;
    const std::uint32_t* const parts = pending_.data() + first;
    pending_.truncate(first);
    if (count == 1) return *parts;
    pattern_node node{kind, {tree_.children.size(), count}};
    tree_.children.append(parts, count);
    for (std::uint32_t i = 0; i != count; ++i) {
      const pattern_node& part = tree_.nodes[parts[i]];
      if (kind == pattern_kind::sequence) {
        node.shortest = saturate(std::uint64_t{node.shortest} + part.shortest);
        node.longest = saturate(std::uint64_t{node.longest} + part.longest);
      } else {
        if (i == 0 || part.shortest < node.shortest) node.shortest = part.shortest;
        if (part.longest > node.longest) node.longest = part.longest;
      }
    }
    return tree_.nodes.add(node);
  }

  constexpr std::uint32_t term(std::uint32_t depth) {
    const std::size_t start = at_;
    length_bounds count;
    if (quantifier(count)) {
      fail("a quantifier has nothing to repeat", start);
      return tree_.nodes.add({});
    }
    if (take('^')) return tree_.nodes.add({pattern_kind::text_start});
    if (take('$')) return tree_.nodes.add({pattern_kind::text_end});
    if (data_[at_] == '\\' && (peek(1) | 0x20) == 'b') {
      at_ += 2;
      return tree_.nodes.add(
          {data_[at_ - 1] == 'b' ? pattern_kind::word_boundary : pattern_kind::no_word_boundary});
    }
    const std::uint32_t atom = take('(') ? group(depth + 1) : character_set();
    if (!quantifier(count)) return atom;
    take('?');  // laziness changes which match is found, not whether one is
    if (count.min == 1 && count.max == 1) return atom;
    const pattern_node body = tree_.nodes[atom];
    return tree_.nodes.add({pattern_kind::repeat,
                            {tree_.children.add(atom), 1},
                            count.min,
                            count.max,
                            saturate(std::uint64_t{body.shortest} * count.min),
                            saturate(std::uint64_t{body.longest} * count.max)});
  }

  constexpr bool quantifier(length_bounds& count) {
    const std::size_t start = at_;
    const char c = peek();
    if (c == '*' || c == '+' || c == '?') {
      count = {c == '+' ? 1U : 0U, c == '?' ? 1U : unbounded};
      ++at_;
      return true;
    }
    if (c != '{' || !is_digit(peek(1))) return false;
    ++at_;
    count.max = count.min = number();
    if (take(',')) count.max = is_digit(peek()) ? number() : unbounded;
    if (!take('}')) {
      at_ = start;
      return false;
    }
    if (count.min > count.max) fail("a repeat's bounds are out of order", start);
    return true;
  }

  constexpr std::uint32_t number() {
    std::uint32_t value = 0;
    while (is_digit(peek()))
      value = saturate(std::uint64_t{value} * 10 + static_cast<unsigned>(data_[at_++] - '0'));
    return value;
  }

  constexpr std::uint32_t group(std::uint32_t depth) {
    const std::size_t start = at_ - 1;
    if (depth > max_pattern_nesting) fail("groups nest more than 100 deep", start, string_fault::too_large);
    if (take('?') && !take(':')) group_prefix(start);
    const std::uint32_t inside = alternation(depth);
    if (!take(')')) fail("a '(' is never closed", start);
    return inside;
  }

  constexpr void group_prefix(std::size_t start) {
    const bool angle = take('<');
    if (peek() == '=' || peek() == '!') {
      fail(angle ? "lookaround is not supported: this is a lookbehind"
                 : "lookaround is not supported: this is a lookahead",
           start, string_fault::lookaround);
    } else if (angle) {
      const std::size_t name = at_;
      while (is_letter(peek()) || peek() == '_' || peek() == '$' || (peek() & 0x80) != 0 ||
             (is_digit(peek()) && at_ != name)) {
        ++at_;
      }
      if (at_ == name || !take('>')) fail("a group's name is malformed", start);
    } else if (std::string_view{"ims-"}.contains(peek())) {
      fail("inline flags such as (?i) are not supported", start, string_fault::unsupported_syntax);
    } else {
      fail("ECMA-262 has no such kind of group", start);
    }
  }

  constexpr std::uint32_t character_set() {
    const std::uint32_t first = tree_.ranges.size();
    if (take('.')) {
      add_ranges(line_break_ranges, true);
    } else if (take('[')) {
      bracketed_class();
    } else {
      add_character(character(false));
    }
    return tree_.nodes.add({pattern_kind::set, {first, tree_.ranges.size() - first}, 0, 0, 1, 1});
  }

  constexpr void bracketed_class() {
    const std::size_t start = at_ - 1;
    const std::uint32_t first = tree_.ranges.size();
    const bool negated = take('^');
    while (at_ != end_ && data_[at_] != ']') {
      const std::size_t item = at_;
      const char32_t low = character(true);
      if (peek() != '-' || peek(1) == ']' || at_ + 1 == end_) {
        add_character(low);
        continue;
      }
      ++at_;
      const char32_t high = character(true);
      if (low == whole_class || high == whole_class) {
        for (const char32_t c : {low, U'-', high}) add_character(c);
      } else if (low <= high) {
        tree_.ranges.add({low, high});
      } else {
        fail("a range's ends are out of order", item);
      }
    }
    if (!take(']')) return fail("a '[' is never closed", start);
    normalise_ranges(tree_.ranges, first);
    if (negated) invert_ranges(tree_.ranges, first);
  }

  constexpr void add_character(char32_t c) {
    if (c != whole_class) tree_.ranges.add({c, c});
  }

  constexpr char32_t add_ranges(slice<code_range> ranges, bool negated) {
    tree_.ranges.append(ranges.data(), static_cast<std::uint32_t>(ranges.size()));
    if (negated) invert_ranges(tree_.ranges, tree_.ranges.size() - static_cast<std::uint32_t>(ranges.size()));
    return whole_class;
  }

  constexpr char32_t character(bool in_class) { return take('\\') ? escape(in_class) : literal(); }

  constexpr char32_t literal() {
    const char32_t c = read_utf8(text_, at_);
    if (c == bad_utf8) fail("the pattern is not valid UTF-8", at_ - 1);
    return c;
  }

  constexpr char32_t escape(bool in_class) {
    const std::size_t start = at_ - 1;
    if (at_ == end_) {
      fail("the pattern ends in a backslash", start);
      return 0;
    }
    const char c = data_[at_];
    if (!is_letter(c) && !is_digit(c)) return literal();
    ++at_;
    switch (c) {
      case 'd':
      case 'D': return add_ranges(digit_ranges, c == 'D');
      case 'w':
      case 'W': return add_ranges(word_ranges, c == 'W');
      case 's':
      case 'S': return add_ranges(space_ranges, c == 'S');
      case 'p':
      case 'P': return unicode_class(c == 'P', start);
      case 'b': return '\b';
      case 'f': return '\f';
      case 'n': return '\n';
      case 'r': return '\r';
      case 't': return '\t';
      case 'v': return '\v';
      case 'x': return hex_digits(2, start);
      case 'u': return unicode_escape(start);
      default: break;
    }
    if (c == '0' && !is_digit(peek())) return 0;
    if (c == 'c' && is_letter(peek())) return static_cast<char32_t>(data_[at_++] & 31);
    if (!in_class && ((is_digit(c) && c != '0') || (c == 'k' && peek() == '<'))) {
      fail("back-references are not supported", start, string_fault::back_reference);
    }
    fail("ECMA-262 has no such escape", start);
    return 0;
  }

  constexpr char32_t hex_digits(int count, std::size_t start) {
    char32_t value = 0;
    for (; count != 0 && hex_value(peek()) >= 0; --count)
      value = value * 16 + static_cast<char32_t>(hex_value(data_[at_++]));
    if (count != 0) fail("an escape lacks hexadecimal digits", start);
    return value;
  }

  constexpr char32_t unicode_escape(std::size_t start) {
    if (take('{')) {
      char32_t value = hex_digits(1, start);
      while (hex_value(peek()) >= 0 && value <= last_code_point) value = value * 16 + hex_digits(1, start);
      if (value <= last_code_point && take('}')) return value;
      fail("\\u{...} names no code point", start);
      return 0;
    }
    const char32_t high = hex_digits(4, start);
    const bool low_follows =
        peek() == '\\' && peek(1) == 'u' && hex_value(peek(2)) == 0xD && hex_value(peek(3)) >= 0xC;
    if (!is_high_surrogate(high) || !low_follows) return high;
    at_ += 2;
    return join_surrogates(high, hex_digits(4, start));
  }

  constexpr char32_t unicode_class(bool negated, std::size_t start) {
    const std::uint32_t first = tree_.ranges.size();
    const std::size_t close = text_.find('}', at_);
    if (!take('{') || close == std::string_view::npos) {
      fail("\\p needs a property in braces, as in \\p{L}", start);
    } else if (!add_unicode_class(tree_.ranges, text_.substr(at_, close - at_))) {
      fail("this Unicode property is not supported", start, string_fault::unsupported_syntax);
    } else if (tree_.ranges.size() > max_pattern_ranges) {
      fail("the pattern's classes hold more than 100,000 ranges", start, string_fault::too_large);
    } else {
      at_ = close + 1;
      if (negated) invert_ranges(tree_.ranges, first);
    }
    return whole_class;
  }

  std::string_view text_;
  const char* data_;
  std::size_t at_ = 0;
  std::size_t end_;
  pattern tree_;
  table<std::uint32_t> pending_;  // finished nodes that await their parent
};

constexpr pattern parse_pattern(std::string_view text) { return pattern_parser{text}.parse(); }

}  // namespace strictly::detail
