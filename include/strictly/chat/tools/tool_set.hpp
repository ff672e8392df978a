#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/chat/tools/message.hpp>
#include <strictly/chat/tools/tool_choice.hpp>
#include <strictly/detail/core/utf8.hpp>
#include <strictly/detail/providers/limit_check.hpp>
#include <strictly/detail/shape/shape.hpp>
#include <strictly/detail/shape/storage.hpp>
#include <strictly/error.hpp>
#include <strictly/grammar.hpp>
#include <strictly/outcome.hpp>

namespace strictly {

enum class tool_errc : std::uint8_t {
  unknown_tool = 1,
  not_allowed,    // the request's `tool_choice` rules this call out
  failed,         // the function threw
  call_required,  // the model answered where `tool_choice` required a call
};

template <>
struct detail::error_domain<tool_errc> {
  static constexpr const char* name = "strictly.tool";
  static constexpr const char* messages[] = {"there is no tool of this name",
                                             "this tool may not be called now", "the tool threw an exception",
                                             "a tool call was required, and none was made"};
};

namespace detail {

// Keeps a run-time shape alive, or points to a type's.
using shared_shape = std::shared_ptr<const shape>;

inline shared_shape borrow_shape(const shape& constant) { return {shared_shape{}, &constant}; }

inline shared_shape share_shape(const grammar& rules) {
  return {std::make_shared<grammar>(rules), &shape_in(rules)};
}
template <class Lists>
shared_shape share_shape(const Lists& lists) {
  return share_shape(lists.get_grammar());
}

inline auto make_grammar(const shape& source, std::shared_ptr<const void> owner) {
  shape_storage copy;
  copy.root = copy.add_copy(source);
  return make_grammar(std::move(copy), std::move(owner));
}

inline void require_valid_name(const std::string& name) {
  if (is_valid_name(name)) return;
  throw std::invalid_argument{"the name \"" + name + "\" is not 1 to 64 letters, digits, '_' or '-'"};
}

// A function without parameters is called with no text at all by some servers.
inline std::string_view arguments_of(const tool_call& call) {
  const bool is_blank = call.arguments.find_first_not_of(" \t\r\n") == std::string::npos;
  return is_blank ? std::string_view{"{}"} : std::string_view{call.arguments};
}

}  // namespace detail

// A tool with its types erased. `tool<"name">` and `make_tool` make one.
struct any_tool {
  std::string name{};
  std::string description{};
  detail::shared_shape arguments{};
  // Checks the arguments, and only then runs the function. Gives its result as text, or the failed check.
  std::function<outcome<std::string>(std::string_view)> invoke{};
};

// The tools of a request. Copies share their functions.
class tool_set {
 public:
  tool_set() = default;
  tool_set(std::initializer_list<any_tool> tools) {
    for (const any_tool& tool : tools) add(tool);
  }

  // Throws `std::invalid_argument` for a name that is taken, or that a provider would refuse.
  void add(any_tool tool) {
    detail::require_valid_name(tool.name);
    if (find(tool.name) != nullptr) throw std::invalid_argument{"two tools are named " + tool.name};
    tools_.push_back(std::move(tool));
  }

  [[nodiscard]] const any_tool* find(std::string_view name) const {
    for (const any_tool& tool : tools_) {
      if (tool.name == name) return &tool;
    }
    return nullptr;
  }

  [[nodiscard]] bool empty() const { return tools_.empty(); }
  [[nodiscard]] std::size_t size() const { return tools_.size(); }
  [[nodiscard]] auto begin() const { return tools_.begin(); }
  [[nodiscard]] auto end() const { return tools_.end(); }

  // The function's result as text, or what went wrong. Nothing that the function throws gets out.
  outcome<std::string> invoke(const tool_call& call, const tool_choice& choice = {}) const {
    const any_tool* tool = find(call.name);
    if (tool == nullptr) return unknown_tool(call, choice);
    if (!choice.allows(call.name))
      return error{tool_errc::not_allowed, {}, "this tool may not be called now"};
    try {
      return tool->invoke(detail::arguments_of(call));
    } catch (const std::exception& thrown) {
      return error{tool_errc::failed, {}, thrown.what()};
    } catch (...) {
      return error{tool_errc::failed, {}, "the tool threw an exception of unknown type"};
    }
  }

  // The same, as the message that answers the call.
  [[nodiscard]] message run(const tool_call& call, const tool_choice& choice = {}) const {
    outcome<std::string> result = invoke(call, choice);
    const bool failed = !result;
    std::string text = failed ? "Error: " + result.cause() : std::move(*result);
    if (!detail::is_valid_utf8(text)) return tool_message(call.id, "Error: the result is not UTF-8", true);
    return tool_message(call.id, std::move(text), failed);
  }

 protected:
  [[nodiscard]] error unknown_tool(const tool_call& call, const tool_choice& choice = {}) const {
    std::string known;
    for (const any_tool& tool : tools_) {
      if (choice.allows(tool.name)) known.append(known.empty() ? "; the tools are " : ", ").append(tool.name);
    }
    return {tool_errc::unknown_tool, {}, "there is no tool named \"" + call.name + '"' + known};
  }

 private:
  std::vector<any_tool> tools_;
};

}  // namespace strictly
