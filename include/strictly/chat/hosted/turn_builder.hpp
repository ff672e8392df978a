#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/chat/tools/message.hpp>
#include <strictly/chat/tools/reply.hpp>
#include <strictly/outcome.hpp>

namespace strictly::detail {

enum class piece_kind : std::uint8_t {
  answer,
  new_answer,  // the text so far was a preamble
  commentary,
  reasoning,
  refusal,
  call_start,
  call_arguments,
};

struct reply_piece {
  piece_kind kind = piece_kind::answer;
  std::string_view text{};
  std::size_t call_index = 0;
  const tool_call* call = nullptr;
};

class piece_listener {
 public:
  virtual void on_piece(const reply_piece& piece) = 0;

 protected:
  ~piece_listener() = default;
};

// Gathers what a model says. Every API's replies and streams are read into one, so that they end by the
// same rules.
class turn_builder {
 public:
  void listen(piece_listener* listener) { listener_ = listener; }

  // Later text replaces the answer so far.
  void close_answer() { answer_closed_ = true; }

  void add_answer(std::string_view text) {
    if (text.empty()) return;
    if (std::exchange(answer_closed_, false) && !message_.text.empty()) {
      answer_start_ = message_.text.size();
      tell({piece_kind::new_answer});
    }
    add(piece_kind::answer, message_.text, text);
  }

  void add_commentary(std::string_view text) const {
    if (!text.empty()) tell({piece_kind::commentary, text});
  }

  void add_reasoning(std::string_view text) { add(piece_kind::reasoning, reasoning_, text); }
  void add_refusal(std::string_view text) { add(piece_kind::refusal, message_.refusal, text); }

  // Returns the call's index. Its name may come later.
  std::size_t add_call(std::string_view id, std::string_view name) {
    const std::size_t index = message_.calls.size();
    message_.calls.push_back({.id = id.empty() ? "call_" + std::to_string(index) : std::string{id}});
    name_call(index, name);
    return index;
  }

  // A name may come in pieces, or whole with every piece of the arguments.
  void name_call(std::size_t index, std::string_view name) {
    tool_call& call = message_.calls[index];
    if (name.empty() || name == call.name) return;
    const bool is_start = call.name.empty();
    call.name.append(name);
    if (is_start) tell({piece_kind::call_start, name, index, &call});
  }

  void add_arguments(std::size_t index, std::string_view text) {
    if (text.empty()) return;
    tool_call& call = message_.calls[index];
    call.arguments.append(text);
    tell({piece_kind::call_arguments, text, index, &call});
  }

  void end() { ended_ = true; }

  void end_refused() {
    refused_ = true;
    end();
  }

  void end_early(incomplete_reason reason) {
    if (!std::exchange(ended_, true)) early_ = reason;
  }

  // Nothing that goes wrong after the model's last word takes the answer away.
  void fail(error failure) {
    if (!std::exchange(ended_, true)) failure_ = std::move(failure);
  }

  [[nodiscard]] bool has_ended() const { return ended_; }
  [[nodiscard]] message& said() { return message_; }

  turn finish(const usage& used) && {
    end_early(incomplete_reason::cut_stream);
    turn result{.outcome = take_outcome(), .usage = used};
    // Half a call must not run, nor go back to the provider, which would want its result.
    if (!result.outcome && !message_.calls.empty()) {
      message_ = {.role = role::assistant, .text = std::move(message_.text), .refusal = message_.refusal};
    }
    for (tool_call& call : message_.calls) {
      if (call.arguments.empty()) call.arguments = "{}";
    }
    if (result.outcome || !message_.text.empty() || !message_.refusal.empty()) {
      result.messages.push_back(std::move(message_));
    }
    return result;
  }

 private:
  void tell(const reply_piece& piece) const {
    if (listener_ != nullptr) listener_->on_piece(piece);
  }

  void add(piece_kind kind, std::string& to, std::string_view text) const {
    if (text.empty()) return;
    to.append(text);
    tell({kind, text});
  }

  // What there is to show of a reply that holds no answer.
  [[nodiscard]] std::string last_words() const {
    if (!message_.refusal.empty()) return message_.refusal;
    return message_.calls.empty() ? message_.text.substr(answer_start_) : message_.calls.back().arguments;
  }

  outcome<prose> take_outcome() {
    outcome_details details{.text = message_.text.substr(answer_start_), .reasoning = std::move(reasoning_)};
    if (failure_) return {std::move(*failure_), std::move(details)};
    if (early_) return {incomplete{last_words(), *early_}, std::move(details)};
    if (refused_ || !message_.refusal.empty()) return {refusal{last_words()}, std::move(details)};
    prose answer{details.text};
    return {std::move(answer), std::move(details)};
  }

  message message_{.role = role::assistant};
  std::string reasoning_;
  std::size_t answer_start_ = 0;
  std::optional<incomplete_reason> early_;
  std::optional<error> failure_;
  piece_listener* listener_ = nullptr;
  bool answer_closed_ = false;
  bool refused_ = false;
  bool ended_ = false;
};

}  // namespace strictly::detail
