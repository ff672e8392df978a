#pragma once

// Reads as the recogniser does, and also refuses an element or a key where it ends as a repeat.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <strictly/engine/json_grammar/recognizer.hpp>
#include <strictly/engine/repeats/value_history.hpp>

namespace strictly::detail {

class distinct_reader {
 public:
  // All that reading changes beside the position.
  struct bookmark {
    std::uint32_t items;
    value_history::state history;
  };

  distinct_reader(const recognizer& json, value_history& history) : json_(json), history_(history) {}

  [[nodiscard]] const recognizer& json() const { return json_; }
  [[nodiscard]] value_history& history() const { return history_; }
  [[nodiscard]] bookmark here() const { return {json_.arena().size(), history_.now()}; }
  void go_back(const bookmark& earlier) const {
    json_.arena().truncate(earlier.items);
    history_.go_back(earlier.history);
  }

  // How many repeats it has met. One refuses a byte only if no alternative allows repeats.
  [[nodiscard]] std::uint32_t repeats() const { return repeats_; }

  // As `recognizer::read`.
  std::size_t read(position& at, std::string_view bytes) {
    if (at.phase == json_phase::in_number && !is_kind(bytes[0], byte_kind::within_number) && !end_number(at))
      return 0;
    const position before = at;
    bytes = bytes.substr(0, json_.read(at, bytes));
    if (bytes.empty() || (before.is_between_lexemes() && is_kind(bytes[0], byte_kind::space)))
      return bytes.size();
    if (history_.may_repeat()) history_.extend_path(bytes);
    return (before.is_between_lexemes() ? follow_mark(at, bytes) : follow_scalar(before, at, bytes))
               ? bytes.size()
               : 0;
  }

  bool end_number(position& at) {
    const number_storage storage = storage_at(at);
    if (!json_.end_number(at)) return false;
    if (!history_.needs_value()) return end_unrecorded(at);
    return end_value(at, storage == number_storage::float32
                             ? history_.end_number<float>(false)
                             : history_.end_number<double>(storage != number_storage::float64));
  }

  // Before a key within an element: a name that the position shares with all that differ from it only in the
  // order of members. A search that has been at one of them need not try the others.
  [[nodiscard]] std::optional<std::uint64_t> name_in_any_order(const position& at) const {
    if (at.phase != json_phase::key || at.needs_space || !history_.needs_value()) return std::nullopt;
    std::uint64_t name = history_.open_values();
    for (index_range level = at.items; level.size != 0; level = item_at(level.first).parents) {
      json_.arena().meter.spend(level.size);
      for (std::uint32_t i = level.first; i != level.end(); ++i)
        name = stir(name, std::uint64_t{item_at(i).container.rule} << 32 |
                              (level.first == at.items.first ? 0 : item_at(i).container.member));
    }
    return name;
  }

  // The coarsest type that may receive the open number.
  [[nodiscard]] number_storage storage_at(const position& at) const {
    number_storage coarsest = number_storage::any;
    for (std::uint32_t i = at.items.first; i != at.items.end() && history_.needs_value(); ++i) {
      const std::uint32_t language = rule_of(i).language;
      const slice<number_rule> rules = json_.grammar().source.numbers;
      if (rule_of(i).kind != rule_kind::number || language == rules.size()) continue;
      if (coarsest != number_storage::float32 && float_format_of(rules[language].storage) != nullptr)
        coarsest = rules[language].storage;
    }
    return coarsest;
  }

  template <class Predicate>
  static bool any_item(index_range items, Predicate holds) {
    for (std::uint32_t i = items.first; i != items.end(); ++i) {
      if (holds(i)) return true;
    }
    return false;
  }

 private:
  [[nodiscard]] const item& item_at(std::uint32_t index) const { return json_.arena()[index]; }
  [[nodiscard]] const grammar_rule& rule_of(std::uint32_t index) const {
    return json_.tables().rules[item_at(index).rule];
  }

  [[nodiscard]] bool any_rule(index_range items, bool grammar_rule::* flag) const {
    return any_item(items, [&](std::uint32_t i) { return rule_of(i).*flag; });
  }

  // Parents are added anew after each value, so their place tells an open container from all before it.
  [[nodiscard]] std::uint64_t identity_of(index_range container) const {
    const index_range parents = item_at(container.first).parents;
    return std::uint64_t{parents.size} << 32 | parents.first;
  }

  bool follow_mark(position& at, std::string_view mark) {
    if (!at.is_between_lexemes()) return begin_scalar(at, mark);
    if (is_kind(mark[0], byte_kind::close)) return history_.needs_value() ? close(at) : end_unrecorded(at);
    if (mark[0] == ',') {
      if (!history_.may_repeat() && doubt_after_comma(json_.grammar(), json_.arena(), at) != doubt::never)
        begin_doubt(at);
    } else if (mark[0] != ':' && (history_.needs_value() || any_rule(at.items, &grammar_rule::is_distinct) ||
                                  any_rule(at.items, &grammar_rule::is_keyed))) {
      history_.open_container(mark[0]);
    }
    return true;
  }

  void begin_doubt(const position& at) {
    std::uint64_t container = stir(identity_of(at.items), at.depth_left);
    for (std::uint32_t i = at.items.first; i != at.items.end(); ++i) {
      const open_container open = json_.container_of(i, at);
      container = stir(stir(container, open.cursor().rule), open.is_array() ? open.current() : 0);
    }
    history_.begin_doubt(json_.level_of(at), container, at.items.size == 1);
  }

  bool begin_scalar(const position& at, std::string_view first) {
    const auto is_string = [&](std::uint32_t i) { return item_at(i).kind == item_kind::string; };
    if (!history_.needs_value() && !(at.phase == json_phase::in_key && any_item(at.items, is_string)))
      return true;
    history_.begin_scalar(first[0] == '"'                     ? scalar_kind::string
                          : at.phase == json_phase::in_number ? scalar_kind::number
                                                              : scalar_kind::keyword);
    if (first[0] != '"') history_.add_to_scalar(first, is_integer(at));
    return true;
  }

  [[nodiscard]] bool is_integer(const position& at) const {
    return at.phase == json_phase::in_number && !any_item(at.items, [&](std::uint32_t i) {
             return item_at(i).kind != item_kind::number || !json_.number_of(item_at(i)).range().integer;
           });
  }

  bool follow_scalar(const position& before, position& at, std::string_view bytes) {
    const bool is_recorded = history_.now().scalar != scalar_kind::unrecorded;
    if (is_recorded) history_.add_to_scalar(bytes, is_integer(at));
    if (!at.is_between_lexemes()) {
      const item& last = item_at(at.items.end() - 1);
      if (is_recorded && last.kind == item_kind::string && last.string.phase == string_phase::between)
        history_.log_characters();
      return true;
    }
    if (before.phase == json_phase::in_key) return end_key(at);
    return is_recorded ? end_value(at, history_.end_text()) : end_unrecorded(at);
  }

  bool end_unrecorded(const position& at) {
    if (at.phase == json_phase::done) history_.end_root();
    return true;
  }

  bool end_key(const position& at) {
    history_.end_doubt(json_.level_of(at));
    const bool is_undeclared = any_item(at.items, [&](std::uint32_t i) {
      return item_at(i).container.member >= json_.container_of(i, at).rule().members.size;
    });
    if (!is_undeclared && !history_.needs_value()) {
      history_.skip_scalar();
      return true;
    }
    const std::uint64_t key = history_.end_text();
    if (history_.needs_value()) history_.set_key(key);
    if (!is_undeclared || history_.add_part(identity_of(at.items), key)) return true;
    ++repeats_;
    return false;
  }

  bool close(position& at) {
    const std::uint64_t value = history_.close_container();
    return history_.needs_value() ? end_value(at, value) : end_unrecorded(at);
  }

  // `at` is after a value within a container whose own value is needed.
  bool end_value(position& at, std::uint64_t value) {
    const std::uint32_t count = at.items.size == 0 ? 0 : item_at(at.items.first).container.count;
    const bool is_array = count != 0 && rule_of(at.items.first).kind == rule_kind::array;
    const std::uint32_t level = json_.level_of(at);
    if (is_array) {
      history_.set_key(any_rule(at.items, &grammar_rule::is_unordered) ? 0 : count);
      history_.add_feature(stir(2, count));
      history_.end_doubt(level);
    }
    history_.add_value(value);
    if (is_array) return keep_new(at, &grammar_rule::is_distinct, identity_of(at.items), value);
    if (count != 1 || !any_rule(at.items, &grammar_rule::is_keyed)) return true;
    const index_range map = item_at(at.items.first).parents;
    if (!any_rule(map, &grammar_rule::is_distinct)) history_.end_doubt(level - 1);
    return keep_new(at, &grammar_rule::is_keyed, ~identity_of(map), value);
  }

  // If the container has had the value, drops the items whose rules mind that.
  bool keep_new(position& at, bool grammar_rule::* minds, std::uint64_t container, std::uint64_t value) {
    if (!any_rule(at.items, minds) || history_.add_part(container, value)) return true;
    ++repeats_;
    return json_.keep_if(at, [&](std::uint32_t i) { return !(rule_of(i).*minds); });
  }

  recognizer json_;
  value_history& history_;
  std::uint32_t repeats_ = 0;
};

}  // namespace strictly::detail
