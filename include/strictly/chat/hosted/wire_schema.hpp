#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <strictly/chat/hosted/api.hpp>
#include <strictly/chat/tools/request.hpp>
#include <strictly/detail/emit/api_wrappers.hpp>
#include <strictly/detail/emit/prompt_writer.hpp>
#include <strictly/detail/reflect/limited_shape.hpp>
#include <strictly/dialect.hpp>

namespace strictly::detail {

// Whether a provider takes this run-time schema in strict mode. A pointer, so that only programs that build
// requests compile a schema parser.
using strict_mode_check = bool (*)(std::string_view schema, dialect target);

// Writes tools and formats for one API and one server.
class wire_schema {
 public:
  wire_schema(api which, std::optional<dialect> target, strict_mode_check fits_strict_mode)
      : form_(form_of(which)),
        dialect_(target.value_or(which == api::messages ? dialect::anthropic : dialect::openai)),
        fits_strict_mode_(fits_strict_mode) {}

  [[nodiscard]] dialect target() const { return dialect_; }
  [[nodiscard]] bool is_openai() const { return detail::is_openai(dialect_); }
  [[nodiscard]] bool is_llama_cpp() const { return dialect_ == dialect::llama_cpp; }

  [[nodiscard]] std::string tool(const any_tool& entry) const {
    std::string json;
    append_tool(json, entry.name, entry.description, *entry.arguments, dialect_, form_);
    check(json, entry.name, *entry.arguments, true);
    return json;
  }

  [[nodiscard]] std::string format(const answer_format& answer) const {
    const shape& value = *answer.shape;
    std::string json;
    append_format(json, answer.name, value.nodes[value.root].description, value, dialect_, form_);
    check(json, answer.name, value, form_ != api_form::messages);
    return json;
  }

  [[nodiscard]] static std::string prompt(const shape& value) {
    std::string text;
    append_prompt(text, value, false);
    return text;
  }

 private:
  static api_form form_of(api which) {
    if (which == api::chat_completions) return api_form::chat;
    return which == api::responses ? api_form::responses : api_form::messages;
  }

  // A type past the provider's limits is the programmer's mistake. A run-time schema is someone else's, so
  // outside the strict subset it goes as a hint; the reply is checked all the same.
  void check(std::string& json, std::string_view name, const shape& value, bool ends_in_strict) const {
    if (value.source.empty()) return throw_unless_accepted(value, dialect_, name);
    std::erase_if(json, [](char c) { return c == '\n' || c == '\r'; });  // a Batch request is one line
    constexpr std::string_view strict = "true";
    if (ends_in_strict && !fits_strict_mode_(value.source, dialect_)) {
      json.replace(json.rfind(strict), strict.size(), "false");
    }
  }

  api_form form_;
  dialect dialect_;
  strict_mode_check fits_strict_mode_;
};

}  // namespace strictly::detail
