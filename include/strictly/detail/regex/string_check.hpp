#pragma once

#include <cstdint>
#include <string_view>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/regex/counted_repeats.hpp>
#include <strictly/detail/regex/format.hpp>
#include <strictly/detail/regex/format_tables.hpp>
#include <strictly/detail/regex/nfa.hpp>
#include <strictly/detail/regex/packed_automaton.hpp>
#include <strictly/detail/regex/pattern_parser.hpp>
#include <strictly/detail/regex/string_problem.hpp>
#include <strictly/detail/regex/string_rule.hpp>

namespace strictly::detail {

// Looks, depth first, for one text that satisfies a pattern, a format and lengths together. It takes
// every lookaround to hold and a partial format to admit any text, so what it proves empty is empty.
class witness_search {
 public:
  static constexpr std::uint32_t max_pattern_states = 2'000;

  constexpr witness_search(const pattern& tree, std::uint32_t size, std::string_view format,
                           length_bounds lengths)
      : tree_(tree),
        nfa_(tree, size),
        lengths_(lengths),
        format_(format_index(format) < first_partial_format ? packed_formats[format_index(format)]
                                                            : packed_any_text) {}

  // False also when the search is too long for a constant evaluation; making the language then settles it.
  constexpr bool proves_empty() {
    push({before_match, 0, 0, neighbour::edge, any_neighbour});
    while (!stack_.empty() && budget_ > 0) {
      const position at = stack_.back();
      stack_.truncate(stack_.size() - 1);
      if (at.state == nfa::matched && allows(at, neighbour::edge) &&
          format_.accepting[at.format_state] != 0 && at.length >= lengths_.min) {
        return false;
      }
      expand(at);
    }
    return budget_ > 0;
  }

 private:
  static constexpr std::uint32_t before_match = max_pattern_states + 1;
  static constexpr unsigned any_neighbour = 7;
  static constexpr code_range everything[] = {{0, last_code_point}};

  struct position {
    std::uint32_t state = 0;
    std::uint32_t format_state = 0;
    std::uint32_t length = 0;
    neighbour before = neighbour::edge;
    unsigned after = 0;  // a bit for each neighbour that the assertions so far allow
  };

  static constexpr unsigned bit(neighbour kind) { return 1U << static_cast<unsigned>(kind); }
  static constexpr bool allows(const position& at, neighbour kind) { return (at.after & bit(kind)) != 0; }

  constexpr void push(position at) {
    budget_ -= 4;
    const std::uint32_t place =
        at.state << 20 | at.format_state << 5 | static_cast<unsigned>(at.before) << 3 | at.after;
    const std::uint32_t known = seen_.size();
    if (seen_.find_or_add(std::uint64_t{at.length} << 32 | place) == known) stack_.add(at);
  }

  constexpr void expand(position at) {
    if (at.state == nfa::matched || at.state == before_match) {
      read(at, everything, at.state);
      if (at.state == before_match) push({nfa_.start, at.format_state, at.length, at.before, at.after});
      return;
    }
    const nfa_state state = nfa_.states[at.state];
    if (state.kind == pattern_kind::set)
      return read(at, tree_.ranges_of(tree_.nodes[state.other]), state.next);
    at.state = state.next;
    if (state.kind == pattern_kind::alternation) {
      push(at);
      at.state = state.other;
    } else if (!is_lookaround(state.kind)) {
      for (const neighbour after : {neighbour::edge, neighbour::word, neighbour::other}) {
        if (!assertion_holds(state.kind, at.before, after)) at.after &= ~bit(after);
      }
    }
    if (at.after != 0) push(at);
  }

  // Goes on by each character that both the set and the format take.
  constexpr void read(const position& at, slice<code_range> set, std::uint32_t target) {
    if (at.length == lengths_.max || at.after == bit(neighbour::edge)) return;
    const bool counts = lengths_.max != unbounded || at.length < lengths_.min;
    const std::uint32_t* const row = &format_.next[at.format_state * format_.class_count];
    const char32_t* const firsts = format_.firsts.data();
    std::uint32_t latest[3]{none, none, none};
    std::uint32_t piece = 0;
    for (const code_range *range = set.data(), *const end = range + set.size(); range != end; --budget_) {
      const code_range shared{range->first > firsts[piece] ? range->first : firsts[piece],
                              range->last < firsts[piece + 1] ? range->last : firsts[piece + 1] - 1};
      const std::uint32_t to = shared.first > shared.last ? none : row[format_.classes[piece]];
      if (shared.last == range->last) {
        ++range;
      } else {
        ++piece;
      }
      if (to == none) continue;
      for (const neighbour kind : {neighbour::word, neighbour::other}) {
        if (latest[bit(kind) / 2] == to || !allows(at, kind) || !has_kind(shared, kind)) continue;
        latest[bit(kind) / 2] = to;
        push({target, to, at.length + (counts ? 1U : 0U), kind, any_neighbour});
      }
    }
  }

  [[nodiscard]] constexpr bool has_kind(code_range range, neighbour kind) const {
    if (!nfa_.has_word_boundary) return kind == neighbour::other;
    for (const code_range word : word_ranges) {
      if (word.first <= range.first && range.last <= word.last) return kind == neighbour::word;
      if (word.first <= range.last && range.first <= word.last) return true;
    }
    return kind == neighbour::other;
  }

  const pattern& tree_;
  nfa nfa_;
  length_bounds lengths_;
  packed_automaton format_;
  table<position> stack_;
  hash_index seen_;
  int budget_ = 8'000;
};

// What is wrong with a rule, as far as a constant evaluation can tell. Evaluate each call on its own, as one
// may take half of the compiler's default budget.
constexpr string_problem check_string_rule(const string_rule& rule) {
  if (rule.min_length > rule.max_length)
    return {string_fault::unsatisfiable, "min_length is above max_length"};
  if (const string_problem problem = problem_of_format(rule.format)) return problem;
  if (rule.pattern.empty() && (rule.format.empty() || (rule.min_length == 0 && rule.max_length == unbounded)))
    return {};
  pattern tree = parse_pattern(rule.pattern);
  if (tree.problem) return tree.problem;
  length_bounds lengths{rule.min_length, rule.max_length};
  lengths.narrow(lengths_of_format(rule.format));
  lengths.narrow(lift_counts(tree));
  const std::uint32_t size = unrolled_size(tree);
  if (size > max_unrolled_size) return repeats_too_large;
  if (lengths.min > lengths.max || tree.nodes[tree.root].shortest > lengths.max) return no_string_fits;
  if (size > witness_search::max_pattern_states) return {};
  return witness_search{tree, size, rule.format, lengths}.proves_empty() ? no_string_fits : string_problem{};
}

}  // namespace strictly::detail
