#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <strictly/chat/tools/answer.hpp>
#include <strictly/chat/tools/reply.hpp>
#include <strictly/chat/tools/request.hpp>

namespace strictly {

// A model that `ask` can drive. `complete` makes one reply: its outcome is the text to check or the reason
// why there is none, and its `messages` hold the assistant's message, with any calls.
template <class Model>
concept chat_model = requires(Model& model, const request& asked, const answer_format& format) {
  { model.complete(asked, format) } -> std::same_as<turn>;
};

namespace detail {

// The loop behind `ask`, which needs to know no types.
class agent_loop {
 public:
  using completer = std::function<turn(const request&)>;
  using checker = std::function<std::optional<error>(const outcome<prose>&)>;

  agent_loop(request asked, std::size_t max_steps, std::size_t max_retries)
      : request_(std::move(asked)), steps_left_(max_steps), retries_left_(max_retries) {
    if (max_steps == 0) throw std::invalid_argument{"max_steps is 0, so the model could never answer"};
    check_tool_choice(request_);
  }

  // Gives the last turn, with the messages and the usage of all. If that turn has an answer, it was the
  // last to be checked.
  turn run(const completer& complete, const checker& check) && {
    conversation& messages = request_.messages;
    const auto prompt_size = static_cast<std::ptrdiff_t>(messages.size());
    usage total;
    for (;;) {
      turn said = is_cancelled() ? turn{incomplete{{}, incomplete_reason::cancelled}} : complete(request_);
      total += said.usage;
      messages.insert(messages.end(), said.messages.begin(), said.messages.end());
      if (said.outcome && (said.calls().empty() ? retry(said, check) : run_calls(said))) continue;
      said.usage = total;
      said.messages.assign(std::make_move_iterator(messages.begin() + prompt_size),
                           std::make_move_iterator(messages.end()));
      return said;
    }
  }

 private:
  [[nodiscard]] bool is_cancelled() const { return request_.cancel.stop_requested(); }

  // This and `retry` return whether the model is to speak again.
  bool run_calls(turn& said) {
    if (--steps_left_ == 0) {
      withhold_answer(said, incomplete_reason::step_limit);
      return false;
    }
    tool_choice& choice = request_.tool_choice;
    bool is_met = false;
    for (const tool_call& call : said.calls()) {
      is_met = is_met || (choice.allows(call.name) && request_.tools.find(call.name) != nullptr);
      request_.messages.push_back(is_cancelled() ? tool_message(call.id, "Error: cancelled", true)
                                                 : request_.tools.run(call, choice));
    }
    if (choice.mode == tool_mode::required && !is_met) return true;
    // A choice that stayed `required` would leave no turn for the answer.
    if (choice.mode == tool_mode::required) choice.mode = tool_mode::automatic;
    if (steps_left_ == 1) choice = tool_choice::none();
    return true;
  }

  bool retry(turn& said, const checker& check) {
    std::optional<error> failure;
    if (request_.tool_choice.mode == tool_mode::required) {
      failure = error{tool_errc::call_required, {}, "a tool call was required, and none was made"};
      said.outcome = {*failure, said.outcome.details()};
    } else {
      failure = check(said.outcome);
    }
    if (!failure || retries_left_ == 0) return false;
    --retries_left_;
    request_.messages.push_back(
        user_message("That reply was rejected: " + to_string(*failure) + "\nCorrect it and reply again."));
    return true;
  }

  request request_;
  std::size_t steps_left_;
  std::size_t retries_left_;
};

}  // namespace detail

// Asks until there is an answer: runs the tools that the model calls, and sends failed checks back.
template <class T = prose, class Identity = detail::identity_of<T>, chat_model Model>
reply<T> ask(Model& model, request asked, const answer_options<T, Identity>& options = {}) {
  const answer_format format = detail::format_of(options);
  std::optional<outcome<T>> answer;
  const auto complete = [&](const request& next) { return model.complete(next, format); };
  const auto check = [&](const outcome<prose>& text) -> std::optional<error> {
    const error* failure = std::get_if<error>(&answer.emplace(detail::check_answer(text, options)));
    return failure != nullptr ? std::optional{*failure} : std::nullopt;
  };
  turn last =
      detail::agent_loop{std::move(asked), options.max_steps, options.max_retries}.run(complete, check);
  if (!answer || !last.outcome) return detail::check_turn(std::move(last), options);
  return detail::with_answer(std::move(last), std::move(*answer), options);
}

}  // namespace strictly
