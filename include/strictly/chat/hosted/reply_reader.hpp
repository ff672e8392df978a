#pragma once

#include <strictly/chat/hosted/api.hpp>
#include <strictly/chat/tools/stream_events.hpp>

namespace strictly::detail {

enum class stream_state : std::uint8_t {
  open,
  answered,  // the model has finished, and counts of tokens may follow
  closed,    // the last event has come
};

// Reads one reply of one API. `finish` uses it up.
class reply_reader {
 public:
  virtual ~reply_reader() = default;

  // Takes the next bytes of a stream.
  virtual stream_state feed(std::string_view bytes) = 0;
  // Gives the reason why no more bytes will come. It is ignored if the model had finished.
  virtual void interrupt(outcome<prose> reason) = 0;
  // Takes a reply that is not streamed.
  virtual void read_whole(std::string_view body) = 0;
  virtual turn finish() = 0;
};

}  // namespace strictly::detail
