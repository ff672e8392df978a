// Whatever a server sends, reading it ends without a fault, and a stream's outcome does not depend on where
// its bytes were cut.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <utility>

#include <strictly/chat/hosted/read_reply.hpp>

namespace {

strictly::turn read(strictly::api which, std::string_view bytes, std::size_t cut) {
  strictly::reply_stream reader{which};
  reader.feed(bytes.substr(0, cut));
  reader.feed(bytes.substr(cut));
  return std::move(reader).finish();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes{reinterpret_cast<const char*>(data), size};
  for (const auto which :
       {strictly::api::chat_completions, strictly::api::responses, strictly::api::messages}) {
    const strictly::turn whole = read(which, bytes, size);
    const strictly::turn halves = read(which, bytes, size / 2);
    if (whole.outcome.cause() != halves.outcome.cause() || whole.messages != halves.messages) std::abort();
  }
  return 0;
}
