#pragma once

#include <strictly/chat/hosted/read_reply.hpp>
#include <strictly/chat/hosted/wire/chat_reader.hpp>
#include <strictly/chat/hosted/wire/messages_reader.hpp>
#include <strictly/chat/hosted/wire/responses_reader.hpp>

namespace strictly::detail {

STRICTLY_DECL std::unique_ptr<reply_reader> make_reply_reader(api which, reply_listener listener) {
  if (which == api::responses) return std::make_unique<responses_reader>(std::move(listener));
  if (which == api::messages) return std::make_unique<messages_reader>(std::move(listener));
  return std::make_unique<chat_reader>(std::move(listener));
}

STRICTLY_DECL turn read_turn(api which, const http_reply& received) {
  const std::unique_ptr<reply_reader> reader = make_reply_reader(which);
  if (is_success(received.status)) {
    reader->read_whole(received.body);
  } else {
    reader->interrupt({status_error(received.status, received.body), {std::string{received.body}}});
  }
  turn result = reader->finish();
  result.status = received.status;
  result.request_id = received.request_id;
  return result;
}

}  // namespace strictly::detail
