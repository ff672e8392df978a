#pragma once

#include <charconv>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include <boost/json.hpp>

#include <strictly/detail/core/byte_order_mark.hpp>

namespace strictly::detail {

// Reads a provider's envelope, where any member may be absent, null or of another type: all read as empty.
class json_view {
 public:
  json_view() = default;
  json_view(const boost::json::value& value) : value_(&value) {}

  [[nodiscard]] json_view operator[](std::string_view key) const {
    const boost::json::value* member = is_object() ? value_->get_object().if_contains(key) : nullptr;
    return member != nullptr ? json_view{*member} : json_view{};
  }

  [[nodiscard]] bool is_null() const { return value_ == nullptr || value_->is_null(); }
  [[nodiscard]] bool is_object() const { return value_ != nullptr && value_->is_object(); }
  [[nodiscard]] bool is_array() const { return value_ != nullptr && value_->is_array(); }
  [[nodiscard]] bool is_string() const { return value_ != nullptr && value_->is_string(); }

  [[nodiscard]] std::string_view text() const {
    return is_string() ? std::string_view{value_->get_string()} : std::string_view{};
  }

  // Tools that rewrite JSON turn 3 into 3.0 or "3".
  [[nodiscard]] std::uint64_t count(std::uint64_t otherwise = 0) const {
    if (is_null()) return otherwise;
    boost::system::error_code failure;
    auto number = value_->to_number<std::uint64_t>(failure);
    if (!failure) return number;
    const std::string_view digits = text();
    const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return problem == std::errc{} && end == digits.data() + digits.size() ? number : otherwise;
  }

  [[nodiscard]] std::span<const boost::json::value> items() const {
    if (!is_array()) return {};
    return {value_->get_array().data(), value_->get_array().size()};
  }

  // Empty for null.
  [[nodiscard]] std::string serialized() const { return is_null() ? "" : boost::json::serialize(*value_); }

  // A string's content, or any other value's JSON.
  [[nodiscard]] std::string spelled() const { return is_string() ? std::string{text()} : serialized(); }

  [[nodiscard]] bool equals(json_view other) const {
    return is_null() || other.is_null() ? is_null() == other.is_null() : *value_ == *other.value_;
  }

 private:
  const boost::json::value* value_ = nullptr;
};

// Envelopes hold schemas and tool arguments, which nest deeper than Boost.JSON's default of 32.
inline boost::json::parse_options envelope_limits() {
  boost::json::parse_options limits;
  limits.max_depth = 512;
  return limits;
}

// Parses one envelope. A stream's usual event fits the buffer, and so allocates nothing.
class json_document {
 public:
  explicit json_document(std::string_view text)
      : root_(boost::json::parse(without_byte_order_mark(text), failure_, &memory_, envelope_limits())) {}

  [[nodiscard]] json_view root() const { return root_; }

  // Why the text is no JSON object.
  [[nodiscard]] std::string problem() const { return failure_ ? failure_.message() : "not an object"; }

 private:
  unsigned char buffer_[2048];
  boost::json::monotonic_resource memory_{buffer_};
  boost::system::error_code failure_;
  boost::json::value root_;
};

}  // namespace strictly::detail
