#pragma once

#include <string_view>

#include <strictly/detail/core/table.hpp>
#include <strictly/detail/json/scanner.hpp>

namespace strictly::detail {

// Follows the syntax of a text that arrives in pieces, and reads each byte once.
class growing_json {
 public:
  // `text` begins with all that was given before.
  growing_json& read(std::string_view text) {
    tokens_.extend(text, false);
    for (json_token next{}; !is_broken_ && next < json_token::end;) {
      next = tokens_.next();
      is_broken_ = next == json_token::failed;
      ends_in_bracket_ = next == json_token::close || (ends_in_bracket_ && next >= json_token::end);
    }
    return *this;
  }

  // Whether it is a whole array or object, to which nothing can be added.
  [[nodiscard]] bool is_closed() const { return !is_broken_ && ends_in_bracket_ && tokens_.is_complete(); }
  // Whether nothing that follows can make it JSON.
  [[nodiscard]] bool is_broken() const { return is_broken_; }

 private:
  scanner tokens_{unbounded};
  bool ends_in_bracket_ = false;
  bool is_broken_ = false;
};

inline bool is_closed_json(std::string_view text) { return growing_json{}.read(text).is_closed(); }

}  // namespace strictly::detail
