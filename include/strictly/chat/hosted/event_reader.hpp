#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/detail/core/byte_order_mark.hpp>

namespace strictly::detail {

// Splits server-sent events, however the bytes are cut, and looks at each byte once. Only `data` fields
// matter: every API read here repeats an event's name in its data.
class event_reader {
 public:
  // Calls `on_event(data)` for each event that `bytes` completes.
  template <class Handler>
  void feed(std::string_view bytes, const Handler& on_event) {
    while (!bytes.empty()) {
      if (std::exchange(after_return_, false) && bytes.front() == '\n') {
        bytes.remove_prefix(1);
        continue;
      }
      std::size_t end = 0;
      while (end != bytes.size() && bytes[end] != '\n' && bytes[end] != '\r') ++end;
      line_.append(bytes.substr(0, end));
      if (end == bytes.size()) return;
      after_return_ = bytes[end] == '\r';
      bytes.remove_prefix(end + 1);
      if (end_line()) on_event(std::string_view{event_});
    }
  }

 private:
  // True if the line ends an event, which is then in `event_`.
  bool end_line() {
    std::string_view line = line_;
    if (std::exchange(first_line_, false)) line = without_byte_order_mark(line);
    const bool ends_event = line.empty() && !data_.empty();
    if (ends_event) {
      data_.pop_back();
      event_.swap(data_);
      data_.clear();
    } else if (line.starts_with("data:")) {
      line.remove_prefix(line.starts_with("data: ") ? 6 : 5);
      data_.append(line).push_back('\n');
    }
    line_.clear();
    return ends_event;
  }

  std::string line_;
  std::string data_;
  std::string event_;
  bool after_return_ = false;
  bool first_line_ = true;
};

}  // namespace strictly::detail
