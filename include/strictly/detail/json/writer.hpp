#pragma once

#include <string>
#include <string_view>

#include <strictly/detail/json/escapes.hpp>

namespace strictly::detail {

inline std::string json_quoted(std::string_view text) {
  std::string out;
  append_quoted(out, text);
  return out;
}

// Valid JSON without the whitespace between its tokens. Numbers and strings keep their spelling.
inline std::string compact_json(std::string_view json) {
  std::string out;
  bool in_string = false;
  for (std::size_t at = 0; at != json.size(); ++at) {
    if (in_string || static_cast<unsigned char>(json[at]) > ' ') out.push_back(json[at]);
    if (json[at] == '"') in_string = !in_string;
    if (json[at] == '\\') out.push_back(json[++at]);
  }
  return out;
}

// The inside of a JSON array or object. Requests are joined from text rather than built as values, so that
// a schema keeps the exact digits of its bounds.
class json_list {
 public:
  json_list& add(std::string_view json) {
    separate();
    text_.append(json);
    return *this;
  }

  json_list& add(std::string_view key, std::string_view json) {
    separate();
    append_quoted(text_, key);
    text_.append(":").append(json);
    return *this;
  }

  json_list& add_text(std::string_view key, std::string_view text) {
    append_quoted(add(key, {}).text_, text);
    return *this;
  }

  // Adds the elements of an array, or the members of an object, given as compact JSON.
  json_list& splice(std::string_view json) {
    return json.size() > 2 ? add(json.substr(1, json.size() - 2)) : *this;
  }

  [[nodiscard]] bool empty() const { return text_.empty(); }
  [[nodiscard]] std::string array() const { return '[' + text_ + ']'; }
  [[nodiscard]] std::string object() const { return '{' + text_ + '}'; }

 private:
  void separate() {
    if (!text_.empty()) text_.push_back(',');
  }

  std::string text_;
};

// An object that begins with its `type`, as most in these APIs do.
inline json_list typed_object(std::string_view type) { return json_list{}.add_text("type", type); }

}  // namespace strictly::detail
