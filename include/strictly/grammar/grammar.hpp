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

#include <strictly/grammar/lower.hpp>
#include <strictly/grammar/tables.hpp>
#include <strictly/rules/number_language.hpp>
#include <strictly/rules/string_language.hpp>
#include <strictly/shape/shape.hpp>

namespace strictly {

namespace detail {

// The tables of a grammar, with the languages that its strings and numbers follow. Immutable.
struct grammar_data {
  grammar_data(const shape& value, const grammar_tables& lowered) : source(value), tables(lowered) {
    static std::atomic<std::uint64_t> made{0};
    identity = made.fetch_add(1, std::memory_order_relaxed);
    strings.reserve(source.strings.size() + 1);
    for (const string_rule& rule : source.strings) strings.push_back(language_of(rule));
    static const auto any_string = make_string_language(string_rule{}).language;
    strings.push_back(any_string.get());
    numbers.reserve(source.numbers.size() + 1);
    for (const number_rule& rule : source.numbers) numbers.emplace_back(rule);
    static const number_language any_number;
    numbers.push_back(any_number);
  }

  shape source;
  grammar_tables tables;
  std::vector<const string_language*> strings;
  std::vector<number_language> numbers;
  std::uint64_t identity;  // never reused, unlike an address, so caches may key on it
  bool is_bare = false;    // the root is a string written without quotes or escapes

  // The look-ups with which `parse` checks a text, made when it first does.
  mutable std::once_flag reader_once;
  mutable std::shared_ptr<const void> reader_tables;

  // What keeps the above alive, for a grammar made at run time.
  std::shared_ptr<const void> owner;
  grammar_draft draft;
  std::vector<std::shared_ptr<const string_language>> languages;

 private:
  const string_language* language_of(const string_rule& rule) {
    if (rule.language != nullptr) return rule.language;
    language_result made = make_string_language(rule);
    if (made.problem) {
      throw std::invalid_argument{"strictly: the pattern " + std::string{rule.pattern} +
                                  " cannot be enforced: " + std::string{made.problem.cause}};
    }
    return languages.emplace_back(std::move(made.language)).get();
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
  auto data = std::make_shared<grammar_data>(source, draft.view());
  data->is_bare = request.is_bare;
  data->owner = std::move(owner);
  data->draft = std::move(draft);
  return grammar{std::move(data)};
}

}  // namespace detail

}  // namespace strictly
