#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/decode_options.hpp>
#include <strictly/detail/core/inlining.hpp>
#include <strictly/engine/matcher/apply_mask.hpp>
#include <strictly/engine/matcher/decode_error.hpp>
#include <strictly/engine/matcher/forced.hpp>
#include <strictly/engine/matcher/sequence.hpp>
#include <strictly/engine/matcher/transcript.hpp>
#include <strictly/error.hpp>
#include <strictly/grammar.hpp>
#include <strictly/vocabulary.hpp>

namespace strictly {

// Holds one sequence of tokens to a grammar. A copy is an independent fork. One thread uses a matcher at a
// time, even through const members; any number of matchers share a grammar and a vocabulary.
class matcher {
 public:
  // Throws `std::invalid_argument` for options that cannot be met.
  matcher(grammar answer, vocabulary tokens, const decode_options& options = {})
      : rules_(std::move(answer), std::move(tokens), options), may_lack_tokens_(rules_.may_lack_tokens()) {
    now_.at = rules_.turn().start();
    if (rules_.around() != nullptr) text_.begin_with(now_.at.part);
    history_.reserve(256);
    text_.reserve(1000);
    settle_status();
  }

  // Masks. Bit `t % 32` of word `t / 32` is set where token `t` may come next. A finished matcher allows
  // nothing, and these then return false. A buffer that is too short throws `std::length_error`.

  bool fill_mask(std::span<std::uint32_t> mask) const {
    const std::size_t words = get_vocabulary().mask_words();
    if (mask.size() < words) throw_too_short("mask", mask.size(), words);
    if (!is_finished()) rules_.write_mask(now_, mask.data());
    std::fill(mask.data() + (is_finished() ? 0 : words), mask.data() + mask.size(), 0U);
    return !is_finished();
  }

  bool fill_mask(std::span<std::int32_t> mask) const {
    return fill_mask({reinterpret_cast<std::uint32_t*>(mask.data()), mask.size()});
  }

  // Valid until the matcher next changes.
  [[nodiscard]] std::span<const std::uint32_t> mask() const {
    own_mask_.words.resize(get_vocabulary().mask_words());
    if (!std::exchange(own_mask_.is_current, true)) fill_mask(own_mask_.words);
    return own_mask_.words;
  }

  // Sets each illegal token's logit to minus infinity. A finished matcher leaves the logits as they are.
  bool apply(std::span<float> logits) const {
    if (logits.size() < get_vocabulary().size())
      throw_too_short("logits", logits.size(), get_vocabulary().size());
    if (!is_finished()) detail::apply_mask(mask(), logits);
    return !is_finished();
  }

  // Whether `accept` would take the token. For one token this is quicker than a mask.
  [[nodiscard]] bool allows(token_id token) const { return check_draft({&token, 1}) == 1; }

  // A refused token changes nothing, and `last_error` says why.
  [[nodiscard]] bool accept(token_id token) {
    const checkpoint before{now_, rules_.arena().size(), text_.size()};
    const bool is_shaped = !is_finished() && rules_.winds_down() && !shaped_at_ && is_narrowed();
    refusal_ = is_finished() ? decode_errc::finished : rules_.take(now_, token, &text_);
    if (refusal_) {
      refused_token_ = token;
      restore(before);
      return false;
    }
    if (is_shaped) shaped_at_ = history_.size();
    history_.push_back(before);
    settle_status();
    return true;
  }

  // Undoes the last `count` accepted tokens. More than there are throws `std::out_of_range`.
  void rollback(std::size_t count) {
    if (count > history_.size()) {
      throw std::out_of_range{"strictly: cannot roll back " + std::to_string(count) + " of " +
                              std::to_string(history_.size()) + " tokens"};
    }
    refusal_.reset();
    if (count == 0) return;
    restore(history_[history_.size() - count]);
    history_.resize(history_.size() - count);
    if (shaped_at_ >= history_.size()) shaped_at_.reset();
    ++rollbacks_;
    rules_.forget_recipe();
    settle_status();
  }

  void reset() { rollback(history_.size()); }

  // How many of the tokens, from the first, would be accepted.
  [[nodiscard]] std::size_t check_draft(std::span<const token_id> draft) const {
    if (is_finished()) return 0;
    const std::uint32_t items = rules_.arena().size();
    detail::progress trial = now_;
    std::size_t count = 0;
    while (count != draft.size() && !rules_.is_over(trial) && !rules_.take(trial, draft[count])) ++count;
    rules_.arena().truncate(items);
    return count;
  }

  // Fills `draft.size() + 1` rows of equal width: row i is the mask after i tokens of the draft. Returns how
  // many would be accepted; the rows past the next one allow nothing.
  std::size_t fill_draft_masks(std::span<const token_id> draft, std::span<std::uint32_t> rows) {
    const std::size_t width = rows.size() / (draft.size() + 1);
    const std::size_t rollbacks = rollbacks_;
    std::size_t count = 0;
    fill_mask(rows.first(width));
    while (count != draft.size() && accept(draft[count])) fill_mask(rows.subspan(++count * width, width));
    std::fill(rows.data() + (count + 1) * width, rows.data() + rows.size(), 0U);
    rollback(count);
    rollbacks_ = rollbacks;
    return count;
  }

  std::size_t fill_draft_masks(std::span<const token_id> draft, std::span<std::int32_t> rows) {
    return fill_draft_masks(draft, {reinterpret_cast<std::uint32_t*>(rows.data()), rows.size()});
  }

  // The bytes that every valid text has next.
  [[nodiscard]] std::string forced_text() const {
    if (is_finished()) return {};
    const std::uint32_t items = rules_.arena().size();
    detail::turn_position at = now_.at;
    std::string text = detail::read_forced_text(rules_.turn(), at);
    rules_.arena().truncate(items);
    return text;
  }

  // That text as the model would split it, without a tail that a longer legal token could absorb. `accept`
  // takes each of these, and the model need not be asked for them.
  [[nodiscard]] std::vector<token_id> forced_tokens() const {
    if (is_finished()) return {};
    const std::uint32_t items = rules_.arena().size();
    std::vector<token_id> tokens = detail::forced_tokens(rules_, now_.at);
    rules_.arena().truncate(items);
    tokens.resize(check_draft(tokens));
    return tokens;
  }

  [[nodiscard]] match_status status() const { return status_; }
  [[nodiscard]] bool is_finished() const { return status_ != match_status::running; }
  // Whether the text is whole as it stands.
  [[nodiscard]] bool can_stop() const { return rules_.turn().can_stop(now_.at); }
  [[nodiscard]] std::size_t token_count() const { return history_.size(); }

  // Why the last token was refused, or why there is no way on.
  [[nodiscard]] std::optional<error> last_error() const {
    if (status_ == match_status::dead_end) return describe(decode_errc::dead_end);
    if (status_ == match_status::out_of_tokens && history_.empty())
      return describe(decode_errc::budget_too_small);
    return refusal_ ? std::optional{describe(*refusal_)} : std::nullopt;
  }

  // The answer so far, or the prose of a turn that may call tools.
  [[nodiscard]] std::string_view text() const {
    if (rules_.around() == nullptr) return text_.whole();
    const bool is_prose = now_.at.part == detail::turn_part::gap && now_.at.expects(detail::turn_next::prose);
    if (is_prose || now_.at.part == detail::turn_part::answer) return text_.last_part();
    // A whole answer may still look like the start of a marker.
    if (now_.at.expects(detail::turn_next::answer) && can_stop())
      return text_.whole().substr(text_.size() - now_.at.matched);
    return first_part(detail::turn_part::prose);
  }

  // The reasoning, without its markers.
  [[nodiscard]] std::string_view reasoning() const {
    return rules_.around() == nullptr ? std::string_view{} : first_part(detail::turn_part::reasoning);
  }

  // The JSON of each finished tool call.
  [[nodiscard]] std::vector<std::string_view> calls() const {
    std::vector<std::string_view> found;
    text_.for_each(detail::turn_part::call, {}, [&](std::string_view call, bool has_ended) {
      if (has_ended) found.push_back(call);
    });
    return found;
  }

  // Everything accepted, with reasoning and markers.
  [[nodiscard]] std::string_view raw_text() const { return text_.whole(); }

  // Whether the text is a whole refusal.
  [[nodiscard]] bool refused() const { return now_.at.json.is_refusal; }

  // Where in `raw_text()` the budget first withheld a token, if it did.
  [[nodiscard]] std::optional<std::size_t> raw_wound_down() const {
    return shaped_at_ ? std::optional{history_[*shaped_at_].text_size} : std::nullopt;
  }

  // The same place in `text()`; 0 if it lies before that.
  [[nodiscard]] std::optional<std::size_t> wound_down() const {
    if (!shaped_at_) return std::nullopt;
    const std::string_view value = text();
    const auto begin =
        value.empty() ? text_.size() : static_cast<std::size_t>(value.data() - text_.whole().data());
    return std::min(std::max(*raw_wound_down(), begin) - begin, value.size());
  }

  [[nodiscard]] const grammar& get_grammar() const { return rules_.get_grammar(); }
  [[nodiscard]] const vocabulary& get_vocabulary() const { return rules_.get_vocabulary(); }

 protected:
  // Changes whenever accepted text is taken back.
  [[nodiscard]] std::size_t rollbacks() const { return rollbacks_; }

 private:
  struct checkpoint {
    detail::progress now;
    std::uint32_t items = 0;
    std::size_t text_size = 0;
  };

  // A fork does not copy it.
  struct mask_buffer {
    mask_buffer() = default;
    mask_buffer(const mask_buffer& /*other*/) {}
    mask_buffer(mask_buffer&&) noexcept = default;
    mask_buffer& operator=(const mask_buffer& other) {
      is_current = is_current && this == &other;
      return *this;
    }
    mask_buffer& operator=(mask_buffer&&) noexcept = default;
    ~mask_buffer() = default;

    detail::token_bits words;
    bool is_current = false;
  };

  [[noreturn]] STRICTLY_COLD static void throw_too_short(const char* what, std::size_t size,
                                                         std::size_t needed) {
    throw std::length_error{std::string{"strictly: the "} + what + " buffer has " + std::to_string(size) +
                            " elements, and the vocabulary needs " + std::to_string(needed)};
  }

  void restore(const checkpoint& earlier) {
    now_ = earlier.now;
    rules_.arena().truncate(earlier.items);
    text_.truncate(earlier.text_size);
  }

  // Whitespace after a whole value is no part of it, so withholding that shapes nothing.
  [[nodiscard]] bool is_narrowed() const {
    if (now_.at.part == detail::turn_part::answer && now_.at.json.phase == detail::json_phase::done)
      return false;
    const bool only_stop_fits = history_.size() + 1 == rules_.max_tokens();
    return only_stop_fits ? now_.at.part != detail::turn_part::gap : rules_.recipe(now_).is_narrowed();
  }

  void settle_status() {
    own_mask_.is_current = false;
    status_ = match_status::running;
    if (rules_.is_over(now_)) {
      status_ = now_.has_stopped ? match_status::stopped : match_status::out_of_tokens;
    } else if (history_.empty() && rules_.winds_down() &&
               rules_.turn().cost_of(now_.at) >= rules_.max_tokens()) {
      status_ = match_status::out_of_tokens;
    } else if (may_lack_tokens_) {
      const std::span<const std::uint32_t> words = mask();
      if (std::all_of(words.begin(), words.end(), [](std::uint32_t word) { return word == 0; })) {
        status_ = match_status::dead_end;
      }
    }
  }

  [[nodiscard]] std::string_view first_part(detail::turn_part kind) const {
    std::string_view found;
    text_.for_each(kind, rules_.turn().end_of(kind).text,
                   [&](std::string_view part, bool /*has_ended*/) { found = part; });
    return found;
  }

  [[nodiscard]] STRICTLY_COLD error describe(decode_errc code) const {
    const bool prices = code == decode_errc::budget_too_small;
    return detail::describe(code, {refused_token_, get_vocabulary().bytes(refused_token_), text_.whole(),
                                   rules_.max_tokens(), prices ? rules_.turn().cost_of(now_.at) + 1 : 0});
  }

  mutable detail::sequence rules_;  // const members try tokens in it, and take them back
  detail::progress now_;
  match_status status_ = match_status::running;
  bool may_lack_tokens_;
  std::optional<decode_errc> refusal_;
  token_id refused_token_ = 0;
  std::vector<checkpoint> history_;  // the state before each accepted token
  detail::transcript text_;
  std::optional<std::size_t> shaped_at_;  // the first token chosen under a narrowed mask
  std::size_t rollbacks_ = 0;
  mutable mask_buffer own_mask_;
};

}  // namespace strictly
