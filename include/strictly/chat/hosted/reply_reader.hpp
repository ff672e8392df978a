#pragma once

#include <string_view>
#include <utility>

#include <strictly/chat/hosted/turn_builder.hpp>
#include <strictly/chat/tools/reply.hpp>
#include <strictly/detail/json/view.hpp>

namespace strictly::detail {

// Reads one reply of one API: whole, or event by event.
class reply_reader {
 public:
  reply_reader() = default;
  reply_reader(const reply_reader&) = delete;
  reply_reader& operator=(const reply_reader&) = delete;
  virtual ~reply_reader() = default;

  // False if `body`, parsed from `text`, is no reply of this API.
  virtual bool read_body(json_view body, std::string_view text) = 0;
  virtual void read_event(json_view event) = 0;
  virtual turn finish() { return std::move(builder_).finish(usage_); }

  [[nodiscard]] turn_builder& builder() { return builder_; }

 protected:
  turn_builder builder_;
  usage usage_;
};

}  // namespace strictly::detail
