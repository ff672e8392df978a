#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/core/inlining.hpp>
#include <strictly/detail/number/number_language.hpp>
#include <strictly/detail/regex/string_language.hpp>
#include <strictly/detail/shape/shape.hpp>
#include <strictly/engine/json_grammar/lower.hpp>
#include <strictly/engine/json_grammar/tables.hpp>

namespace strictly {

namespace detail {

// Worked out by the compiler, once for each distinct rule.
template <number_rule Rule>
inline constexpr number_language number_language_of{Rule};

// The tables of a grammar, with the languages that its strings and numbers follow. Immutable.
struct grammar_data {
  // `make_string_languages` must follow if the shape has a string rule.
  STRICTLY_NOINLINE grammar_data(const shape& value, const grammar_tables& lowered,
                                 const number_language* number_languages)
      : source(value),
        tables(lowered),
        strings(static_cast<std::uint32_t>(source.strings.size()) + 1),
        numbers(number_languages) {
    static std::atomic<std::uint64_t> made{0};
    identity = made.fetch_add(1, std::memory_order_relaxed);
    static const string_language any_string;
    strings.back() = &any_string;
  }

  // A step of its own, so that a type with no string rule does not build the pattern compiler.
  void make_string_languages() {
    for (std::uint32_t i = 0; i != source.strings.size(); ++i) strings[i] = language_of(source.strings[i]);
  }

  shape source;
  grammar_tables tables;
  table<const string_language*> strings;  // one for each rule of the shape, then one for any string
  const number_language* numbers;         // likewise
  std::uint64_t identity;                 // never reused, unlike an address, so caches may key on it
  bool is_bare = false;                   // the root is a string written without quotes or escapes

  // The look-ups with which `parse` checks a text, made when it first does.
  mutable std::once_flag reader_once;
  mutable std::shared_ptr<const void> reader_tables;

  // What keeps the above alive, for a grammar made at run time.
  std::shared_ptr<const void> owner;
  grammar_draft draft;
  std::vector<number_language> own_numbers;
  table<std::shared_ptr<const string_language>> own_strings;

 private:
  const string_language* language_of(const string_rule& rule) {
    if (rule.language != nullptr) return rule.language;
    language_result made = make_string_language(rule);
    if (made.problem) {
      throw std::invalid_argument{"strictly: the pattern " + std::string{rule.pattern} +
                                  " cannot be enforced: " + std::string{made.problem.cause}};
    }
    return own_strings[own_strings.add(std::move(made.language))].get();
  }
};

}  // namespace detail

// The texts that a matcher lets through. A cheap handle that threads may share.
class grammar {
 public:
  explicit grammar(std::shared_ptr<const detail::grammar_data> data) : data_(std::move(data)) {}

  // The key of the object with which a model refuses: "refusal", unless the root has such a member.
  [[nodiscard]] std::string_view refusal_key() const {
    const detail::grammar_tables& tables = data_->tables;
    const std::string_view quoted = tables.spelling(tables.rules[tables.refusal].literals.first);
    return quoted.substr(1, quoted.size() - 2);
  }

  [[nodiscard]] const detail::shape& shape() const { return data_->source; }
  [[nodiscard]] const detail::grammar_data& data() const { return *data_; }

 private:
  std::shared_ptr<const detail::grammar_data> data_;
};

namespace detail {

enum class grammar_problem : std::uint8_t { admits_nothing, too_large };

struct grammar_request {
  bool is_bare = false;
  grammar_problem* problem = nullptr;  // receives the reason for an empty result
};

// `owner` keeps alive what `source` points to.
inline std::optional<grammar> make_grammar(const shape& source, std::shared_ptr<const void> owner,
                                           grammar_request request = {}) {
  grammar_draft draft = lower(source);
  if (draft.too_large || draft.slots[draft.root].min_depth == none) {
    if (request.problem != nullptr) {
      *request.problem = draft.too_large ? grammar_problem::too_large : grammar_problem::admits_nothing;
    }
    return std::nullopt;
  }
  std::vector<number_language> numbers;
  numbers.reserve(source.numbers.size() + 1);
  for (const number_rule& rule : source.numbers) numbers.emplace_back(rule);
  numbers.push_back(number_language_of<number_rule{}>);
  auto data = std::make_shared<grammar_data>(source, draft.view(), numbers.data());
  data->make_string_languages();
  data->own_numbers = std::move(numbers);
  data->is_bare = request.is_bare;
  data->owner = std::move(owner);
  data->draft = std::move(draft);
  return grammar{std::move(data)};
}

}  // namespace detail

}  // namespace strictly
