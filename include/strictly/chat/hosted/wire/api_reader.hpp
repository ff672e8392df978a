#pragma once

#include <strictly/chat/hosted/reply_reader.hpp>
#include <strictly/chat/hosted/wire/event_reader.hpp>
#include <strictly/chat/hosted/wire/provider_error.hpp>
#include <strictly/chat/hosted/wire/reply_builder.hpp>

namespace strictly::detail {

inline turn failed_turn(error failure, std::string_view body) {
  return {.outcome = {std::move(failure), {.text = std::string{body}}}};
}

// What reading the three APIs has in common: from bytes to JSON bodies and events, and failures.
class api_reader : public reply_reader {
 public:
  explicit api_reader(reply_listener listener) : builder_(std::move(listener)) {}

  void feed(std::string_view bytes) override {
    if (!has_events_) unread_.append(bytes);
    events_.feed(bytes, [this](std::string_view data) { take_event(data); });
  }

  void interrupt(outcome<prose> reason) override { builder_.end_with(std::move(reason)); }

  // A server that ignores `stream`, or reports a failure, sends one plain body instead.
  turn finish_stream() override {
    std::string_view rest = without_byte_order_mark(unread_);
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    return has_events_ || builder_.has_ended() || may_begin_event(rest) ? finish() : finish_with(rest);
  }

  turn finish_with(std::string_view text) override {
    const json_document document{text};
    const json_view body = document.root();
    if (!body.is_object()) {
      return failed_turn(malformed_reply("the reply is no JSON object (" + document.problem() + ")", text),
                         text);
    }
    if (read_body(body)) return finish();
    if (!body["error"].is_null()) return failed_turn(reported_error(body), text);
    return failed_turn(malformed_reply("the reply holds no message of this API", text), text);
  }

 protected:
  static constexpr std::size_t no_call = SIZE_MAX;

  // False if `body` is no reply of this API.
  virtual bool read_body(json_view body) = 0;
  virtual void read_event(json_view event) = 0;
  virtual turn finish() { return std::move(builder_).finish(usage_); }

  reply_builder builder_;
  usage usage_;

 private:
  static bool may_begin_event(std::string_view text) {
    for (const std::string_view field : {"data:", "event:", "id:", "retry:", ":"}) {
      if (text.starts_with(field) || field.starts_with(text)) return true;
    }
    return false;
  }

  void take_event(std::string_view data) {
    has_events_ = true;
    if (data.empty() || data.starts_with("[DONE]")) return;
    const json_document document{data};
    const json_view event = document.root();
    if (!event.is_object()) {
      builder_.end_with(malformed_reply("an event is no JSON object (" + document.problem() + ")", data));
    } else if (!event["error"].is_null() || event["type"].text() == "error") {
      builder_.end_with(reported_error(event));
    } else {
      read_event(event);
    }
  }

  event_reader events_;
  std::string unread_;
  bool has_events_ = false;
};

}  // namespace strictly::detail
