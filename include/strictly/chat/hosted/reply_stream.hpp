#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include <strictly/chat/hosted/api.hpp>
#include <strictly/chat/hosted/turn_reader.hpp>
#include <strictly/chat/tools/answer.hpp>
#include <strictly/typed/json.hpp>
#include <strictly/typed/partial.hpp>

namespace strictly {

// What to do as a reply arrives. Each is optional, and each piece of text is whole UTF-8.
template <class T, class Identity = detail::identity_of<T>>
struct stream_events {
  std::function<void(std::string_view)> on_text{};  // prose, or the answer's JSON
  std::function<void(const partial<T, Identity>&)> on_partial{};
  std::function<void(std::size_t index, const tool_call&)> on_call_start{};
  std::function<void(std::size_t index, std::string_view)> on_call_arguments{};
  std::function<void(std::string_view)> on_refusal{};
  std::function<void(std::string_view)> on_reasoning{};
};

namespace detail {

// Hands the pieces of a reply to the caller's functions.
template <class T, class Identity>
class event_dispatcher final : public piece_listener {
 public:
  event_dispatcher(stream_events<T, Identity> events, answer_options<T, Identity> options)
      : events_(std::move(events)), options_(std::move(options)) {}

  void on_piece(const reply_piece& piece) override {
    switch (piece.kind) {
      case piece_kind::answer: notify(events_.on_text, piece.text); return extend_answer(piece.text);
      case piece_kind::new_answer: return answer_.reset();
      case piece_kind::commentary: return notify(events_.on_text, piece.text);
      case piece_kind::reasoning: return notify(events_.on_reasoning, piece.text);
      case piece_kind::refusal: return notify(events_.on_refusal, piece.text);
      case piece_kind::call_start: return notify(events_.on_call_start, piece.call_index, *piece.call);
      case piece_kind::call_arguments: return notify(events_.on_call_arguments, piece.call_index, piece.text);
    }
  }

  [[nodiscard]] const answer_options<T, Identity>& options() const { return options_; }

 private:
  static constexpr bool is_typed = !std::is_same_v<T, prose>;

  template <class Handler, class... Arguments>
  static void notify(const Handler& handler, const Arguments&... arguments) {
    if (handler) handler(arguments...);
  }

  void extend_answer(std::string_view text) {
    if constexpr (is_typed) {
      if (!events_.on_partial) return;
      if (!answer_) start_answer();
      if (answer_->feed(text)) events_.on_partial(*answer_);
    }
  }

  void start_answer() {
    if (options_.schema) {
      answer_.emplace(*options_.schema, options_.limits);
    } else if constexpr (is_json_value<T>) {
      answer_.emplace(json_object(), options_.limits);
    } else {
      answer_.emplace(options_.limits);
    }
  }

  stream_events<T, Identity> events_;
  answer_options<T, Identity> options_;
  std::optional<std::conditional_t<is_typed, partial<T, Identity>, std::monostate>> answer_;
};

}  // namespace detail

// Reads the body of a streamed reply, in time linear in its size.
template <class T = prose, class Identity = detail::identity_of<T>>
class reply_stream {
 public:
  explicit reply_stream(api which = api::chat_completions, stream_events<T, Identity> events = {},
                        answer_options<T, Identity> options = {})
      : reader_(which), dispatcher_(std::move(events), std::move(options)) {}

  // Takes the next bytes, cut anywhere.
  void feed(std::string_view bytes) { reader_.feed(bytes, &dispatcher_); }

  // Call this when the bytes end, for whatever reason. Without the model's last word the outcome is
  // `incomplete`.
  reply<T> finish() && {
    return detail::check_turn(std::move(reader_).finish(&dispatcher_), dispatcher_.options());
  }

 private:
  detail::turn_reader reader_;
  detail::event_dispatcher<T, Identity> dispatcher_;
};

}  // namespace strictly
