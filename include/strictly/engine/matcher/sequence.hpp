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
#include <strictly/engine/json_grammar/make_grammar_data.hpp>
#include <strictly/engine/matcher/decode_error.hpp>
#include <strictly/engine/matcher/repeat_walker.hpp>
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

// How much a sequence held at some moment. Positions from before then stay valid when it goes back there.
struct sequence_mark {
  std::uint32_t items = 0;
  std::uint32_t saved_histories = 0;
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
    const auto ordered = [&](const grammar& rules) {
      return options.keys == key_order::any ? &in_any_order(data_of(rules)) : &data_of(rules);
    };
    rules_ = {ordered(grammar_),
              options.calls ? ordered(options.calls->grammar) : nullptr,
              layout_.get(),
              {options.whitespace, static_cast<std::uint16_t>(options.max_whitespace),
               static_cast<std::uint16_t>(options.max_depth), options.allow_nul,
               tokens().options.strips_leading_space,
               options.allow_refusal.value_or(false) && !data_of(grammar_).is_bare}};
    minds_repeats_ = rules_.answer->minds_repeats || (rules_.call != nullptr && rules_.call->minds_repeats);
    if (!options.wind_down || max_tokens_ == 0) return;
    max_tokens_ = std::min<std::size_t>(max_tokens_, endless);  // or an endless text would seem to fit
    answer_prices_ = prices_of(*rules_.answer, rules_.style, own_stops_, source());
    if (options.calls) call_prices_ = prices_of(*rules_.call, rules_.style, own_stops_, source());
    rules_.answer_prices = answer_prices_.get();
    rules_.call_prices = call_prices_.get();
    // A schema with many optional members could otherwise reserve the whole budget.
    rules_.most_reserved = max_tokens_ / 2;
  }

  [[nodiscard]] const grammar& get_grammar() const { return grammar_; }
  [[nodiscard]] const vocabulary& get_vocabulary() const { return vocabulary_; }
  [[nodiscard]] const vocabulary_data& tokens() const { return data_of(vocabulary_); }
  [[nodiscard]] const turn_layout* layout() const { return layout_.get(); }
  [[nodiscard]] std::size_t max_tokens() const { return max_tokens_; }
  [[nodiscard]] bool winds_down() const { return rules_.answer_prices != nullptr; }
  [[nodiscard]] item_arena& arena() { return arena_; }
  [[nodiscard]] turn_recognizer turn() { return {rules_, arena_}; }

  [[nodiscard]] sequence_mark mark() const {
    return {arena_.size(), static_cast<std::uint32_t>(histories_.size())};
  }
  void go_back(sequence_mark earlier) {
    arena_.truncate(earlier.items);
    if (earlier.saved_histories == histories_.size()) return;
    history_.go_back(histories_[earlier.saved_histories]);
    histories_.resize(earlier.saved_histories);
  }

  [[nodiscard]] std::span<const token_id> stops() const {
    return own_stops_.empty() ? tokens().options.stops : own_stops_;
  }

  [[nodiscard]] bool is_over(const progress& now) const {
    return now.has_stopped || (max_tokens_ != 0 && now.tokens >= max_tokens_);
  }

  // Starts the count of steps for a mask, or for a part of that much.
  void restart_meter(std::uint64_t parts = 1) {
    arena_.meter.restart(decode_limits::steps * (1 + (tokens().size - 1) / 262'144) / parts);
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
    const turn_position start = now.at;
    restart_meter(3);
    const cost left = winds_down() ? max_tokens_ - now.tokens : mask_recipe::no_budget;
    if (const auto refusal = advance(now.at, static_cast<std::uint32_t>(token), left, text)) return refusal;
    if (minds_repeats_) {
      now.at.json.token_doubt = doubt::never;
      now.at.json.may_repeat = history_.may_repeat();
    }
    now.at.json.extended_level = 0;
    if (start.part == turn_part::reasoning && now.at.part == turn_part::reasoning &&
        ++now.reasoning_tokens == layout_->reasoning_tokens) {
      close_reasoning(now.at);
    }
    // With no stop token to wait for, the text ends with its value.
    now.has_stopped =
        ends.empty() && now.at.part == turn_part::answer && now.at.json.phase == json_phase::done;
    return std::nullopt;
  }

  // The tokens other than stops that may follow `now`, which is not over.
  mask_recipe& recipe(const progress& now) {
    // The stop takes the last token.
    const cost budget = winds_down() ? max_tokens_ - now.tokens - 1 : mask_recipe::no_budget;
    if (budget == 0 && !now.at.is_in_json()) {
      forget_recipe();
      recipe_.clear(0);
      if (now.at.part == turn_part::prose) recipe_.on_text() = {harm::shortened};
    } else if (!has_recipe_ || !(now.at == recipe_position_) || !recipe_.is_same_under(budget)) {
      forget_recipe();
      if (memo_->is_full()) memo_ = tokens().memos.current();
      walk(recipe_, now.at, budget);
      recipe_position_ = now.at;
      has_recipe_ = true;
    }
    // The same position can come with another history.
    if (minds_repeats_ && std::exchange(sifted_after_, now.tokens) != now.tokens) {
      recipe_.set_budget(budget);
      remove_repeats(recipe_, now.at);
    }
    return recipe_;
  }

  // What `recipe` last returned.
  [[nodiscard]] mask_recipe& last_recipe() { return recipe_; }

  // Whether a token from `start` to `end` lies within one free string, or outside any value.
  [[nodiscard]] bool stays_in_text(const turn_position& start, const turn_position& end) {
    if (!start.is_in_json() || start.part != end.part) return !start.is_in_json() && !end.is_in_json();
    return turn().way_in(start.part, start).is_in_first_scalar(end.json) &&
           turn().json(end.part).is_free_text(arena_[end.json.items.first], end.json);
  }

  // What the budget does to a model with these logits: nothing, if it may write the token that it prefers.
  STRICTLY_COLD budget_effect effect_on(const progress& now, std::span<const float> logits) {
    const budget_effect on_text = recipe(now).on_text();
    const budget_effect on_value = recipe_.on_value();
    const sequence_mark start = mark();
    const token_id preferred = preferred_token(now.at, logits);
    budget_effect effect;
    if (progress trial = now; preferred >= 0 && take(trial, preferred) == decode_errc::over_budget) {
      const std::uint32_t level = trial.at.is_in_json() ? trial.at.json.extended_level : 0;
      if (level != 0 && turn().way_in(trial.at.part, now.at).room_after_growth(level)) {
        effect = {harm::shortened, harmed_part::container, level};
      } else {
        effect = stays_in_text(now.at, trial.at) ? on_text : on_value;
      }
      if (effect.degree != harm::none) effect.degree = std::max(effect.degree, harm::shortened);
      // The model wanted a call, and has made none.
      if (effect.degree != harm::none && !now.at.is_in_json() && trial.at.part != turn_part::prose &&
          now.at.calls == 0)
        effect.degree = harm::altered;
    }
    go_back(start);
    return effect;
  }

  // Needed once items are dropped, since a later position may then look like an earlier one.
  void forget_recipe() {
    has_recipe_ = false;
    sifted_after_ = none;
  }

  void write_mask(const progress& now, mask_word* mask) {
    recipe(now);
    recipe_.write({mask, tokens().words()}, *memo_);
    add_stops(now.at, mask);
  }

 private:
  [[nodiscard]] shortcut_source source() { return {tokens(), *memo_, arena_.meter}; }

  void walk(mask_recipe& into, const turn_position& at, cost budget) {
    into.clear(budget);
    restart_meter();
    const turn_recognizer rules = turn();
    const shortcut_source shortcuts = source();
    turn_walker{rules, shortcuts, into, at}.walk_vocabulary();
    arena_.meter.spend(into.weight() / 4);
    restart_meter();
  }

  // Reads a token that is no stop. `left` tokens may follow it, with the stop.
  STRICTLY_INLINE std::optional<decode_errc> advance(turn_position& at, std::uint32_t token, cost left,
                                                     transcript* text) {
    const turn_position start = at;
    if (minds_repeats_) histories_.push_back(history_.now());
    if (!read(at, token, text)) return decode_errc::illegal_token;
    return left == mask_recipe::no_budget && !history_.may_repeat() ? std::nullopt
                                                                    : objection_to(start, at, left);
  }

  // To a token that has been read, and leads from `start` to `at`.
  std::optional<decode_errc> objection_to(const turn_position& start, const turn_position& at, cost left) {
    if (left != mask_recipe::no_budget) {
      const cost needed = room_needed(start, at);
      if (needed < left && has_new_ending(at, left - 1 - needed)) return std::nullopt;
    }
    if (!has_new_ending(at, std::nullopt)) return decode_errc::illegal_token;
    return left == mask_recipe::no_budget ? std::nullopt : std::optional{decode_errc::over_budget};
  }

  // Whether the text can end without a repeat, in at most `spare` tokens more than it needs with one.
  bool has_new_ending(const turn_position& at, std::optional<cost> spare) {
    if (!history_.may_repeat()) return true;
    distinct_reader reader{turn().json(at.part), history_};
    if (!spare) return new_value_search{reader, nullptr, 0}.can_finish(at.json);
    const ending_costs costs{reader.json(), turn().prices(at.part).shortest};
    return new_value_search{reader, &costs, *spare}.can_finish(at.json);
  }

  // Tries the tokens in doubt as `take` would, so the two always agree.
  STRICTLY_NOINLINE void remove_repeats(mask_recipe& recipe, const turn_position& at) {
    const doubt least = recipe.least_checked();
    recipe.removed().clear();
    repeats_.doubted.clear();
    for (const doubted_part& part : recipe.doubted()) {
      if (part.degree >= least)
        part.tokens.for_each([&](std::uint32_t token) { repeats_.doubted.push_back(token); });
    }
    if (repeats_.doubted.empty() && !history_.may_repeat()) return;
    restart_meter();
    if (history_.may_repeat()) {
      distinct_reader reader{turn().json(at.part), history_};
      const auto is_allowed = [&, end = at](const position& reached) mutable {
        end.json = reached;
        return !objection_to(at, end, recipe.budget());
      };
      repeats_.refused.clear();
      repeat_walker{reader, source(), least, is_allowed, repeats_}.walk_vocabulary(at.json);
      recipe.removed() = repeats_.refused;
    }
    const sequence_mark start = mark();
    for (const std::uint32_t token : repeats_.doubted) {
      turn_position end = at;
      const std::optional<decode_errc> objection = advance(end, token, recipe.budget(), nullptr);
      if (objection) recipe.removed().push_back(token);
      if (objection == decode_errc::over_budget) note_dear_repeat(recipe, at, end);
      go_back(start);
    }
    restart_meter();
  }

  // The budget withholds a token from `start` to `end`, perhaps only because a repeat must be avoided.
  STRICTLY_COLD void note_dear_repeat(mask_recipe& recipe, const turn_position& start,
                                      const turn_position& end) {
    if (!history_.may_repeat() || room_needed(start, end) >= recipe.budget())
      return;  // the walk has noted it
    const giving_way way = turn().way_in(end.part, start);
    recipe.note_narrowed();
    if (way.is_in_first_gap(end.json)) return;
    note_withheld(recipe, turn().json(end.part), way, end.json,
                  stays_in_text(start, end) ? harm::narrowed : harm::altered);
  }

  // How many tokens must be left, beside the stop, after one that leads from `start` to `end`.
  [[nodiscard]] cost room_needed(const turn_position& start, const turn_position& end) {
    const turn_recognizer rules = turn();
    const cost ending = rules.cost_of(end);
    cost room = 0;
    if (end.is_in_json()) {
      const giving_way way = rules.way_in(end.part, start);
      if (end.json.extended_level != 0)
        return ending + way.room_after_growth(end.json.extended_level).value_or(0);
      if (way.is_in_first_scalar(end.json)) room = way.room_after_text();
      if (way.is_in_first_gap(end.json)) room = way.room_after_space();
    } else if (start.part == turn_part::reasoning && end.part == turn_part::reasoning) {
      room = rules.room_after_reasoning();
    }
    return room != 0 && ending >= rules.cost_of(start) ? ending + room : ending;
  }

  // The legal token with the highest logit if there were no budget, or -1. Whitespace between JSON's lexemes
  // says nothing of the value, so it is passed over.
  token_id preferred_token(const turn_position& at, std::span<const float> logits) {
    mask_recipe plain;
    walk(plain, at, mask_recipe::no_budget);
    if (minds_repeats_) remove_repeats(plain, at);
    token_bits legal(tokens().words());
    plain.write(legal, *memo_);
    add_stops(at, legal.data());
    const bool skips_blanks =
        at.part == turn_part::gap ||
        (at.is_in_json() && at.json.phase != json_phase::in_text && at.json.phase != json_phase::in_number);
    token_id best = -1;
    for (std::uint32_t token = 0; token != tokens().size; ++token) {
      if (!has_bit(legal.data(), token) ||
          (best >= 0 && logits[token] <= logits[static_cast<std::size_t>(best)]))
        continue;
      const std::string_view bytes = tokens().bytes(token);
      if (!skips_blanks || bytes.empty() || bytes.find_first_not_of(" \t\r\n") != std::string_view::npos)
        best = static_cast<token_id>(token);
    }
    return best;
  }

  void add_stops(const turn_position& at, mask_word* mask) {
    const bool can_stop = turn().can_stop(at);
    for (const token_id stop : stops())
      (can_stop ? set_bit : clear_bit)(mask, static_cast<std::uint32_t>(stop));
  }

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
    const turn_recognizer rules{rules_, arena_, minds_repeats_ ? &history_ : nullptr};
    std::string_view bytes = tokens().bytes(token);
    if (bytes.empty()) {
      if (layout_ == nullptr) return false;
      for (const marker_token& special : layout_->marker_tokens) {
        turn_position trial = at;
        if (special.id == token && turn().read_special(trial, special.spelling)) bytes = special.spelling;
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
  std::shared_ptr<const budget_prices> answer_prices_;
  std::shared_ptr<const budget_prices> call_prices_;
  std::vector<token_id> own_stops_;
  std::size_t max_tokens_;
  turn_rules rules_;
  item_arena arena_;
  value_history history_;
  std::vector<value_history::state> histories_;  // before each token, if `minds_repeats_`
  repeat_findings repeats_;
  mask_recipe recipe_;
  turn_position recipe_position_;
  std::uint32_t sifted_after_ = none;  // the number of tokens for which the recipe is rid of repeats
  bool has_recipe_ = false;
  bool minds_repeats_ = false;
};

}  // namespace strictly::detail
