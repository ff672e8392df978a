#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <strictly/detail/core/byte_order_mark.hpp>
#include <strictly/detail/core/inlining.hpp>
#include <strictly/detail/core/utf8.hpp>
#include <strictly/detail/json/byte_kind.hpp>
#include <strictly/detail/json/byte_runs.hpp>
#include <strictly/detail/json/token.hpp>
#include <strictly/detail/number/decimal.hpp>
#include <strictly/parse_options.hpp>

namespace strictly::detail {

// Cuts JSON text into tokens and checks its syntax. It stops at any byte and resumes when the text has
// grown, and it can go back to the start of a value, which is how variants are read without a tree.
class scanner {
 public:
  explicit scanner(std::uint32_t max_depth) : max_depth_(max_depth) {}

  // `text` begins with all that was given before. `whole` says that no more will come.
  void extend(std::string_view text, bool whole) {
    text_ = text;
    whole_ = whole;
  }

  json_token next() {
    if (state_ > expect::after_value) return resume();
    for (;;) {
      const std::size_t at = start_ = at_ = skip_space(at_);
      if (at == text_.size()) return is_complete() ? json_token::end : starved();
      const char c = text_[at];
      if (state_ <= expect::first_value)
        return c == ']' && state_ != expect::value ? close(c) : begin_value(c);
      if (state_ == expect::after_value) {
        if (c != ',' || open_.empty()) return close(c);
        state_ = open_.back() == '}' ? expect::key : expect::value;
      } else if (state_ == expect::colon) {
        if (c != ':') return fail(parse_errc::syntax, "expected ':' after the key");
        state_ = expect::value;
      } else {
        return c == '}' && state_ == expect::first_key ? close(c) : begin_key(c);
      }
      at_ = at + 1;
    }
  }

  // Between an object's members: passes the next key and its colon if that is `name`, which needs no escapes.
  STRICTLY_INLINE bool skip_key(std::string_view name) {
    std::size_t at = at_;
    if (state_ == expect::after_value && (at == text_.size() || text_[at++] != ',')) return false;
    at = skip_space(at);
    if (text_.size() - at < name.size() + 3) return false;
    const char* const key = text_.data() + at;
    if (key[0] != '"' || key[name.size() + 1] != '"' || key[name.size() + 2] != ':' ||
        !has_bytes(key + 1, name)) {
      return false;
    }
    at_ = at + name.size() + 3;
    state_ = expect::value;
    return true;
  }

  // The last scalar or key, decoded. Inside a string, its whole characters so far.
  [[nodiscard]] std::string_view value() const { return value_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  // The last token lies between these two offsets.
  [[nodiscard]] std::size_t start() const { return start_; }
  [[nodiscard]] std::size_t position() const { return at_; }
  [[nodiscard]] std::size_t depth() const { return open_.size(); }
  [[nodiscard]] bool in_string() const { return state_ == expect::rest_of_string; }
  [[nodiscard]] bool is_complete() const { return state_ == expect::after_value && open_.empty(); }
  [[nodiscard]] parse_errc fault() const { return fault_; }
  [[nodiscard]] const char* cause() const { return cause_; }

  // Goes to the first byte of a value that has `depth` containers around it.
  void go_to_value(std::size_t offset, std::size_t depth) {
    at_ = offset;
    open_.resize(depth);
    state_ = expect::value;
  }

  // Leaves the container that has just opened, which is known to end at `offset`.
  void skip_container(std::size_t offset) {
    at_ = offset;
    open_.pop_back();
    state_ = expect::after_value;
  }

 private:
  enum class expect : std::uint8_t {
    value,
    first_value,
    key,
    first_key,
    colon,
    after_value,
    first_byte,
    rest_of_string,
    rest_of_key,
    rest_of_number,
    nothing
  };

  static bool is_space(char c) { return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t'); }
  static bool is_digit(char c) { return c >= '0' && c <= '9'; }

  [[nodiscard]] std::size_t skip_space(std::size_t at) const {
    while (at != text_.size() && is_space(text_[at])) ++at;
    return at;
  }

  [[nodiscard]] std::size_t skip_digits(std::size_t at) const {
    while (at != text_.size() && is_digit(text_[at])) ++at;
    return at;
  }

  [[nodiscard]] std::string_view between(std::size_t first, std::size_t last) const {
    return {text_.data() + first, last - first};
  }
  [[nodiscard]] std::string_view rest() const { return between(at_, text_.size()); }

  json_token fail(parse_errc fault, const char* cause) {
    fault_ = fault;
    cause_ = cause;
    state_ = expect::nothing;
    return json_token::failed;
  }

  json_token starved() {
    return whole_ ? fail(parse_errc::unexpected_end, "the text ends before the value does")
                  : json_token::more;
  }

  STRICTLY_NOINLINE json_token resume() {
    if (state_ == expect::nothing) return json_token::failed;
    if (state_ == expect::rest_of_number) return scan_any_number();
    if (state_ != expect::first_byte) return scan_string();
    if (text_.starts_with(byte_order_mark)) {
      at_ = byte_order_mark.size();
    } else if (byte_order_mark.starts_with(text_)) {
      return starved();
    }
    state_ = expect::value;
    return next();
  }

  json_token begin_key(char c) {
    return c == '"' ? begin_string(expect::rest_of_key) : fail(parse_errc::syntax, "expected a quoted key");
  }

  STRICTLY_INLINE json_token begin_value(char c) {
    // Tests predict better than a jump table does.
    if (c == '"') return begin_string(expect::rest_of_string);
    if (is_digit(c) || c == '-') return begin_number(c);
    if (c == '{') return open('}', expect::first_key, json_token::object);
    if (c == '[') return open(']', expect::first_value, json_token::array);
    return c == 'n' ? scan_word("null", json_token::null)
                    : scan_word(c == 't' ? "true" : "false", json_token::boolean);
  }

  json_token open(char closer, expect first, json_token kind) {
    if (open_.size() == max_depth_) return fail(parse_errc::too_deep, "nested deeper than max_depth");
    open_.push_back(closer);
    state_ = first;
    ++at_;
    return kind;
  }

  json_token close(char c) {
    if (open_.empty()) return fail(parse_errc::syntax, "text follows the value");
    if (c != open_.back()) {
      return fail(parse_errc::syntax, open_.back() == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
    }
    skip_container(at_ + 1);
    return json_token::close;
  }

  json_token scan_word(std::string_view word, json_token kind) {
    if (rest().size() >= word.size() && has_bytes(rest().data(), word))
      return end_scalar(kind, at_ + word.size());
    return word.starts_with(rest()) ? starved() : fail(parse_errc::syntax, "expected a JSON value");
  }

  static bool is_number_byte(char c) { return is_kind(c, byte_kind::within_number); }

  // Takes digits with an optional fraction itself, and leaves anything else to `scan_any_number`.
  STRICTLY_INLINE json_token begin_number(char c) {
    const std::size_t first = start_ + (c == '-' ? 1U : 0U);
    std::size_t at = skip_digits(first);
    if (at == first || at == text_.size() || (text_[first] == '0' && at != first + 1))
      return scan_any_number();
    if (text_[at] == '.') at = skip_digits(at + 1);
    if (at == text_.size() || text_[at - 1] == '.' || is_number_byte(text_[at])) return scan_any_number();
    return end_scalar(json_token::number, at);
  }

  json_token end_scalar(json_token kind, std::size_t end) {
    value_ = between(start_, end);
    at_ = end;
    state_ = expect::after_value;
    return kind;
  }

  STRICTLY_NOINLINE json_token scan_any_number() {
    while (at_ != text_.size() && is_number_byte(text_[at_])) ++at_;
    state_ = expect::rest_of_number;
    // Only at the root does the end of the text end a number.
    if (at_ == text_.size() && (!whole_ || !open_.empty())) return starved();
    return scan_number(between(start_, at_)) ? end_scalar(json_token::number, at_)
                                             : fail(parse_errc::syntax, "not a JSON number");
  }

  STRICTLY_INLINE json_token begin_string(expect state) {
    const std::size_t first = at_ + 1;
    const std::size_t at = skip_plain(text_, first);
    state_ = state;
    at_ = at;
    if (at != text_.size() && text_[at] == '"') {
      value_ = between(first, at);
      return end_string();
    }
    run_ = first;
    decoded_.clear();
    return scan_string();
  }

  json_token end_string() {
    ++at_;
    const bool is_key = state_ == expect::rest_of_key;
    state_ = is_key ? expect::colon : expect::after_value;
    return is_key ? json_token::key : json_token::string;
  }

  STRICTLY_NOINLINE json_token scan_string() {
    json_token stop = json_token::string;
    while (stop == json_token::string) {
      at_ = skip_plain(text_, at_);
      if (at_ == text_.size()) {
        stop = starved();
      } else if (text_[at_] == '"') {
        break;
      } else {
        stop = text_[at_] == '\\' ? scan_escape() : scan_characters();
      }
    }
    // A string without escapes is never copied.
    value_ = decoded_.empty() ? between(run_, at_) : keep_run();
    return stop == json_token::string ? end_string() : stop;
  }

  std::string_view keep_run() {
    decoded_.append(between(run_, at_));
    run_ = at_;
    return decoded_;
  }

  json_token scan_characters() {
    if ((text_[at_] & 0x80) == 0) return fail(parse_errc::syntax, "a control character must be escaped");
    for (std::size_t at = at_; at != text_.size() && (text_[at] & 0x80) != 0; at_ = at) {
      if (read_utf8(text_, at) != bad_utf8) continue;
      const bool is_cut = rest().size() < utf8_size_from_lead(static_cast<unsigned char>(text_[at_])) &&
                          count_code_points(rest()) == 1;
      return is_cut ? starved() : fail(parse_errc::bad_unicode, "not valid UTF-8");
    }
    return json_token::string;
  }

  json_token scan_escape() {
    const std::string_view escape = rest();
    if (escape.size() < 2) return starved();
    char32_t c = 0;
    std::size_t size = 2;
    if (escape[1] == 'u') {
      size = 6;
      if (const json_token stop = scan_code_unit(escape, c); stop != json_token::string) return stop;
      if (is_high_surrogate(c) && std::string_view{"\\u"}.starts_with(escape.substr(6, 2))) {
        char32_t low = 0;
        size = 12;
        if (const json_token stop = scan_code_unit(escape.substr(6), low); stop != json_token::string)
          return stop;
        if (is_low_surrogate(low)) c = join_surrogates(c, low);
      }
      if (is_surrogate(c)) return fail(parse_errc::bad_unicode, "a surrogate escape has no partner");
    } else {
      const std::size_t letter = std::string_view{"\"\\/bfnrt"}.find(escape[1]);
      if (letter == std::string_view::npos) return fail(parse_errc::syntax, "not a JSON escape");
      c = static_cast<char32_t>("\"\\/\b\f\n\r\t"[letter]);
    }
    keep_run();
    append_utf8(decoded_, c);
    run_ = at_ += size;
    return json_token::string;
  }

  json_token scan_code_unit(std::string_view escape, char32_t& unit) {
    for (std::size_t i = 2; i != 6; ++i) {
      if (i >= escape.size()) return starved();
      const int digit = hex_value(escape[i]);
      if (digit < 0) return fail(parse_errc::syntax, "\\u needs four hexadecimal digits");
      unit = unit << 4 | static_cast<char32_t>(digit);
    }
    return json_token::string;
  }

  std::string_view text_;
  std::string_view value_;
  std::size_t at_ = 0;
  std::size_t start_ = 0;
  std::size_t run_ = 0;  // a string's bytes from here on are not yet in `decoded_`
  std::string open_;     // the closing bracket of each open container
  std::string decoded_;
  const char* cause_ = "";
  std::uint32_t max_depth_;
  expect state_ = expect::first_byte;
  parse_errc fault_{};
  bool whole_ = false;
};

}  // namespace strictly::detail
