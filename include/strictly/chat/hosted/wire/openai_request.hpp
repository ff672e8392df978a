#pragma once

#include <strictly/chat/hosted/wire/request_writer.hpp>

// The bodies of Chat Completions and Responses requests, which differ mostly in how deep they nest.
namespace strictly::detail {

inline std::string_view wire_name(image_detail level) {
  if (level == image_detail::automatic) return "auto";
  return level == image_detail::low ? "low" : "high";
}

inline std::string_view wire_name(tool_mode mode) {
  if (mode == tool_mode::automatic) return "auto";
  return mode == tool_mode::none ? "none" : "required";
}

// Chat Completions puts an object's members under the name of its type; Responses puts them beside it.
inline std::string openai_object(bool is_chat, std::string_view type, const json_list& members) {
  json_list whole = typed_object(type);
  return (is_chat ? whole.add(type, members.object()) : whole.splice(members.object())).object();
}

inline std::string openai_tool_choice(bool is_chat, const tool_choice& choice) {
  json_list tools;
  for (const std::string& name : choice.names) {
    std::string tool = openai_object(is_chat, "function", json_list{}.add_text("name", name));
    if (choice.mode == tool_mode::required && choice.names.size() == 1) return tool;
    tools.add(tool);
  }
  return openai_object(is_chat, "allowed_tools",
                       json_list{}.add_text("mode", wire_name(choice.mode)).add("tools", tools.array()));
}

inline void add_openai_tools(request_writer& out, bool is_chat) {
  const request& asked = out.asked;
  if (asked.tools.empty()) return;
  const tool_choice& choice = asked.tool_choice;
  // Only OpenAI reads a choice that names tools. Other servers are sent just those tools instead.
  out.add_tools(!is_openai(out.target));
  if (is_openai(out.target) && !choice.names.empty() && choice.mode != tool_mode::none) {
    out.add("tool_choice", openai_tool_choice(is_chat, choice));
  } else if (choice.mode != tool_mode::automatic) {
    out.add("tool_choice", json_quoted(wire_name(choice.mode)));
  }
  if (asked.parallel_tool_calls)
    out.add("parallel_tool_calls", *asked.parallel_tool_calls ? "true" : "false");
}

inline std::string openai_content(bool is_chat, const message& said) {
  if (said.images.empty()) return json_quoted(said.text);
  json_list parts;
  if (!said.text.empty()) {
    parts.add(typed_object(is_chat ? "text" : "input_text").add_text("text", said.text).object());
  }
  for (const image& picture : said.images) {
    json_list members;
    members.add_text(is_chat ? "url" : "image_url", picture.url)
        .add_text("detail", wire_name(picture.detail));
    parts.add(openai_object(is_chat, is_chat ? "image_url" : "input_image", members));
  }
  return parts.array();
}

inline void add_chat_message(json_list& messages, const message& said) {
  json_list members;
  members.add_text("role", name_of(said.role));
  if (said.role == role::tool) members.add_text("tool_call_id", said.call_id);
  members.add("content", said.text.empty() && !said.calls.empty() ? "null" : openai_content(true, said));
  if (!said.refusal.empty()) members.add_text("refusal", said.refusal);
  json_list calls;
  for (const tool_call& call : said.calls) {
    json_list entry = typed_object("function").add_text("id", call.id);
    entry.add("function",
              json_list{}.add_text("name", call.name).add_text("arguments", call.arguments).object());
    if (!call.extra_content.empty()) entry.add("extra_content", call.extra_content);
    calls.add(entry.object());
  }
  if (!calls.empty()) members.add("tool_calls", calls.array());
  messages.add(members.object());
}

inline void add_responses_items(json_list& items, const message& said) {
  if (!said.responses_items.empty()) {
    items.splice(said.responses_items);
  } else if (said.role == role::tool) {
    json_list result = typed_object("function_call_output");
    items.add(result.add_text("call_id", said.call_id).add_text("output", said.text).object());
  } else {
    const std::string content =
        said.refusal.empty() ? openai_content(false, said) : json_quoted(said.refusal);
    if (!said.text.empty() || said.calls.empty()) {
      // OpenAI needs no type here; llama.cpp's server needs it on an assistant's message.
      json_list item = said.role == role::assistant ? typed_object("message") : json_list{};
      items.add(item.add_text("role", name_of(said.role)).add("content", content).object());
    }
    for (const tool_call& call : said.calls) {
      json_list item = typed_object("function_call").add_text("call_id", call.id);
      items.add(item.add_text("name", call.name).add_text("arguments", call.arguments).object());
    }
  }
}

// Many chat templates take one system message only, and only at the start.
inline std::string openai_messages(const request_writer& out, void (*add)(json_list&, const message&)) {
  const conversation& all = out.asked.messages;
  auto next = all.begin();
  json_list messages;
  if (const std::string prompt = out.format_prompt(); !prompt.empty()) {
    const bool has_system = next != all.end() && next->role == role::system;
    add(messages, system_message(has_system ? (next++)->text + "\n\n" + prompt : prompt));
  }
  for (; next != all.end(); ++next) add(messages, *next);
  return messages.array();
}

inline void write_chat_request(request_writer& out) {
  out.add("messages", openai_messages(out, add_chat_message));
  if (const std::string format = out.format(); !format.empty()) out.add("response_format", format);
  add_openai_tools(out, true);
  if (const auto cap = out.asked.max_tokens; cap != 0) {
    // OpenAI's reasoning models refuse the older name; Ollama reads no other.
    out.add(is_openai(out.target) ? "max_completion_tokens" : "max_tokens", std::to_string(cap));
  }
  if (out.is_stream) out.add("stream_options", R"({"include_usage":true})");
}

inline void write_responses_request(request_writer& out) {
  out.add("input", openai_messages(out, add_responses_items));
  if (const std::string format = out.format(); !format.empty()) {
    out.add("text", json_list{}.add("format", format).object());
  }
  add_openai_tools(out, false);
  if (const auto cap = out.asked.max_tokens; cap != 0) {
    if (cap < 16) throw std::invalid_argument{"max_tokens is below 16, the least that Responses takes"};
    out.add("max_output_tokens", std::to_string(cap));
  }
}

}  // namespace strictly::detail
