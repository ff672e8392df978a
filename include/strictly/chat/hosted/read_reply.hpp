#pragma once

#include <strictly/chat/hosted/api.hpp>
#include <strictly/chat/hosted/turn_reader.hpp>
#include <strictly/chat/tools/answer.hpp>

namespace strictly {

// Reads a whole reply, whatever its status, and checks its answer against every constraint.
template <class T = prose, class Identity = detail::identity_of<T>>
reply<T> read_reply(const http_reply& received, api which = api::chat_completions,
                    const answer_options<T, Identity>& options = {}) {
  return detail::check_turn(detail::read_turn(which, received), options);
}

}  // namespace strictly
