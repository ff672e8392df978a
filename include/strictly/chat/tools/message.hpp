#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace strictly {

enum class role : std::uint8_t { system, user, assistant, tool };

enum class image_detail : std::uint8_t { automatic, low, high };

struct image {
  std::string url{};  // a web address, or a base64 data URL
  image_detail detail = image_detail::automatic;

  friend bool operator==(const image&, const image&) = default;
};

struct tool_call {
  std::string id{};
  std::string name{};
  std::string arguments{};      // JSON text as the model wrote it, not yet checked
  std::string extra_content{};  // JSON that some servers attach to a call and want back

  friend bool operator==(const tool_call&, const tool_call&) = default;
};

struct message {
  strictly::role role = strictly::role::user;
  std::string text{};
  std::vector<image> images{};  // in a user's message

  // In an assistant's message.
  std::vector<tool_call> calls{};
  std::string refusal{};
  // What an API wants back unchanged, such as signed reasoning, as a JSON array. That API is sent this in
  // place of the members above, so clear it when you edit them.
  std::string responses_items{};
  std::string anthropic_blocks{};

  // In a tool's message.
  std::string call_id{};
  bool is_error = false;

  friend bool operator==(const message&, const message&) = default;
};

using conversation = std::vector<message>;

[[nodiscard]] inline message system_message(std::string text) {
  return {.role = role::system, .text = std::move(text)};
}

[[nodiscard]] inline message user_message(std::string text, std::vector<image> images = {}) {
  return {.role = role::user, .text = std::move(text), .images = std::move(images)};
}

[[nodiscard]] inline message assistant_message(std::string text, std::vector<tool_call> calls = {}) {
  return {.role = role::assistant, .text = std::move(text), .calls = std::move(calls)};
}

[[nodiscard]] inline message tool_message(std::string call_id, std::string text, bool is_error = false) {
  return {.role = role::tool, .text = std::move(text), .call_id = std::move(call_id), .is_error = is_error};
}

}  // namespace strictly
