#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/decode_options.hpp>
#include <strictly/engine/matcher/decode_error.hpp>
#include <strictly/engine/matcher/token_prices.hpp>
#include <strictly/engine/matcher/transcript.hpp>
#include <strictly/engine/matcher/turn_layout.hpp>
#include <strictly/engine/matcher/turn_recognizer.hpp>
#include <strictly/engine/matcher/turn_walker.hpp>

namespace strictly::detail {

// Where a sequence stands after some tokens.
struct progress {
  turn_position at{};
  std::uint32_t tokens = 0;
  std::uint32_t reasoning_tokens = 0;
  bool has_stopped = false;
};

// The rules of one sequence in terms of tokens: which may come next, and where each leads. It holds the
// items of its positions, but no position of its own.
class sequence {
 public:
  sequence(const grammar& answer, const vocabulary& model_tokens, const decode_options& options)
      : grammar_(answer),
        vocabulary_(model_tokens),
        memo_(tokens().memos.current()),
        own_stops_(options.stops),
        max_tokens_(options.max_tokens) {
    check(options);
    if (options.reasoning.start != reasoning_start::off || options.calls) {
      layout_ = std::make_shared<const turn_layout>(options, tokens(), stops());
    }
    rules_ = {&data_of(grammar_),
              layout_.get(),
              {options.whitespace, static_cast<std::uint16_t>(options.max_whitespace),
               static_cast<std::uint16_t>(options.max_depth), options.allow_nul,
               tokens().options.strips_leading_space,
               options.allow_refusal.value_or(false) && !data_of(grammar_).is_bare}};
    if (!options.wind_down || max_tokens_ == 0) return;
    max_tokens_ = std::min<std::size_t>(max_tokens_, endless);  // or an endless text would seem to fit
    answer_prices_ = prices_of(data_of(grammar_), rules_.style, own_stops_, source());
    if (options.calls)
      call_prices_ = prices_of(data_of(options.calls->grammar), rules_.style, own_stops_, source());
    rules_.answer_prices = answer_prices_.get();
    rules_.call_prices = call_prices_.get();
  }

  [[nodiscard]] const grammar& get_grammar() const { return grammar_; }
  [[nodiscard]] const vocabulary& get_vocabulary() const { return vocabulary_; }
  [[nodiscard]] const vocabulary_data& tokens() const { return data_of(vocabulary_); }
  [[nodiscard]] const turn_layout* layout() const { return layout_.get(); }
  [[nodiscard]] std::size_t max_tokens() const { return max_tokens_; }
  [[nodiscard]] bool winds_down() const { return rules_.answer_prices != nullptr; }
  [[nodiscard]] item_arena& arena() { return arena_; }
  [[nodiscard]] turn_recognizer turn() { return {rules_, arena_}; }

  [[nodiscard]] std::span<const token_id> stops() const {
    return own_stops_.empty() ? tokens().options.stops : own_stops_;
  }

  [[nodiscard]] bool is_over(const progress& now) const {
    return now.has_stopped || (max_tokens_ != 0 && now.tokens >= max_tokens_);
  }

  // Whether a mask can be empty although the text can be finished.
  [[nodiscard]] bool may_lack_tokens() const {
    return !tokens().spells_any_text || stops().empty() ||
           std::any_of(own_stops_.begin(), own_stops_.end(),
                       [&](token_id id) { return !vocabulary_.bytes(id).empty(); });
  }

  // Moves `now` past `token`, or says why not and leaves it unusable. `text`, if given, hears of it.
  std::optional<decode_errc> take(progress& now, token_id token, transcript* text = nullptr) {
    if (static_cast<std::uint32_t>(token) >= tokens().size) return decode_errc::unknown_token;
    const std::span<const token_id> ends = stops();
    ++now.tokens;
    if (std::find(ends.begin(), ends.end(), token) != ends.end()) {
      now.has_stopped = true;
      return turn().can_stop(now.at) ? std::nullopt : std::optional{decode_errc::early_stop};
    }
    const bool was_reasoning = now.at.part == turn_part::reasoning;
    if (!read(now.at, static_cast<std::uint32_t>(token), text)) return decode_errc::illegal_token;
    if (winds_down() && now.tokens + turn().cost_of(now.at) >= max_tokens_) return decode_errc::over_budget;
    if (was_reasoning && now.at.part == turn_part::reasoning &&
        ++now.reasoning_tokens == layout_->reasoning_tokens) {
      close_reasoning(now.at);
    }
    return std::nullopt;
  }

  // The tokens other than stops that may follow `now`, which is not over.
  const mask_recipe& recipe(const progress& now) {
    // One token is about to be spent, and the stop takes another.
    const std::size_t left = max_tokens_ - now.tokens;
    const cost budget = winds_down() ? left - 2 : mask_recipe::no_budget;
    if (winds_down() && left == 1) {
      forget_recipe();
      recipe_.clear(0);
    } else if (!has_recipe_ || !(now.at == recipe_position_) || !recipe_.is_same_under(budget)) {
      forget_recipe();
      if (memo_->is_full()) memo_ = tokens().memos.current();
      recipe_.clear(budget);
      const turn_recognizer rules = turn();
      const shortcut_source shortcuts = source();
      turn_walker{rules, shortcuts, recipe_}.walk_vocabulary(now.at);
      recipe_position_ = now.at;
      has_recipe_ = true;
    }
    return recipe_;
  }

  // Needed once items are dropped, since a later position may then look like an earlier one.
  void forget_recipe() { has_recipe_ = false; }

  void write_mask(const progress& now, mask_word* mask) {
    recipe(now);
    recipe_.write({mask, tokens().words()}, *memo_);
    if (turn().can_stop(now.at)) {
      for (const token_id stop : stops()) set_bit(mask, static_cast<std::uint32_t>(stop));
    } else {
      for (const token_id stop : stops()) clear_bit(mask, static_cast<std::uint32_t>(stop));
    }
  }

 private:
  [[nodiscard]] shortcut_source source() const { return {tokens(), *memo_}; }

  void check(const decode_options& options) const {
    const auto require = [](bool holds, const char* otherwise) {
      if (!holds) throw_bad_options(otherwise);
    };
    const auto fits = [&](const grammar& value) {
      const grammar_tables& tables = data_of(value).tables;
      return tables.slots[tables.root].min_depth <= options.max_depth;
    };
    require(options.max_depth <= deepest_nesting, "max_depth is above 1024");
    require(options.max_whitespace <= 0xFFFF, "max_whitespace is above 65535");
    require(fits(grammar_) && (!options.calls || fits(options.calls->grammar)),
            "no value is as flat as max_depth");
    for (const token_id stop : own_stops_)
      require(vocabulary_.contains(stop), "a stop is not in the vocabulary");
  }

  // A marker that is begun in plain tokens is dropped if starting over is shorter, as the budget assumed.
  void close_reasoning(turn_position& at) const {
    const turn_marker& close = layout_->marker(turn_next::think_close);
    if (close.costs[0] < close.costs[at.matched]) at.matched = 0;
    at.must_close = true;
  }

  bool read(turn_position& at, std::uint32_t token, transcript* text) {
    const turn_recognizer rules = turn();
    std::string_view bytes = tokens().bytes(token);
    if (bytes.empty()) {
      if (layout_ == nullptr) return false;
      for (const marker_token& special : layout_->marker_tokens) {
        turn_position trial = at;
        if (special.id == token && rules.read_special(trial, special.spelling)) bytes = special.spelling;
      }
    }
    for (std::size_t done = 0; done != bytes.size();) {
      const turn_part part = at.part;
      const std::size_t matched = at.matched;
      const std::size_t taken = rules.read(at, {bytes.data() + done, bytes.size() - done});
      if (taken == 0) return false;
      done += taken;
      if (at.part != part && text != nullptr) text->note_change(part, at.part, text->size() + done, matched);
    }
    if (text != nullptr) text->append(bytes);
    return !bytes.empty();
  }

  grammar grammar_;
  vocabulary vocabulary_;
  std::shared_ptr<memo> memo_;
  std::shared_ptr<const turn_layout> layout_;
  std::shared_ptr<const ending_prices> answer_prices_;
  std::shared_ptr<const ending_prices> call_prices_;
  std::vector<token_id> own_stops_;
  std::size_t max_tokens_;
  turn_rules rules_;
  item_arena arena_;
  mask_recipe recipe_;
  turn_position recipe_position_;
  bool has_recipe_ = false;
};

}  // namespace strictly::detail
