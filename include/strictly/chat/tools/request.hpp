#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>

#include <boost/json.hpp>

#include <strictly/chat/tools/message.hpp>
#include <strictly/chat/tools/tool_choice.hpp>
#include <strictly/chat/tools/tool_set.hpp>

namespace strictly {

// What is put to a model, hosted or local. Whatever is left unset keeps the model's own default.
struct request {
  std::string model{};
  conversation messages{};
  tool_set tools{};
  strictly::tool_choice tool_choice{};
  std::optional<bool> parallel_tool_calls{};
  std::size_t max_tokens = 0;  // for each reply, reasoning included
  std::optional<double> temperature{};
  boost::json::object extra{};  // any other members of a hosted API's request
  std::stop_token cancel{};
};

enum class answer_kind : std::uint8_t { prose, json_object, schema };

// The answer that is asked for, with its type erased.
struct answer_format {
  answer_kind kind = answer_kind::prose;
  std::string name{};
  detail::shared_shape shape{};  // what the answer is checked against; null for prose
};

namespace detail {

// Throws `std::invalid_argument` where the choice cannot be met.
inline void check_tool_choice(const request& asked) {
  if (asked.tool_choice.mode == tool_mode::required && asked.tools.empty()) {
    throw std::invalid_argument{"tool_choice requires a call, but the request has no tools"};
  }
  for (const std::string& name : asked.tool_choice.names) {
    if (asked.tools.find(name) == nullptr) {
      throw std::invalid_argument{"tool_choice names \"" + name + "\", which is not among the tools"};
    }
  }
}

}  // namespace detail
}  // namespace strictly
