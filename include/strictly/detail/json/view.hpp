#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <strictly/detail/json/document.hpp>
#include <strictly/detail/json/writer.hpp>

namespace strictly::detail {

// Reads JSON in which any member may be absent, null or of another type: all of these read as empty.
class json_view {
 public:
  json_view(const document& json, value_id id) : json_(&json), id_(id) {}

  [[nodiscard]] json_view operator[](std::string_view key) const { return {*json_, json_->find(id_, key)}; }

  [[nodiscard]] bool is_null() const { return id_ == none || json_->is(id_, json_kind::null); }
  [[nodiscard]] bool is_object() const { return json_->is(id_, json_kind::object); }
  [[nodiscard]] bool is_array() const { return json_->is(id_, json_kind::array); }
  [[nodiscard]] bool is_string() const { return json_->is(id_, json_kind::string); }

  // The key of a member that exists.
  [[nodiscard]] std::string_view key() const { return json_->key(id_); }
  // A string's content.
  [[nodiscard]] std::string_view text() const { return is_string() ? json_->text(id_) : ""; }
  // A string's content, or any other value's JSON.
  [[nodiscard]] std::string_view spelled() const { return is_null() ? "" : json_->text(id_); }
  // The JSON of a value that exists, exactly as it was written.
  [[nodiscard]] std::string_view raw() const { return id_ == none ? "" : json_->raw(id_); }
  // The same without whitespace; empty for null.
  [[nodiscard]] std::string compact() const { return is_null() ? "" : compact_json(raw()); }

  // Tools that rewrite JSON turn 3 into 3.0 or "3".
  [[nodiscard]] std::uint64_t count(std::uint64_t otherwise = 0) const {
    const std::string_view digits = spelled();
    double number = -1;
    const char* const end = std::from_chars(digits.begin(), digits.end(), number).ptr;
    return end == digits.end() && number >= 0 && number < 0x1p63 ? static_cast<std::uint64_t>(number)
                                                                 : otherwise;
  }

  [[nodiscard]] std::vector<json_view> items() const { return children(is_array()); }
  [[nodiscard]] std::vector<json_view> members() const { return children(is_object()); }

 private:
  [[nodiscard]] std::vector<json_view> children(bool has_any) const {
    std::vector<json_view> all;
    for (const value_id child : json_->children(has_any ? id_ : none)) all.emplace_back(*json_, child);
    return all;
  }

  const document* json_;
  value_id id_;
};

// Reads the root's members or elements, and nothing inside them. The depth is that of any decoded text.
inline constexpr document_options only_top_level{
    .max_depth = 2048,
    .is_opaque = [](const document& /*json*/, value_id container) { return container != 0; }};

// A text that may or may not be JSON; if not, its root reads as null. The text must outlive this.
class json_document {
 public:
  explicit json_document(std::string_view text, const document_options& options = {})
      : result_(json_.read(text, options)) {}

  [[nodiscard]] json_view root() const { return {json_, json_.root()}; }

  [[nodiscard]] bool is_past_limit() const { return !result_ && result_.error().is_past_limit; }

  // Why the text is no JSON object.
  [[nodiscard]] std::string problem() const { return result_ ? "not an object" : result_.error().cause; }

 private:
  document json_;
  std::expected<void, json_fault> result_;
};

}  // namespace strictly::detail
