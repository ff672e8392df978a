#pragma once

#include <concepts>

#include <strictly/chat/tools/answer.hpp>

namespace strictly {

// A model that `ask` can drive. `complete` makes one reply: its outcome is the text to check or the reason
// why there is none, and its `messages` hold the assistant's message, with any calls.
template <class Model>
concept chat_model = requires(Model& model, const request& asked, const answer_format& format) {
  { model.complete(asked, format) } -> std::same_as<turn>;
};

namespace detail {

using completer = std::function<turn(const request&, const answer_format&)>;

// The loop behind `ask`, which needs to know no types. It says what is to be done, and does no I/O itself.
class agent_loop {
 public:
  // Gives what is wrong with an answer, or null. It may take the text out of the outcome.
  using checker = std::function<const error*(outcome<prose>&)>;

  agent_loop(request asked, answer_kind answer, std::size_t max_steps, std::size_t max_retries,
             checker check);

  // What the model is to be asked next.
  [[nodiscard]] const request& next() const { return request_; }

  // Takes the model's reply, and runs its calls or checks its answer. Gives nothing if the model is to speak
  // again. Else it gives that reply, with the messages and the usage of the whole loop.
  std::optional<turn> take(turn said);

 private:
  bool run_calls(turn& said);
  bool retry(turn& said);
  [[nodiscard]] bool is_disguised_call(std::string_view text) const;

  request request_;
  checker check_;
  std::size_t prompt_size_;
  std::size_t steps_left_;
  std::size_t retries_left_;
  usage total_;
  bool wants_prose_;
  bool has_withdrawn_tools_ = false;
};

template <class T, class Identity>
reply<T> ask_through(const completer& complete, request asked, const answer_options<T, Identity>& options) {
  const answer_format format = format_of(options);
  std::optional<outcome<T>> answer;
  agent_loop loop{
      std::move(asked), format.kind, options.max_steps, options.max_retries,
      [&](outcome<prose>& text) { return std::get_if<error>(&answer.emplace(check_answer(text, options))); }};
  for (;;) {
    const bool is_cancelled = loop.next().cancel.stop_requested();
    auto last = loop.take(is_cancelled ? turn{incomplete{{}, incomplete_reason::cancelled}}
                                       : complete(loop.next(), format));
    if (last) return check_turn(std::move(*last), options, std::move(answer));
  }
}

}  // namespace detail

// Asks until there is an answer: runs the tools that the model calls, and sends failed checks back, within
// the options' `max_steps` and `max_retries`. Throws `std::invalid_argument` for a `tool_choice` that cannot
// be met, and whatever the model's `complete` throws.
template <class T = prose, class Identity = detail::identity_of<T>, chat_model Model>
reply<T> ask(Model& model, request asked, const answer_options<T, Identity>& options = {}) {
  const auto complete = [&](const request& next, const answer_format& format) {
    return model.complete(next, format);
  };
  reply<T> result = detail::ask_through(complete, std::move(asked), options);
  if constexpr (requires { model.hide_keys(result); }) model.hide_keys(result);
  return result;
}

}  // namespace strictly

#ifndef STRICTLY_SEPARATE_COMPILATION
#include <strictly/chat/tools/agent.ipp>
#endif
