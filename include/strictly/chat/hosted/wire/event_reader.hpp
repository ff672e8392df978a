#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/detail/core/byte_order_mark.hpp>

namespace strictly::detail {

// The size of the first line of `text`, without its ending.
inline std::size_t line_size(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) -
                                  text.begin());
}

// Takes the next line off `rest`. Lines end in LF, CRLF or CR.
inline std::string_view take_line(std::string_view& rest) {
  const std::string_view line = rest.substr(0, line_size(rest));
  rest.remove_prefix(line.size());
  if (!rest.empty()) rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
  return line;
}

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
      const std::size_t end = line_size(bytes);
      line_.append(bytes.substr(0, end));
      if (end == bytes.size()) return;
      after_return_ = bytes[end] == '\r';
      bytes.remove_prefix(end + 1);
      if (!end_line()) continue;
      on_event(std::string_view{data_});
      data_.clear();
    }
  }

 private:
  // True if the line ends an event, which is then in `data_`.
  bool end_line() {
    std::string_view line = line_;
    if (std::exchange(first_line_, false)) line = without_byte_order_mark(line);
    const bool ends_event = line.empty() && !data_.empty();
    if (ends_event) {
      data_.pop_back();
    } else if (line.starts_with("data:")) {
      line.remove_prefix(line.starts_with("data: ") ? 6 : 5);
      line_.erase(0, line_.size() - line.size()).push_back('\n');
      // An event may be as large as the whole reply, so its first line is not copied.
      data_.empty() ? data_.swap(line_) : void(data_.append(line_));
    }
    line_.clear();
    return ends_event;
  }

  std::string line_;
  std::string data_;

  bool after_return_ = false;
  bool first_line_ = true;
};

}  // namespace strictly::detail
