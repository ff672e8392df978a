#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/core/utf8.hpp>
#include <strictly/detail/emit/gbnf_text.hpp>
#include <strictly/detail/json/escapes.hpp>
#include <strictly/detail/regex/counted_repeats.hpp>
#include <strictly/detail/regex/format.hpp>
#include <strictly/detail/regex/pattern_parser.hpp>

namespace strictly::detail {

constexpr rule_name format_rule_name(std::uint32_t part) { return {format_parts[part].name, none, 'f', 0}; }

// Writes a pattern as GBNF for the inside of a JSON string. Each character has the one spelling that
// `serialize` uses. Word boundaries, and anchors that are not at an end, match anywhere. The caller
// refuses a pattern with lookaround.
template <class Text>
class gbnf_pattern_writer {
 public:
  // In a format's part, the lone surrogate `first_surrogate + n` stands for part n.
  constexpr gbnf_pattern_writer(gbnf_text<Text>& out, const pattern& tree, rule_name name, bool names_parts)
      : out_(out), tree_(tree), name_(name), names_parts_(names_parts) {}

  // At an open end any text may stand, unless the pattern has its anchor there.
  constexpr void expression(std::uint32_t id, bool open_left, bool open_right) {
    const pattern_node& node = tree_.nodes[id];
    if (node.kind == pattern_kind::alternation) return alternation(node, open_left, open_right);
    if (node.kind == pattern_kind::sequence && node.parts.size != 0)
      return sequence(node, open_left, open_right);
    if (open_left && node.kind != pattern_kind::text_start) item() << "char*";
    if (node.kind == pattern_kind::set) set(id);
    if (node.kind == pattern_kind::repeat && node.longest != 0) repeat(id);
    if (open_right && node.kind != pattern_kind::text_end) item() << "char*";
  }

  // The rules that the expression named. A body has one of its own, because llama.cpp counts every rule made
  // inside a repeated group against its ceiling.
  constexpr void define_bodies() {
    for (std::uint32_t i = 0; i != repeats_.size(); ++i) {
      const std::uint32_t id = repeats_[i];
      const pattern_node& node = tree_.nodes[id];
      const length_bounds count = count_of(node);
      out_ << name_.sub('p', id) << " ::=";
      if (count.min == 0 && count.max > out_.max_count) {
        bool first = true;
        loop_branches(tree_.children[node.parts.first], first);
      } else {
        branch(tree_.children[node.parts.first], false, false);
      }
      out_ << '\n';
      if (out_.needs_block(count.min, count.max)) out_.define_block(name_.sub('b', id), name_.sub('p', id));
    }
  }

 private:
  constexpr gbnf_text<Text>& item() {
    ++items_;
    return out_ << ' ';
  }

  constexpr void branch(std::uint32_t id, bool open_left, bool open_right) {
    const std::uint32_t before = items_;
    expression(id, open_left, open_right);
    if (items_ == before) item() << R"("")";
  }

  constexpr void alternation(const pattern_node& node, bool open_left, bool open_right) {
    item() << '(';
    for (std::uint32_t i = 0; i != node.parts.size; ++i) {
      if (i != 0) out_ << " |";
      branch(tree_.children[node.parts.first + i], open_left, open_right);
    }
    out_ << " )";
  }

  constexpr void sequence(const pattern_node& node, bool open_left, bool open_right) {
    const slice<std::uint32_t> parts = tree_.children_of(node);
    const std::uint32_t* part = parts.data();
    const std::uint32_t* const last = part + parts.size() - 1;
    if (open_left) {
      expression(*part, true, open_right && part == last);
      ++part;
    }
    for (const std::uint32_t* const end = open_right ? last : last + 1; part < end;) {
      if (!literal(part, end)) expression(*part++, false, false);
    }
    if (part == last) expression(*part, false, true);
  }

  // Writes the ASCII characters that the parts start with as one literal, and moves past them. False if there
  // is none. A list of 1,000 words must fit in Clang's budget of evaluation steps, so this calls little.
  constexpr bool literal(const std::uint32_t*& part, const std::uint32_t* end) {
    const pattern_node* const nodes = tree_.nodes.data();
    const code_range* const ranges = tree_.ranges.data();
    char text[32];
    std::size_t size = 0;
    for (; part != end && size != sizeof text; ++part) {
      const pattern_node& node = nodes[*part];
      if (node.kind != pattern_kind::set || node.parts.size != 1) break;
      const code_range range = ranges[node.parts.first];
      if (range.first != range.last || range.first >= 0x80) break;
      text[size++] = static_cast<char>(range.first);
    }
    if (size == 0) return false;
    item() << '"';
    append_escaped(out_, {text, size});
    out_ << '"';
    return true;
  }

  // Copies of a body that can be empty may all be left out.
  [[nodiscard]] constexpr length_bounds count_of(const pattern_node& repeat) const {
    return {tree_.body_of(repeat).shortest == 0 ? 0 : repeat.min, repeat.max};
  }

  constexpr void repeat(std::uint32_t id) {
    const pattern_node& body = tree_.body_of(tree_.nodes[id]);
    const length_bounds count = count_of(tree_.nodes[id]);
    if (body.kind == pattern_kind::set && count.max != 0 && !out_.needs_block(count.min, count.max)) {
      set(tree_.children[tree_.nodes[id].parts.first]);
      return out_.times(count.min, count.max > out_.max_count ? unbounded : count.max);
    }
    repeats_.add(id);
    item().repeat(name_.sub('p', id), count.min, count.max, name_.sub('b', id));
  }

  // A loop around something that can be empty is left recursion to llama.cpp. (a*b?)* is also (a|b)*.
  constexpr void loop_branches(std::uint32_t id, bool& first) {
    const pattern_node& node = tree_.nodes[id];
    if (node.longest == 0) return;
    if (node.shortest == 0) {
      for (const std::uint32_t child : tree_.children_of(node)) loop_branches(child, first);
      return;
    }
    if (!first) out_ << " |";
    first = false;
    branch(id, false, false);
  }

  constexpr void set(std::uint32_t id) {
    if (const std::uint32_t* part = &id; literal(part, part + 1)) return;
    const slice<code_range> ranges = tree_.ranges_of(tree_.nodes[id]);
    if (names_parts_ && ranges.size() == 1 && is_surrogate(ranges[0].first)) {
      item() << format_rule_name(ranges[0].first - first_surrogate);
    } else {
      character_class(ranges);
    }
  }

  // Calls `visit` with the ranges that JSON writes without an escape.
  template <class Visit>
  static constexpr void for_each_plain(slice<code_range> ranges, Visit visit) {
    constexpr code_range plain[] = {
        {' ', '!'}, {'#', '['}, {']', first_surrogate - 1}, {last_surrogate + 1, last_code_point}};
    const code_range* part = plain;
    for (const code_range *range = ranges.data(), *const end = range + ranges.size(); range != end;) {
      const char32_t first = range->first > part->first ? range->first : part->first;
      const char32_t last = range->last < part->last ? range->last : part->last;
      if (first <= last) visit(first, last);
      if (last == range->last) {
        ++range;
      } else {
        ++part;
      }
    }
  }

  // A bit for each control character, then for the quote and the backslash.
  static constexpr std::uint64_t escaped_members(slice<code_range> ranges) {
    std::uint64_t bits = (contains(ranges, '"') ? 1ULL << 32 : 0) | (contains(ranges, '\\') ? 1ULL << 33 : 0);
    for (const code_range range : ranges) {
      if (range.first >= ' ') break;
      bits |= (2ULL << (range.last < ' ' ? range.last : 31)) - (1ULL << range.first);
    }
    return bits;
  }

  constexpr void character_class(slice<code_range> ranges) {
    const std::uint64_t escaped = escaped_members(ranges);
    bool first = true;
    item();
    if (escaped != 0) out_ << '(';
    for_each_plain(ranges, [&](char32_t low, char32_t high) {
      if (first) out_ << '[';
      first = false;
      out_.class_range(low, high);
    });
    if (!first) out_ << ']';
    if (escaped == 0) return first ? out_.nothing() : void();
    constexpr std::uint64_t lettered = 0x3'0000'3700;
    escapes(escaped & lettered, R"("\\" [)", R"(........btn.fr.................."\)", first);
    escapes(escaped & ~lettered & 0xFFFF, R"("\\u000" [)", "0123456789abcdef", first);
    escapes(escaped >> 16 & 0xFFFF, R"("\\u001" [)", "0123456789abcdef", first);
    out_ << ')';
  }

  template <std::size_t N>
  constexpr void escapes(std::uint64_t bits, const char (&start)[N], const char* letter, bool& first) {
    if (bits == 0) return;
    out_.alternative(first);
    out_ << start;
    for (; bits != 0; bits >>= 1, ++letter) {
      if ((bits & 1) != 0) out_.append(letter, 1);
    }
    out_ << ']';
  }

  gbnf_text<Text>& out_;
  const pattern& tree_;
  rule_name name_;
  bool names_parts_;
  std::uint32_t items_ = 0;
  table<std::uint32_t> repeats_;
};

// Narrows the count of the repeat that decides the length, if there is one.
constexpr void push_lengths_into(pattern& tree, length_bounds lengths) {
  pattern_node* const repeat = repeat_that_sets_length(tree);
  if (repeat == nullptr) return;
  const std::uint32_t width = tree.body_of(*repeat).shortest;
  const std::uint32_t rest = tree.nodes[tree.root].shortest - repeat->shortest;
  if (lengths.min > rest) repeat->min = std::max(repeat->min, (lengths.min - rest - 1) / width + 1);
  if (lengths.max != unbounded) repeat->max = std::min(repeat->max, (lengths.max - rest) / width);
}

template <class Text>
constexpr void define_pattern_string(gbnf_text<Text>& out, const rule_name& name, std::string_view text,
                                     length_bounds lengths) {
  pattern tree = parse_pattern(text);
  push_lengths_into(tree, lengths);
  gbnf_pattern_writer<Text> writer{out, tree, name, false};
  out << name << R"( ::= "\"")";
  writer.expression(tree.root, true, true);
  out << R"( "\"")" << '\n';
  writer.define_bodies();
}

template <class Text>
constexpr void define_format_part(gbnf_text<Text>& out, std::uint32_t part) {
  table<char> text;
  scan_format_part(
      format_parts[part].pattern, [&](char c) { text.add(c); },
      [&](std::uint32_t named) {
        const char placeholder[] = {
            '\\', 'u', 'D', '8', "0123456789ABCDEF"[named / 16], "0123456789ABCDEF"[named % 16]};
        text.append(placeholder, 6);
      });
  const pattern tree = parse_pattern({text.data(), text.size()});
  gbnf_pattern_writer<Text> writer{out, tree, format_rule_name(part), true};
  out << format_rule_name(part) << " ::=";
  writer.expression(tree.root, false, false);
  out << '\n';
  writer.define_bodies();
}

}  // namespace strictly::detail
