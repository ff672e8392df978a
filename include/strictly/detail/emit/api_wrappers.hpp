#pragma once

#include <cstdint>
#include <string_view>

#include <strictly/detail/core/static_text.hpp>
#include <strictly/detail/emit/schema_writer.hpp>
#include <strictly/detail/json/escapes.hpp>
#include <strictly/dialect.hpp>

// The JSON that each API wants around a schema. `out` takes `append(const char*, size)`.

namespace strictly::detail {

template <class Text>
constexpr void append_named_schema(Text& out, std::string_view name, std::string_view description,
                                   std::string_view key, const shape& value, dialect target) {
  append_literal(out, "\"name\":");
  append_quoted(out, name);
  if (!description.empty()) {
    append_literal(out, ",\"description\":");
    append_quoted(out, description);
  }
  append_literal(out, ",");
  append_quoted(out, key);
  append_literal(out, ":");
  append_schema(out, value, target);
}

// One entry of `tools`; for Gemini, of `functionDeclarations`.
template <class Text>
constexpr void append_tool(Text& out, std::string_view name, std::string_view description, const shape& value,
                           dialect target, api_form form, bool is_strict = true) {
  append_view(out, form == api_form::chat        ? R"({"type":"function","function":{)"
                   : form == api_form::responses ? R"({"type":"function",)"
                                                 : "{");
  append_named_schema(out, name, description,
                      form == api_form::messages ? "input_schema"
                      : form == api_form::gemini ? "parametersJsonSchema"
                                                 : "parameters",
                      value, target);
  if (form != api_form::gemini) append_view(out, is_strict ? ",\"strict\":true" : ",\"strict\":false");
  append_view(out, form == api_form::chat ? "}}" : "}");
}

template <class Text>
constexpr void append_tool(Text& out, std::string_view name, std::string_view description, const shape& value,
                           dialect target) {
  append_tool(out, name, description, value, target, tool_form_of(target));
}

// Chat Completions' `response_format`, Responses' `text.format` or Messages' `output_config.format`. Gemini's
// own API takes a bare schema, so it gets the form of its OpenAI-compatible one.
template <class Text>
constexpr void append_format(Text& out, std::string_view name, std::string_view description,
                             const shape& value, dialect target, api_form form, bool is_strict = true) {
  append_literal(out, R"({"type":"json_schema",)");
  if (form == api_form::messages) {
    append_literal(out, "\"schema\":");
    append_schema(out, value, target);
    return append_literal(out, "}");
  }
  if (form != api_form::responses) append_literal(out, "\"json_schema\":{");
  append_named_schema(out, name, description, "schema", value, target);
  append_view(out, is_strict ? ",\"strict\":true}" : ",\"strict\":false}");
  if (form != api_form::responses) append_literal(out, "}");
}

// What a type's shape can be written as.
enum class schema_use : std::uint8_t { schema, response_format, text_format, tool_definition };

template <class Text>
constexpr void append_for_use(Text& out, const shape& value, dialect target, schema_use use) {
  const shape_node& root = value.nodes[value.root];
  if (use == schema_use::schema) return append_schema(out, value, target);
  if (use == schema_use::tool_definition) return append_tool(out, root.name, root.description, value, target);
  const api_form form = target == dialect::anthropic     ? api_form::messages
                        : use == schema_use::text_format ? api_form::responses
                                                         : api_form::chat;
  append_format(out, root.name, root.description, value, target, form);
}

}  // namespace strictly::detail
