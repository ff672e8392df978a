#pragma once

#include <string>

namespace strictly {

// How a local model writes tool calls, and how it is shown tools and their results. A call is `open`,
// {NAME_KEY: "the tool", ARGUMENTS_KEY: {...}} and `close`. Each marker may hold special tokens. Whitespace
// at a marker's ends goes into prompts, and the model is free to write other whitespace there.
struct call_format {
  std::string open{};
  std::string close{};
  std::string separator{};  // between two calls
  // A turn may begin with the object itself, unless a JSON answer could stand there too.
  bool open_is_optional = false;
  std::string name_key = "name";
  std::string arguments_key = "arguments";

  // Around the prompt's list of tools.
  std::string tools_open{};
  std::string tools_close{};

  // Results that follow each other make one message of this role, each between these markers.
  std::string result_role = "user";
  std::string result_open{};
  std::string result_close{};

  // Hermes 2 Pro and later, Qwen 2.5 and Qwen 3.
  [[nodiscard]] static call_format hermes() {
    return {.open = "<tool_call>\n",
            .close = "\n</tool_call>",
            .separator = "\n",
            .tools_open = "<tools>\n",
            .tools_close = "</tools>\n",
            .result_open = "<tool_response>\n",
            .result_close = "\n</tool_response>"};
  }

  // Llama 3.1 and later.
  [[nodiscard]] static call_format llama3() {
    return {.open = "<|python_tag|>",
            .separator = "; ",
            .open_is_optional = true,
            .arguments_key = "parameters",
            .result_role = "ipython"};
  }

  // For a model that was trained on no format: one object on each line.
  [[nodiscard]] static call_format plain_json() {
    return {
        .open = "TOOL_CALL ", .separator = "\n", .open_is_optional = true, .result_open = "Tool result: "};
  }

  friend bool operator==(const call_format&, const call_format&) = default;
};

}  // namespace strictly
