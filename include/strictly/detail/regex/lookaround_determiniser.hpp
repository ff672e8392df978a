#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/regex/automaton.hpp>
#include <strictly/detail/regex/automaton_algebra.hpp>
#include <strictly/detail/regex/formula_table.hpp>
#include <strictly/detail/regex/list_index.hpp>
#include <strictly/detail/regex/nfa.hpp>
#include <strictly/detail/regex/nfa_alphabet.hpp>
#include <strictly/detail/regex/pattern.hpp>
#include <strictly/detail/regex/string_problem.hpp>

namespace strictly::detail {

// Determinises an NFA with lookaround, for the texts that hold a match anywhere.
//
// Where the subset construction keeps a set of threads, of which one must match, this keeps a formula. Each
// variable says that the rest of the text lets one thread match. A lookahead joins the thread of its body to
// the thread that passes it, by "and" or "and not". Reading a character replaces each variable with a formula
// about the text after that character.
//
// A lookbehind starts a thread at every position, and holds where one of them ends. Those threads are a
// formula too, since they may have passed lookaheads. A state is the search's formula and a "history": the
// formula of each lookbehind, and the kind of the last character.
class lookaround_determiniser {
 public:
  lookaround_determiniser(const pattern& tree, const nfa& source)
      : nfa_(source),
        letters_(tree, source, draft_, work_),
        guards_(source.states.size(), never),
        lookbehind_holds_(source.lookarounds.size()) {}

  lookaround_determiniser(const lookaround_determiniser&) = delete;
  lookaround_determiniser& operator=(const lookaround_determiniser&) = delete;

  [[nodiscard]] std::size_t work() const { return work_; }

  // Null past the limits. Call it once.
  automaton_ptr run() {
    add_variables();
    next_history_.assign(lookbehinds_.size() + 1, never);
    next_history_.back() = std::to_underlying(neighbour::edge);
    states_.number(never, histories_.number(next_history_));
    for (std::uint32_t state = 0; state != states_.size() && !too_large(); ++state) expand(state);
    return too_large() ? nullptr : std::make_shared<const automaton>(std::move(draft_));
  }

 private:
  // No text has a character of class 0, so here it stands for the end of the text.
  static constexpr std::uint32_t end_of_text = 0;

  // What is asked of a thread. That of a lookbehind counts only at the position where it ends.
  enum class goal : std::uint8_t { match, end_here, end_later };

  // The meaning of a variable.
  struct thread {
    std::uint32_t state;
    bool looks_back;
  };

  [[nodiscard]] bool too_large() const { return work_ > max_automaton_work || draft_.too_large(); }

  // Gives each state that reads the formula for its thread afterwards. The variables of a family stand
  // together, best rank first, since each implies the one before.
  void add_variables() {
    std::vector<bool> looks_back(nfa_.states.size());
    for (std::uint32_t id = 0; id != nfa_.lookarounds.size(); ++id) {
      const nfa_lookaround& look = nfa_.lookarounds[id];
      if (!look.looks_back) continue;
      lookbehinds_.push_back(id);
      std::fill_n(looks_back.begin() + look.states.first, look.states.size, true);
    }
    std::vector<std::uint32_t> readers;
    for (std::uint32_t id = 0; id != nfa_.states.size(); ++id) {
      if (nfa_.states[id].kind == pattern_kind::set) readers.push_back(id);
    }
    const auto place = [&](std::uint32_t id) {
      const nfa_state& reader = nfa_.states[id];
      return std::uint64_t{reader.family == none ? id : reader.family} << 32 | ~reader.rank;
    };
    std::sort(readers.begin(), readers.end(),
              [&](std::uint32_t a, std::uint32_t b) { return place(a) < place(b); });
    after_reading_.assign(nfa_.states.size(), always);
    std::vector<formula> shared(nfa_.states.size(), none);  // by the state that readers of no family go on to
    std::uint32_t family = none;
    for (const std::uint32_t id : readers) {
      const nfa_state& reader = nfa_.states[id];
      if (reader.next == nfa::matched && !looks_back[id]) continue;
      formula own = none;
      formula& variable = reader.family == none ? shared[reader.next] : own;
      if (variable == none) {
        variable = formulas_.add_variable(reader.family != none && reader.family == family);
        family = reader.family;
        threads_.push_back({reader.next, looks_back[id]});
      }
      after_reading_[id] = variable;
    }
  }

  void expand(std::uint32_t state) {
    const auto [search, history] = states_[state];
    draft_.add_state(false);
    for (std::uint32_t id = 0; id != draft_.class_count && !too_large(); ++id) {
      move_to(history, id);
      const formula next = advance(search, nfa_.start, goal::match);
      if (id == end_of_text) {
        draft_.accepting[state] = next == always ? 1 : 0;
      } else {
        // Once a match is found, what came before no longer matters.
        draft_.cell(state, id) = states_.number(next, next == always ? 0 : histories_.number(next_history_));
      }
    }
  }

  // Sets the position that the functions below speak of, and works out the history after it.
  void move_to(std::uint32_t history, std::uint32_t class_id) {
    const slice<std::uint32_t> past = histories_[history];
    work_ += 2 * past.size();
    context_ = history * draft_.class_count + class_id;
    class_ = class_id;
    before_ = static_cast<neighbour>(past.back());
    after_ = class_id == end_of_text ? neighbour::edge : letters_.kind_of(class_id);
    for (std::size_t i = 0; i != lookbehinds_.size(); ++i) {
      const std::uint32_t start = nfa_.lookarounds[lookbehinds_[i]].start;
      lookbehind_holds_[lookbehinds_[i]] = advance(past[i], start, goal::end_here);
      next_history_[i] = advance(past[i], start, goal::end_later);
    }
    next_history_.back() = std::to_underlying(after_);
  }

  // These three give a formula about the text after the next character.
  formula advance(formula threads, std::uint32_t start, goal aim) {
    const formula earlier = substitute(threads, aim);
    return formulas_.either(earlier, follow(start, aim));
  }

  formula substitute(formula threads, goal aim) {
    if (threads <= always) return threads;
    return substitutions_.find_or({threads, context_, std::to_underlying(aim)}, [&] {
      if (++work_ > max_automaton_work) return never;
      const formula_table::node top = formulas_[threads];
      const auto [state, looks_back] = threads_[top.variable];
      const formula condition = follow(state, looks_back ? aim : goal::match);
      const formula then = condition == never ? never : substitute(top.if_true, aim);
      return formulas_.choose(condition, then, condition == always ? never : substitute(top.if_false, aim));
    });
  }

  formula follow(std::uint32_t state, goal aim) {
    const std::uint32_t known =
        followed_index_.find_or_add(std::uint64_t{context_} << 32 | state << 2 | std::to_underlying(aim));
    if (known == followed_.size()) {
      followed_.push_back(never);
      work_ += 8;  // for the memory that it takes
      const formula result = close(state, aim);
      followed_[known] = result;
    }
    return followed_[known];
  }

  // Follows the empty moves. A state's guard is the condition on which they reach it, and grows until the
  // loops add nothing. The calls that a lookahead makes meanwhile touch only the states of its own body.
  formula close(std::uint32_t start, goal aim) {
    formula result = never;
    std::vector<std::uint32_t> reached;
    const auto reach = [&](std::uint32_t id, formula guard) {
      if (id == nfa::matched) {
        if (aim != goal::end_later) result = formulas_.either(result, guard);
      } else if (const formula wider = formulas_.either(guards_[id], guard); wider != guards_[id]) {
        guards_[id] = wider;
        reached.push_back(id);
      }
    };
    reach(start, always);
    for (std::size_t i = 0; i != reached.size() && ++work_ <= max_automaton_work; ++i) {
      const std::uint32_t id = reached[i];
      const nfa_state& state = nfa_.states[id];
      if (state.kind == pattern_kind::alternation) {
        reach(state.next, guards_[id]);
        reach(state.other, guards_[id]);
      } else if (state.kind != pattern_kind::set) {
        reach(state.next, formulas_.both(guards_[id], condition_of(state)));
      } else if (aim != goal::end_here &&
                 std::ranges::binary_search(letters_.classes_read_by(state), class_)) {
        result = formulas_.either(result, formulas_.both(guards_[id], after_reading_[id]));
      }
    }
    for (const std::uint32_t id : reached) guards_[id] = never;
    return result;
  }

  formula condition_of(const nfa_state& assertion) {
    if (!is_lookaround(assertion.kind))
      return assertion_holds(assertion.kind, before_, after_) ? always : never;
    const nfa_lookaround& look = nfa_.lookarounds[assertion.other];
    const formula found =
        look.looks_back ? lookbehind_holds_[assertion.other] : follow(look.start, goal::match);
    return look.negated ? formulas_.negation(found) : found;
  }

  const nfa& nfa_;
  std::size_t work_ = 0;
  automaton_draft draft_;
  nfa_alphabet letters_;
  formula_table formulas_{work_};
  std::vector<thread> threads_;             // by variable
  std::vector<formula> after_reading_;      // by NFA state
  std::vector<formula> guards_;             // by NFA state; `never` outside `close`
  std::vector<std::uint32_t> lookbehinds_;  // inner ones first
  list_index histories_;
  pair_index states_;
  formula_memo substitutions_;
  hash_index followed_index_;
  std::vector<formula> followed_;

  // The position in the text.
  std::uint32_t context_ = 0;  // a number for its history and its next character
  std::uint32_t class_ = end_of_text;
  neighbour before_ = neighbour::edge;
  neighbour after_ = neighbour::edge;
  std::vector<formula> lookbehind_holds_;  // by lookaround
  std::vector<std::uint32_t> next_history_;
};

}  // namespace strictly::detail
