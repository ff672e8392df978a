#pragma once

#include <iterator>
#include <stdexcept>

#include <strictly/chat/tools/agent.hpp>

namespace strictly::detail {

STRICTLY_DECL agent_loop::agent_loop(request asked, std::size_t max_steps, std::size_t max_retries,
                                     checker check)
    : request_(std::move(asked)),
      check_(std::move(check)),
      prompt_size_(request_.messages.size()),
      steps_left_(max_steps),
      retries_left_(max_retries) {
  if (max_steps == 0) throw std::invalid_argument{"max_steps is 0, so the model could never answer"};
  check_tool_choice(request_);
}

STRICTLY_DECL std::optional<turn> agent_loop::take(turn said) {
  conversation& messages = request_.messages;
  const bool has_calls = !said.calls().empty();
  total_ += said.usage;
  std::ranges::move(said.messages, std::back_inserter(messages));
  if (said.outcome && (has_calls ? run_calls(said) : retry(said))) return std::nullopt;
  messages.erase(messages.begin(), messages.begin() + static_cast<std::ptrdiff_t>(prompt_size_));
  said.messages = std::move(messages);
  said.usage = total_;
  return said;
}

// This and `retry` return whether the model is to speak again.
STRICTLY_DECL bool agent_loop::run_calls(turn& said) {
  if (--steps_left_ == 0) {
    withhold_answer(said, incomplete_reason::step_limit);
    return false;
  }
  tool_choice& choice = request_.tool_choice;
  bool is_met = false;
  // The results join the conversation that holds the calls, so the loop needs a copy of those.
  for (const tool_call& call : auto(request_.messages.back().calls)) {
    is_met = is_met || (choice.allows(call.name) && request_.tools.find(call.name) != nullptr);
    request_.messages.push_back(request_.cancel.stop_requested()
                                    ? tool_message(call.id, "Error: cancelled", true)
                                    : request_.tools.run(call, choice));
  }
  if (choice.mode == tool_mode::required && !is_met) return true;
  // A choice that stayed `required` would leave no reply for the answer.
  if (choice.mode == tool_mode::required) choice.mode = tool_mode::automatic;
  if (steps_left_ == 1) choice = tool_choice::none();
  return true;
}

STRICTLY_DECL bool agent_loop::retry(turn& said) {
  if (request_.tool_choice.mode == tool_mode::required) {
    said.outcome.emplace<error>(tool_errc::call_required, "", "a tool call was required, and none was made");
  }
  const error* failure = said.outcome ? check_(said.outcome) : &std::get<error>(said.outcome);
  if (failure == nullptr || retries_left_ == 0) return false;
  --retries_left_;
  request_.messages.push_back(
      user_message("That reply was rejected: " + to_string(*failure) + "\nCorrect it and reply again."));
  return true;
}

}  // namespace strictly::detail
