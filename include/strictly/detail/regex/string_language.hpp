#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/core/table.hpp>
#include <strictly/detail/core/utf8.hpp>
#include <strictly/detail/regex/automaton.hpp>
#include <strictly/detail/regex/automaton_algebra.hpp>
#include <strictly/detail/regex/counted_repeats.hpp>
#include <strictly/detail/regex/determinise.hpp>
#include <strictly/detail/regex/format.hpp>
#include <strictly/detail/regex/format_automaton.hpp>
#include <strictly/detail/regex/format_verdict.hpp>
#include <strictly/detail/regex/pattern_parser.hpp>
#include <strictly/detail/regex/string_problem.hpp>
#include <strictly/detail/regex/string_rule.hpp>

namespace strictly::detail {

class string_language;

// A language, which may be empty, or null and the reason.
struct language_result {
  std::shared_ptr<const string_language> language;
  string_problem problem;
};

// All that a valid text must meet.
struct string_terms {
  automaton_ptr dfa{};  // null for any text
  length_bounds lengths{0, unbounded};
  format_set formats = 0;
};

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

  // The steps that making it took, as `max_automaton_work` counts them. It holds a few bytes for each.
  [[nodiscard]] std::size_t work() const { return work_; }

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

  // Whether `parse` takes a whole value. That includes the values that the mask leaves out.
  [[nodiscard]] bool matches(std::string_view utf8) const {
    const std::size_t length = min_length_ == 0 && max_length_ == unbounded ? 0 : count_code_points(utf8);
    if (length >= min_length_ && length <= max_length_ && (!dfa_ || dfa_->matches(utf8))) return true;
    return (also_parsed_ && also_parsed_->matches(utf8)) ||
           (judge_terms_ != nullptr && judge_terms_(terms_, utf8) == format_verdict::valid);
  }

  // If so, a value that `matches` does not take may yet be valid.
  [[nodiscard]] bool has_partial_format() const { return (terms_.formats & partial_formats) != 0; }

  // What `matches` checks. With a format, `dfa()` accepts only a part of this.
  [[nodiscard]] string_terms terms() const {
    return terms_.formats != 0 ? terms_ : string_terms{dfa_, {min_length_, max_length_}};
  }

  [[nodiscard]] std::uint64_t hash() const {
    return mix_hash(dfa_ ? dfa_->hash() : 0, std::uint64_t{min_length_} << 32 | max_length_);
  }
  friend bool operator==(const string_language& a, const string_language& b) {
    return a.min_length_ == b.min_length_ && a.max_length_ == b.max_length_ &&
           (a.dfa_ && b.dfa_ ? *a.dfa_ == *b.dfa_ : a.dfa_ == b.dfa_);
  }

 private:
  friend language_result make_string_language(automaton_ptr, std::uint32_t, std::uint32_t);
  friend language_result make_string_language(const string_terms&, std::size_t);
  friend language_result make_string_language(const string_rule&);
  friend language_result language_of_pattern(std::string_view, length_bounds);

  // False past the limits.
  bool set_rule(automaton_ptr dfa, length_bounds lengths) {
    dfa_ = std::move(dfa);
    min_length_ = lengths.min;
    max_length_ = lengths.max;
    if (dfa_ && *dfa_ == *any_text()) dfa_ = nullptr;
    if (!dfa_ || min_length_ > max_length_) return true;
    if (min_length_ <= dfa_->fewest_characters(0)) min_length_ = 0;
    if (max_length_ != unbounded && max_length_ >= dfa_->longest()) max_length_ = unbounded;
    return min_length_ == 0 || tabulate_padding();
  }

  // Row r of `padding_` holds, for each state, the fewest bytes that end a text which is still r characters
  // short of the minimum. Each row follows from the one before, so once a row repeats an earlier one plus a
  // constant, all later rows are known.
  bool tabulate_padding() {
    const std::size_t states = dfa_->size();
    padding_.reserve(states * 3);
    for (std::uint32_t state = 0; state != states; ++state) {
      padding_.push_back(dfa_->fewest_bytes(state, max_length_ - min_length_));
    }
    for (std::uint32_t row = 1, earlier = 0; row <= min_length_; ++row) {
      work_ += states + dfa_->steps().size();
      if (work_ > max_automaton_work) return false;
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
  std::size_t work_ = 0;
  std::uint32_t last_row_ = 0;
  std::uint32_t period_ = 1;
  std::uint32_t price_of_period_ = 0;
  string_terms terms_;
  // Set only with a format, so that a program without one builds no code for formats.
  format_verdict (*judge_terms_)(const string_terms&, std::string_view) = nullptr;
  std::shared_ptr<const string_language> also_parsed_;
};

// `dfa` may be null, for any text.
inline language_result make_string_language(automaton_ptr dfa, std::uint32_t min_length,
                                            std::uint32_t max_length) {
  auto language = std::make_shared<string_language>();
  if (!language->set_rule(std::move(dfa), {min_length, max_length})) return {nullptr, automaton_too_large};
  return {std::move(language), {}};
}

inline language_result language_of_pattern(std::string_view text, length_bounds lengths) {
  if (text.empty()) return make_string_language(nullptr, lengths.min, lengths.max);
  pattern tree = parse_pattern(text);
  if (tree.problem) return {nullptr, tree.problem};
  lengths.narrow(lift_counts(tree));
  auto [dfa, problem, work] = determinise(tree);
  if (problem) return {nullptr, problem};
  auto language = std::make_shared<string_language>();
  language->work_ = work;
  if (!language->set_rule(std::move(dfa), lengths)) return {nullptr, automaton_too_large};
  return {std::move(language), {}};
}

inline format_verdict judge_terms(const string_terms& terms, std::string_view text) {
  const std::size_t length = count_code_points(text);
  if (length < terms.lengths.min || length > terms.lengths.max || (terms.dfa && !terms.dfa->matches(text)))
    return format_verdict::invalid;
  format_verdict verdict = format_verdict::valid;
  for (format_set left = terms.formats; left != 0; left &= left - 1)
    verdict = std::min(verdict, judge_format(static_cast<std::uint32_t>(std::countr_zero(left)), text));
  return verdict;
}

// The mask writes a format's rare values only where no other is valid. `work` has been spent on the terms.
inline language_result make_string_language(const string_terms& terms, std::size_t work = 0) {
  auto language = std::make_shared<string_language>();
  for (const format_values values : {format_values::masked, format_values::with_rare}) {
    std::optional<automaton_ptr> dfa = with_formats(terms.dfa, terms.formats, values);
    *language = {};
    if (dfa && *dfa && terms.dfa && terms.formats != 0) work += (*dfa)->draft().next.size();
    language->work_ = work;
    if (!dfa || !language->set_rule(std::move(*dfa), terms.lengths)) return {nullptr, automaton_too_large};
    if (terms.formats == 0) return {std::move(language), {}};
    if (language->empty()) continue;
    if (values == format_values::with_rare && (terms.formats & partial_formats) != 0)
      return {nullptr, beyond_partial_format};
    break;
  }
  language->terms_ = terms;
  language->judge_terms_ = &judge_terms;
  return {std::move(language), {}};
}

inline language_result language_of_keywords(const string_rule& rule) {
  if (const string_problem problem = problem_of_format(rule.format)) return {nullptr, problem};
  language_result rest = language_of_pattern(rule.pattern, {rule.min_length, rule.max_length});
  if (rest.problem || rule.format.empty()) return rest;
  string_terms terms = rest.language->terms();
  terms.formats = format_set{1} << format_index(rule.format);
  terms.lengths.narrow(lengths_of_format(rule.format));
  return make_string_language(terms, rest.language->work());
}

inline language_result make_string_language(const string_rule& rule) {
  if (rule.language != nullptr) return {std::make_shared<const string_language>(*rule.language), {}};
  language_result made = language_of_keywords(rule);
  if (made.problem || rule.also_parsed.empty()) return made;
  auto wider = std::make_shared<string_language>(*made.language);
  wider->also_parsed_ = language_of_pattern(rule.also_parsed, {rule.min_length, rule.max_length}).language;
  return {std::move(wider), {}};
}

}  // namespace strictly::detail
