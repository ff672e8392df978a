#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/core/table.hpp>
#include <strictly/rules/automaton.hpp>
#include <strictly/rules/string_problem.hpp>
#include <strictly/rules/string_rule.hpp>
#include <strictly/rules/utf8.hpp>

namespace strictly::detail {

// The texts that an automaton accepts and whose length in code points lies between two bounds. The bounds
// are counted, never unrolled into states. Immutable; made by `make_string_language`.
class string_language {
 public:
  // Null when any text will do. The state is then always 0.
  [[nodiscard]] const automaton_ptr& dfa() const { return dfa_; }
  // A bound that the automaton already implies reads as absent.
  [[nodiscard]] std::uint32_t min_length() const { return min_length_; }
  [[nodiscard]] std::uint32_t max_length() const { return max_length_; }
  [[nodiscard]] bool empty() const { return !can_finish(0, 0); }

  // In these three, `length` characters have led to `state`, which is not `none`.
  [[nodiscard]] bool accepts(std::uint32_t state, std::uint32_t length) const {
    return length >= min_length_ && length <= max_length_ && (!dfa_ || dfa_->accepts(state));
  }
  [[nodiscard]] bool can_finish(std::uint32_t state, std::uint32_t length) const {
    return shortest_ending(state, length) != none;
  }
  // The fewest further bytes of JSON, without the closing quote, or `none`.
  [[nodiscard]] std::uint32_t shortest_ending(std::uint32_t state, std::uint32_t length) const {
    if (length > max_length_ || min_length_ > max_length_) return none;
    if (length < min_length_)
      return dfa_ ? price_of_padding(state, min_length_ - length) : min_length_ - length;
    return dfa_ ? dfa_->fewest_bytes(state, max_length_ - length) : 0;
  }

  // Whether a whole value is valid. This takes the few values of a format that the mask leaves out.
  [[nodiscard]] bool matches(std::string_view utf8) const {
    const std::size_t length = min_length_ == 0 && max_length_ == unbounded ? 0 : count_code_points(utf8);
    if (length >= min_length_ && length <= max_length_ && (!dfa_ || dfa_->matches(utf8))) return true;
    return unmasked_ != nullptr && unmasked_->matches(utf8) && is_unmasked_value_(utf8);
  }

  [[nodiscard]] std::uint64_t hash() const {
    return mix_hash(dfa_ ? dfa_->hash() : 0, std::uint64_t{min_length_} << 32 | max_length_);
  }
  friend bool operator==(const string_language& a, const string_language& b) {
    return a.min_length_ == b.min_length_ && a.max_length_ == b.max_length_ &&
           (a.dfa_ && b.dfa_ ? *a.dfa_ == *b.dfa_ : a.dfa_ == b.dfa_);
  }

 private:
  friend struct language_result;

  // Row r of `padding_` prices the endings from r characters short of the minimum. Each row follows from the
  // one before, so once a row repeats an earlier one plus a constant, all later rows are known.
  bool tabulate_padding() {
    const std::size_t states = dfa_->size();
    for (std::uint32_t state = 0; state != states; ++state) {
      padding_.push_back(dfa_->fewest_bytes(state, max_length_ - min_length_));
    }
    for (std::uint32_t row = 1, earlier = 0; row <= min_length_; ++row) {
      if (row * (states + dfa_->steps().size()) > max_automaton_work) return false;
      padding_.resize(padding_.size() + states, none);
      std::uint32_t* const prices = padding_.data() + row * states;
      const std::uint32_t* const before = prices - states;
      for (const automaton::step& s : dfa_->steps()) {
        if (before[s.to] != none) prices[s.from] = std::min(prices[s.from], before[s.to] + s.bytes);
      }
      last_row_ = row;
      if (repeats(padding_.data() + earlier * states, prices)) {
        period_ = row - earlier;
        break;
      }
      if (std::has_single_bit(row)) earlier = row;
    }
    return true;
  }

  bool repeats(const std::uint32_t* earlier, const std::uint32_t* later) {
    bool first = true;
    for (std::uint32_t state = 0; state != dfa_->size(); ++state) {
      if ((earlier[state] == none) != (later[state] == none)) return false;
      if (later[state] == none) continue;
      if (std::exchange(first, false)) price_of_period_ = later[state] - earlier[state];
      if (later[state] - earlier[state] != price_of_period_) return false;
    }
    return true;
  }

  [[nodiscard]] std::uint32_t price_of_padding(std::uint32_t state, std::uint32_t missing) const {
    const std::uint64_t laps = missing > last_row_ ? (missing - last_row_ - 1) / period_ + 1 : 0;
    const std::uint32_t price =
        padding_[static_cast<std::size_t>(missing - laps * period_) * dfa_->size() + state];
    if (price == none) return none;
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(price + laps * price_of_period_, none - 1));
  }

  automaton_ptr dfa_;
  std::uint32_t min_length_ = 0;
  std::uint32_t max_length_ = unbounded;
  std::vector<std::uint32_t> padding_;
  std::uint32_t last_row_ = 0;
  std::uint32_t period_ = 1;
  std::uint32_t price_of_period_ = 0;
  // The rule without its format, and the test for the format's values that `dfa_` leaves out.
  std::shared_ptr<const string_language> unmasked_;
  bool (*is_unmasked_value_)(std::string_view) = nullptr;
};

// A language, which may be empty, or null and the reason.
struct language_result {
  std::shared_ptr<const string_language> language;
  string_problem problem;
};

inline language_result make_string_language(automaton_ptr dfa, std::uint32_t min_length,
                                            std::uint32_t max_length);
inline language_result make_string_language(const string_rule& rule);

}  // namespace strictly::detail
