#pragma once

// Turns tools, calls and results into the plain messages that a local model's chat template takes.

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/chat/tools/call_format.hpp>
#include <strictly/chat/tools/request.hpp>
#include <strictly/detail/core/utf8.hpp>
#include <strictly/detail/emit/schema_writer.hpp>
#include <strictly/detail/json/escapes.hpp>

namespace strictly {

// Text for a prompt that knows which of its parts are markup. Only those may be read for special tokens.
class prompt_text {
 public:
  struct part {
    std::string text;
    bool is_markup = false;
  };

  prompt_text& add(std::string_view text, bool is_markup = false) {
    if (text.empty()) return *this;
    if (parts_.empty() || parts_.back().is_markup != is_markup) parts_.push_back({{}, is_markup});
    parts_.back().text.append(text);
    return *this;
  }
  prompt_text& add_markup(std::string_view text) { return add(text, true); }
  prompt_text& add(const prompt_text& more) {
    for (const part& next : more.parts_) add(next.text, next.is_markup);
    return *this;
  }

  [[nodiscard]] bool empty() const { return parts_.empty(); }
  [[nodiscard]] const std::vector<part>& parts() const { return parts_; }
  [[nodiscard]] std::string str() const {
    std::string whole;
    for (const part& next : parts_) whole += next.text;
    return whole;
  }

 private:
  std::vector<part> parts_;
};

struct prompt_message {
  std::string role;
  prompt_text content{};
};

namespace detail {

inline void add_call(prompt_text& out, const call_format& format, answer_kind answer, std::string_view name,
                     std::string_view arguments) {
  std::string object = "{";
  append_quoted(object, format.name_key);
  append_quoted(object.append(": "), name);
  append_quoted(object.append(", "), format.arguments_key);
  object.append(": ").append(arguments).append("}");
  if (!format.open_is_optional || answer != answer_kind::prose) out.add_markup(format.open);
  out.add(object).add_markup(format.close);
}

inline void add_message(prompt_text& out, const message& said, const call_format& format,
                        answer_kind answer) {
  if (said.role == role::tool) {
    out.add_markup(format.result_open).add(said.text).add_markup(format.result_close);
    return;
  }
  out.add(said.text.empty() ? said.refusal : said.text);
  for (const tool_call& call : said.calls) {
    const bool is_first = &call == said.calls.data();
    out.add_markup(!is_first ? std::string_view{format.separator} : said.text.empty() ? "" : "\n");
    add_call(out, format, answer, call.name, arguments_of(call));
  }
}

inline std::string role_name(role speaker, const call_format& format) {
  switch (speaker) {
    case role::system: return "system";
    case role::user: return "user";
    case role::assistant: return "assistant";
    case role::tool: break;
  }
  return format.result_role;
}

inline void check_local_message(const message& said, std::size_t index) {
  const auto is_text = [](const tool_call& call) { return is_valid_utf8(call.name + call.arguments); };
  const bool is_utf8 = is_valid_utf8(said.text) && is_valid_utf8(said.refusal) &&
                       std::all_of(said.calls.begin(), said.calls.end(), is_text);
  if (is_utf8 && said.images.empty()) return;
  throw std::invalid_argument{
      "strictly: message " + std::to_string(index) +
      (is_utf8 ? " has an image, and a local model takes only text" : " is not UTF-8")};
}

}  // namespace detail

// Describes the tools among `choice.names` and how to call them; empty if there are none. It does not depend
// on `choice.mode`, which the mask enforces, so the turns of one conversation share a cached prefix.
[[nodiscard]] inline prompt_text tool_prompt(const tool_set& tools, const call_format& format,
                                             const tool_choice& choice = {},
                                             answer_kind answer = answer_kind::prose) {
  const tool_choice listed = tool_choice::automatic(choice.names);
  std::string list;
  for (const any_tool& tool : tools) {
    if (!listed.allows(tool.name)) continue;
    detail::append_quoted(list.append(R"({"name":)"), tool.name);
    if (!tool.description.empty()) detail::append_quoted(list.append(R"(,"description":)"), tool.description);
    detail::append_schema(list.append(R"(,"parameters":)"), *tool.arguments, dialect::standard, true);
    list.append("}\n");
  }
  prompt_text out;
  if (list.empty()) return out;
  out.add("You can call these tools:\n")
      .add_markup(format.tools_open)
      .add(list)
      .add_markup(format.tools_close);
  out.add("\nWrite each call in this form, and wait for its result:\n");
  detail::add_call(out, format, answer, "the tool's name", "{its arguments}");
  return out;
}

// A request as messages of text alone. The tool prompt and then `instructions` end the opening system
// message. Neighbours of one role are joined, as many templates want roles to alternate. Throws
// `std::invalid_argument` for an image, or for text that is not UTF-8.
[[nodiscard]] inline std::vector<prompt_message> prompt_messages(const request& asked,
                                                                 const call_format& format,
                                                                 answer_kind answer = answer_kind::prose,
                                                                 std::string_view instructions = {}) {
  std::vector<prompt_message> messages;
  const auto next_of = [&](role speaker) -> prompt_text& {
    std::string name = detail::role_name(speaker, format);
    if (messages.empty() || messages.back().role != name) messages.push_back({std::move(name)});
    prompt_text& content = messages.back().content;
    return content.add(content.empty() ? "" : speaker == role::tool ? "\n" : "\n\n");
  };
  std::size_t index = 0;
  const auto add_next = [&] {
    const message& said = asked.messages[index];
    detail::check_local_message(said, index++);
    detail::add_message(next_of(said.role), said, format, answer);
  };
  while (index != asked.messages.size() && asked.messages[index].role == role::system) add_next();
  const prompt_text tools = tool_prompt(asked.tools, format, asked.tool_choice, answer);
  if (!tools.empty()) next_of(role::system).add(tools);
  if (!instructions.empty()) next_of(role::system).add(instructions);
  while (index != asked.messages.size()) add_next();
  return messages;
}

}  // namespace strictly
