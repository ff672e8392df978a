#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/chat/hosted/api.hpp>
#include <strictly/chat/hosted/chat_reader.hpp>
#include <strictly/chat/hosted/event_reader.hpp>
#include <strictly/chat/hosted/messages_reader.hpp>
#include <strictly/chat/hosted/provider_error.hpp>
#include <strictly/chat/hosted/responses_reader.hpp>
#include <strictly/chat/tools/reply.hpp>
#include <strictly/detail/json/view.hpp>

namespace strictly {

// What an HTTP stack received.
struct http_reply {
  int status = 200;
  std::string_view body{};
  std::string_view request_id{};  // the header `x-request-id`, or Anthropic's `request-id`
};

namespace detail {

// Reads the bytes of one reply, of any API, into a turn.
class turn_reader {
 public:
  explicit turn_reader(api which) {
    switch (which) {
      case api::chat_completions: reader_ = std::make_unique<chat_reader>(); break;
      case api::responses: reader_ = std::make_unique<responses_reader>(); break;
      case api::messages: reader_ = std::make_unique<messages_reader>(); break;
    }
  }

  // The next bytes of a stream.
  void feed(std::string_view bytes, piece_listener* listener) {
    if (!has_events_) unread_.append(bytes);
    builder().listen(listener);
    events_.feed(bytes, [this](std::string_view data) { read_event(data); });
    builder().listen(nullptr);
  }

  // Ends a stream. A server that ignores `stream`, or reports a failure, sends one plain body instead.
  turn finish(piece_listener* listener = nullptr) && {
    const std::string_view rest = without_byte_order_mark(unread_);
    const std::size_t start = rest.find_first_not_of(" \t\r\n");
    if (has_events_ || builder().has_ended() || start == std::string_view::npos ||
        may_begin_event(rest.substr(start))) {
      return reader_->finish();
    }
    builder().listen(listener);
    return std::move(*this).finish(200, rest);
  }

  // Reads a whole body.
  turn finish(int status, std::string_view text) && {
    if (!is_success(status)) return failed(status_error(status, text), text);
    const json_document document{text};
    const json_view body = document.root();
    if (!body.is_object()) {
      return failed(malformed_reply("the reply is no JSON object (" + document.problem() + ")", text), text);
    }
    if (reader_->read_body(body, text)) return reader_->finish();
    if (!body["error"].is_null()) return failed(reported_error(body), text);
    return failed(malformed_reply("the reply holds no message of this API", text), text);
  }

  [[nodiscard]] turn_builder& builder() { return reader_->builder(); }

 private:
  static turn failed(error failure, std::string_view text) {
    return {.outcome = {std::move(failure), {.text = std::string{text}}}};
  }

  static bool may_begin_event(std::string_view text) {
    for (const std::string_view field : {"data:", "event:", "id:", "retry:", ":"}) {
      if (text.starts_with(field) || field.starts_with(text)) return true;
    }
    return false;
  }

  void read_event(std::string_view data) {
    has_events_ = true;
    if (data.empty() || data.starts_with("[DONE]")) return;
    const json_document document{data};
    const json_view event = document.root();
    if (!event.is_object()) {
      builder().fail(malformed_reply("an event is no JSON object (" + document.problem() + ")", data));
    } else if (!event["error"].is_null() || event["type"].text() == "error") {
      builder().fail(reported_error(event));
    } else {
      reader_->read_event(event);
    }
  }

  std::unique_ptr<reply_reader> reader_;
  event_reader events_;
  std::string unread_;
  bool has_events_ = false;
};

inline turn read_turn(api which, const http_reply& received) {
  turn result = turn_reader{which}.finish(received.status, received.body);
  result.status = received.status;
  result.request_id = received.request_id;
  return result;
}

}  // namespace detail
}  // namespace strictly
