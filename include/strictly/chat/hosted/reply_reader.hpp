#pragma once

#include <strictly/chat/hosted/api.hpp>
#include <strictly/chat/tools/stream_events.hpp>

namespace strictly::detail {

// Reads one reply of one API. Either of the `finish` functions uses it up.
class reply_reader {
 public:
  virtual ~reply_reader() = default;

  // Takes the next bytes of a stream.
  virtual void feed(std::string_view bytes) = 0;
  // Gives the reason why no more bytes will come. It is ignored if the model had finished.
  virtual void interrupt(outcome<prose> reason) = 0;
  virtual turn finish_stream() = 0;
  // Reads a reply that is not streamed.
  virtual turn finish_with(std::string_view body) = 0;
};

}  // namespace strictly::detail
