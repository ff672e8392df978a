#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/json.hpp>

#include <strictly/chat/hosted/api.hpp>
#include <strictly/chat/hosted/wire_schema.hpp>
#include <strictly/chat/tools/request.hpp>
#include <strictly/detail/core/utf8.hpp>
#include <strictly/detail/json/view.hpp>
#include <strictly/detail/json/writer.hpp>
#include <strictly/dialect.hpp>

namespace strictly {

struct wire_options {
  strictly::api api = strictly::api::chat_completions;
  std::optional<strictly::dialect> dialect{};  // that of the API's own provider if empty
  bool stream = false;
};

namespace detail {

// A llama.cpp server has one grammar for a reply. Given a format, its model can make no call.
inline bool format_yields_to_tools(const request& asked, std::optional<dialect> target) {
  return target == dialect::llama_cpp && !asked.tools.empty() && asked.tool_choice.mode != tool_mode::none;
}

// What the three APIs' request bodies have in common.
class request_writer {
 public:
  request_writer(const request& asked, const answer_format& format, const wire_options& wire,
                 strict_mode_check fits_strict_mode)
      : asked_(&asked),
        format_(&format),
        schemas_(wire.api, wire.dialect, fits_strict_mode),
        is_stream_(wire.stream) {
    add("model", json_quoted(asked.model));
  }

  [[nodiscard]] const request& asked() const { return *asked_; }
  [[nodiscard]] bool is_stream() const { return is_stream_; }
  [[nodiscard]] const wire_schema& schemas() const { return schemas_; }

  void add(std::string_view key, std::string json) { members_.emplace_back(key, std::move(json)); }

  // Only OpenAI reads a choice that names tools. Other servers are sent just those tools instead.
  [[nodiscard]] bool can_name_tools() const { return schemas_.is_openai(); }

  void add_tools(bool only_chosen) {
    const tool_choice among{.names = only_chosen ? asked_->tool_choice.names : std::vector<std::string>{}};
    json_list entries;
    for (const any_tool& tool : asked_->tools) {
      if (among.allows(tool.name)) entries.add(schemas_.tool(tool));
    }
    add("tools", entries.array());
  }

  // The JSON of the answer's format; empty for prose.
  [[nodiscard]] std::string format() const {
    if (format_->kind == answer_kind::prose || format_yields_to_tools(*asked_, schemas_.target())) return {};
    if (format_->kind == answer_kind::json_object) return typed_object("json_object").object();
    return schemas_.format(*format_);
  }

  // A llama.cpp server never shows the schema to the model. This says it in words; else it is empty.
  [[nodiscard]] std::string format_prompt() const {
    if (!schemas_.is_llama_cpp() || format_->kind != answer_kind::schema || is_call_only()) return {};
    return wire_schema::prompt(*format_->shape);
  }

  [[nodiscard]] std::string finish() && {
    if (asked_->temperature) {
      if (!std::isfinite(*asked_->temperature)) throw std::invalid_argument{"temperature is not finite"};
      char digits[32];
      add("temperature", {digits, std::to_chars(digits, digits + sizeof digits, *asked_->temperature).ptr});
    }
    if (is_stream_) add("stream", "true");
    for (const auto& member : asked_->extra) add_extra(member.key(), member.value());
    json_list body;
    for (const auto& [key, json] : members_) {
      if (!is_valid_utf8(key)) throw std::invalid_argument{"a key of extra is not UTF-8"};
      if (!is_valid_utf8(json)) throw std::invalid_argument{"the request's \"" + key + "\" is not UTF-8"};
      body.add(key, json);
    }
    return body.object();
  }

 private:
  [[nodiscard]] bool is_call_only() const { return asked_->tool_choice.mode == tool_mode::required; }

  // Arrays and objects are joined with ours, as for a built-in tool or `text.verbosity`. Nothing of ours is
  // replaced, or a schema could be lost unseen.
  void add_extra(std::string_view key, const boost::json::value& value) {
    std::string json = boost::json::serialize(value);
    const auto ours = std::find_if(members_.begin(), members_.end(),
                                   [&](const auto& member) { return member.first == key; });
    if (ours == members_.end()) return add(key, std::move(json));
    std::string& text = ours->second;
    if (value.is_array() && text.front() == '[') {
      text = json_list{}.splice(text).splice(json).array();
    } else if (value.is_object() && text.front() == '{' && !shares_key(text, value.get_object())) {
      text = json_list{}.splice(text).splice(json).object();
    } else {
      throw std::invalid_argument{"extra sets \"" + std::string{key} + "\", which the request already sets"};
    }
  }

  static bool shares_key(std::string_view object, const boost::json::object& other) {
    const json_document ours{object};
    return std::any_of(other.begin(), other.end(),
                       [&](const auto& member) { return !ours.root()[member.key()].is_null(); });
  }

  const request* asked_;
  const answer_format* format_;
  wire_schema schemas_;
  bool is_stream_;
  std::vector<std::pair<std::string, std::string>> members_;
};

}  // namespace detail
}  // namespace strictly
