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
#include <strictly/detail/regex/alphabet.hpp>
#include <strictly/detail/regex/automaton.hpp>
#include <strictly/detail/regex/list_index.hpp>
#include <strictly/detail/regex/lookaround_determiniser.hpp>
#include <strictly/detail/regex/nfa.hpp>
#include <strictly/detail/regex/nfa_alphabet.hpp>
#include <strictly/detail/regex/pattern.hpp>
#include <strictly/detail/regex/string_problem.hpp>

namespace strictly::detail {

// The subset construction, for the texts that hold a match anywhere. A subset lists the NFA states that wait
// for the next character: those that read it, and assertions that depend on it.
class determiniser {
 public:
  determiniser(const pattern& tree, const nfa& source)
      : nfa_(source), letters_(tree, source, draft_, work_), notes_(source.states.size()) {}

  [[nodiscard]] std::size_t work() const { return work_; }

  // Null past the limits. Call it once.
  automaton_ptr run() {
    if (work_ > max_automaton_work) return nullptr;
    reserve();
    stack_.push_back(nfa_.start);
    restarts_ = close(neighbour::other, nullptr) || !found_.empty();
    stack_.push_back(nfa_.start);
    subset_of_stack(neighbour::edge);
    for (std::uint32_t state = 0; state != draft_.size() && !too_large(); ++state) expand(state);
    return too_large() ? nullptr : std::make_shared<const automaton>(std::move(draft_));
  }

 private:
  struct subset {
    index_range members;
    neighbour before;  // `other` unless a waiting assertion may look back
    bool asserts;
  };

  // What the construction remembers about one NFA state.
  struct note {
    std::uint32_t visit = 0;  // the latest closure that reached it
    // In the first state of a family: the latest closure that reached the family, and the best rank in it.
    std::uint32_t family_visit = 0;
    std::uint32_t best_rank = 0;
  };

  [[nodiscard]] bool too_large() const { return work_ > max_automaton_work || draft_.too_large(); }

  void reserve() {
    const std::size_t guess = std::min<std::size_t>(nfa_.states.size() + 2, 256);
    for (auto* list : {&stack_, &found_, &members_, &readers_}) list->reserve(guess);
    subsets_.reserve(guess);
    draft_.accepting.reserve(guess);
    draft_.next.reserve(guess * draft_.class_count);
  }

  // Follows the empty moves from `stack_` into `found_`, and says whether they reach a match. `after` is null
  // while the next character is unknown.
  bool close(neighbour before, const neighbour* after) {
    ++visit_;
    found_.clear();
    while (!stack_.empty()) {
      const std::uint32_t id = stack_.back();
      stack_.pop_back();
      ++work_;
      if (id == nfa::matched) {
        stack_.clear();
        return true;
      }
      if (std::exchange(notes_[id].visit, visit_) == visit_) continue;
      const nfa_state& state = nfa_.states[id];
      if (state.kind == pattern_kind::alternation) {
        stack_.push_back(state.other);
        stack_.push_back(state.next);
      } else if (state.kind == pattern_kind::set ||
                 (after == nullptr && state.kind != pattern_kind::text_start)) {
        found_.push_back(id);
      } else if (assertion_holds(state.kind, before, after != nullptr ? *after : neighbour::other)) {
        stack_.push_back(state.next);
      }
    }
    return false;
  }

  void drop_outranked() {
    for (const std::uint32_t id : found_) {
      const nfa_state& state = nfa_.states[id];
      if (state.family == none) continue;
      note& family = notes_[state.family];
      const bool first = std::exchange(family.family_visit, visit_) != visit_;
      if (first || state.rank > family.best_rank) family.best_rank = state.rank;
    }
    std::erase_if(found_, [&](std::uint32_t id) {
      const nfa_state& state = nfa_.states[id];
      const bool outranked = state.family != none && state.rank < notes_[state.family].best_rank;
      if (outranked) notes_[id].visit = 0;
      return outranked;
    });
  }

  // The state for the closure of `stack_`. Subsets are compared through the visit marks, so none is sorted.
  std::uint32_t subset_of_stack(neighbour before) {
    if (close(before, nullptr)) return after_match();
    if (nfa_.has_families) drop_outranked();
    subset made{{static_cast<std::uint32_t>(members_.size()), static_cast<std::uint32_t>(found_.size())},
                neighbour::other,
                false};
    std::uint64_t hash = 0;
    for (const std::uint32_t id : found_) {
      const std::uint64_t spread = mix_hash(0, id);
      hash += spread * (spread >> 32 | 1);
      const nfa_state& member = nfa_.states[id];
      if (member.kind == pattern_kind::set) continue;
      made.asserts = true;
      if (member.kind != pattern_kind::text_end || member.next != nfa::matched) made.before = before;
    }
    work_ += 4 + 2 * found_.size();
    const std::uint32_t state = index_.find_or_add(hash, [&](std::uint32_t other) {
      const subset& known = subsets_[other];
      const std::uint32_t* const first = members_.data() + known.members.first;
      return other != after_match_ && known.before == made.before &&
             known.members.size == made.members.size &&
             std::all_of(first, first + known.members.size,
                         [&](std::uint32_t id) { return notes_[id].visit == visit_; });
    });
    if (state == subsets_.size()) {
      members_.insert(members_.end(), found_.begin(), found_.end());
      subsets_.push_back(made);
      draft_.add_state(false);
    }
    return state;
  }

  // Once a match is found, nothing that follows matters.
  std::uint32_t after_match() {
    if (after_match_ == none) {
      after_match_ = index_.find_or_add(0, [](std::uint32_t) { return false; });
      subsets_.push_back({});
      draft_.add_state(true);
      std::fill(draft_.next.end() - (draft_.class_count - 1), draft_.next.end(), after_match_);
    }
    return after_match_;
  }

  // Settles the waiting assertions, which leaves the states that read in `readers_`. True on a match.
  bool settle(const subset& from, neighbour after) {
    const auto first = members_.begin() + from.members.first;
    (from.asserts ? stack_ : readers_).assign(first, first + from.members.size);
    if (!from.asserts) return false;
    const bool matches = close(from.before, &after);
    readers_.swap(found_);
    return matches;
  }

  void expand(std::uint32_t state) {
    if (state == after_match_) return;
    const subset from = subsets_[state];
    if (from.asserts && settle(from, neighbour::edge)) draft_.accepting[state] = 1;
    for (const neighbour kind : {neighbour::other, neighbour::word}) {
      if (kind == neighbour::word && !nfa_.has_word_boundary) break;
      const bool matches = settle(from, kind);
      if (matches) readers_.clear();
      group_classes_by_readers();
      for (std::uint32_t id = 1; id != draft_.class_count; ++id) {
        const std::uint32_t group = groups_.group_of(id);
        if ((group == 0 && !restarts_ && !matches) || letters_.kind_of(id) != kind) continue;
        if (groups_[group].label == none) {
          if (too_large()) return;
          groups_[group].label = matches ? after_match() : successor(group, kind);
        }
        draft_.cell(state, id) = groups_[group].label;
      }
    }
  }

  void group_classes_by_readers() {
    groups_.reset(draft_.class_count);
    work_ += draft_.class_count;
    for (const std::uint32_t reader : readers_) {
      const auto classes = letters_.classes_read_by(nfa_.states[reader]);
      work_ += 2 * classes.size();
      if (work_ > max_automaton_work) return;
      for (const std::uint32_t id : classes) groups_.add(id, reader);
    }
  }

  // Many transitions lead to the same few NFA states, whose closure may be large. So it is taken only once.
  std::uint32_t successor(std::uint32_t group, neighbour read) {
    for (; group != 0; group = groups_[group].parent) stack_.push_back(nfa_.states[groups_[group].set].next);
    work_ += stack_.size();
    std::sort(stack_.begin(), stack_.end());
    stack_.push_back(std::to_underlying(read));
    const std::uint32_t kernel = kernels_.number(stack_);
    stack_.pop_back();
    if (kernel == subset_of_kernel_.size()) {
      if (restarts_) stack_.push_back(nfa_.start);
      subset_of_kernel_.push_back(subset_of_stack(read));
    }
    stack_.clear();
    return subset_of_kernel_[kernel];
  }

  const nfa& nfa_;
  std::size_t work_ = 0;
  automaton_draft draft_;
  nfa_alphabet letters_;
  std::vector<note> notes_;
  bool restarts_ = false;  // a match can begin after the first character
  std::uint32_t visit_ = 0;
  std::uint32_t after_match_ = none;
  std::vector<subset> subsets_;
  std::vector<std::uint32_t> members_;
  hash_index index_;
  list_index kernels_;  // the NFA states that a character leads to, then the kind of that character
  std::vector<std::uint32_t> subset_of_kernel_;
  set_partition groups_;
  std::vector<std::uint32_t> stack_;
  std::vector<std::uint32_t> found_;
  std::vector<std::uint32_t> readers_;
};

struct pattern_automaton {
  automaton_ptr dfa;  // null when there is a problem
  string_problem problem;
  std::size_t work = 0;
};

// The automaton of the texts in which a search finds the pattern.
inline pattern_automaton determinise(const pattern& tree) {
  if (tree.problem) return {nullptr, tree.problem};
  const std::uint32_t size = unrolled_size(tree);
  if (size > max_unrolled_size) return {nullptr, repeats_too_large};
  const nfa source{tree, size};
  const auto finish = [&](auto builder) -> pattern_automaton {
    automaton_ptr dfa = builder.run();
    const string_problem problem = dfa ? string_problem{} : automaton_too_large;
    return {std::move(dfa), problem, builder.work() + 4 * (std::size_t{size} + tree.ranges.size())};
  };
  return tree.has_lookaround ? finish(lookaround_determiniser{tree, source})
                             : finish(determiniser{tree, source});
}

}  // namespace strictly::detail
