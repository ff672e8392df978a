#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace strictly {

enum class tool_mode : std::uint8_t { automatic, none, required };

// Whether the model may, must or must not call tools, and which.
struct tool_choice {
  tool_mode mode = tool_mode::automatic;
  std::vector<std::string> names{};  // empty for every tool

  [[nodiscard]] static tool_choice none() { return {tool_mode::none}; }
  [[nodiscard]] static tool_choice automatic(std::vector<std::string> among = {}) {
    return {tool_mode::automatic, std::move(among)};
  }
  [[nodiscard]] static tool_choice required(std::vector<std::string> among = {}) {
    return {tool_mode::required, std::move(among)};
  }
  [[nodiscard]] static tool_choice named(std::string name) { return required({std::move(name)}); }

  // Whether the model may call the tool of this name.
  [[nodiscard]] bool allows(std::string_view name) const {
    return mode != tool_mode::none &&
           (names.empty() || std::find(names.begin(), names.end(), name) != names.end());
  }

  friend bool operator==(const tool_choice&, const tool_choice&) = default;
};

}  // namespace strictly
