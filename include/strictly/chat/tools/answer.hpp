#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include <boost/json.hpp>

#include <strictly/chat/tools/reply.hpp>
#include <strictly/chat/tools/request.hpp>
#include <strictly/detail/reflect/shape_of.hpp>
#include <strictly/typed/choices.hpp>
#include <strictly/typed/json.hpp>
#include <strictly/typed/parse.hpp>

namespace strictly {

enum class answer_errc : std::uint8_t { rejected = 1 };  // by the caller's own validator

template <>
struct detail::error_domain<answer_errc> {
  static constexpr const char* name = "strictly.answer";
  static constexpr const char* messages[] = {"the caller's validator rejected the answer"};
};

namespace detail {

template <class T>
inline constexpr bool is_json_value = std::is_same_v<T, boost::json::value>;

// What narrows an answer at run time.
template <class T, class Identity>
using run_time_schema =
    std::conditional_t<is_json_value<T>, grammar,
                       std::conditional_t<std::is_same_v<T, prose>, std::monostate, choices<T, Identity>>>;

}  // namespace detail

// How an answer of type `T` is asked for and checked. `T` is any type that has a schema, or `prose`, or
// `boost::json::value` for a run-time schema or, without one, for any JSON object.
template <class T, class Identity = detail::identity_of<T>>
struct answer_options {
  // A `grammar` for `boost::json::value`; `choices<T>` for another type.
  std::optional<detail::run_time_schema<T, Identity>> schema{};
  std::string name{};      // of the format; the type's own if empty
  bool json_mode = false;  // ask only for JSON, and send no schema; the answer is still checked
  // Returns what is wrong with a value that passed the schema, or nothing.
  std::function<std::optional<std::string>(const T&)> validate{};
  parse_options limits{};

  // These two serve `ask`.
  std::size_t max_retries = 0;  // how often a failed check goes back to the model
  std::size_t max_steps = 10;   // how many replies, retries aside, may lead to the answer
};

namespace detail {

inline answer_format json_format(shared_shape checked, std::string name, bool json_mode) {
  if (name.empty()) {
    const std::string_view own = checked->nodes[checked->root].name;
    name = is_valid_name(own) ? own : "answer";
  }
  require_valid_name(name);
  return {json_mode ? answer_kind::json_object : answer_kind::schema, std::move(name), std::move(checked)};
}

template <class T, class Identity>
answer_format format_of(const answer_options<T, Identity>& options) {
  if constexpr (std::is_same_v<T, prose>) {
    return {options.json_mode ? answer_kind::json_object : answer_kind::prose};
  } else if (options.schema) {
    return json_format(share_shape(*options.schema), options.name, options.json_mode);
  } else if constexpr (is_json_value<T>) {
    return json_format(share_shape(json_object()), options.name, true);
  } else {
    return json_format(borrow_shape(shape_of<T, Identity>), options.name, options.json_mode);
  }
}

template <class T, class Identity>
outcome<T> parse_answer(std::string_view text, const answer_options<T, Identity>& options) {
  if constexpr (std::is_same_v<T, prose>) {
    return prose{std::string{text}};
  } else if constexpr (is_json_value<T>) {
    return parse(options.schema ? *options.schema : json_object(), text, options.limits);
  } else {
    return options.schema ? parse<T, Identity>(text, *options.schema, options.limits)
                          : parse<T, Identity>(text, options.limits);
  }
}

// Why `other` has no value, as an outcome of another type.
template <class T, class Other>
outcome<T> without_value(const outcome<Other>& other) {
  if (const auto* refused = std::get_if<refusal>(&other)) return {*refused, other.details()};
  if (const auto* cut = std::get_if<incomplete>(&other)) return {*cut, other.details()};
  return {std::get<error>(other), other.details()};
}

// A refusal or a cut is told before any text is parsed.
template <class T, class Identity>
outcome<T> check_answer(const outcome<prose>& said, const answer_options<T, Identity>& options) {
  if (!said) return without_value<T>(said);
  outcome<T> checked = parse_answer(said->text, options);
  std::optional<std::string> problem;
  if (checked && options.validate) problem = options.validate(*checked);
  outcome_details details{said->text, said.reasoning(), said.wound_down()};
  if (problem) return {error{answer_errc::rejected, {}, std::move(*problem)}, std::move(details)};
  checked.details() = std::move(details);
  return checked;
}

inline void withhold_answer(turn& said, incomplete_reason reason) {
  said.outcome = {incomplete{said.outcome.text(), reason}, said.outcome.details()};
}

// `answer` is the checked outcome of `said`.
template <class T, class Identity>
reply<T> with_answer(turn said, outcome<T> answer, const answer_options<T, Identity>& options) {
  reply<T> result{std::move(answer), std::move(said.messages), said.usage, std::move(said.request_id),
                  said.status};
  for (const outcome<prose>& other : said.alternatives) {
    result.alternatives.push_back(check_answer(other, options));
  }
  return result;
}

template <class T, class Identity>
reply<T> check_turn(turn said, const answer_options<T, Identity>& options) {
  if (said.outcome && !said.calls().empty()) withhold_answer(said, incomplete_reason::tool_calls);
  outcome<T> answer = check_answer(said.outcome, options);
  return with_answer(std::move(said), std::move(answer), options);
}

}  // namespace detail
}  // namespace strictly
