#pragma once

#include <algorithm>
#include <stdexcept>

#include <strictly/chat/tools/tool_set.hpp>
#include <strictly/detail/core/utf8.hpp>
#include <strictly/detail/providers/limit_check.hpp>

namespace strictly {

STRICTLY_DECL void detail::require_valid_name(const std::string& name) {
  if (is_valid_name(name)) return;
  throw std::invalid_argument{"the name \"" + name + "\" is not 1 to 64 letters, digits, '_' or '-'"};
}

STRICTLY_DECL void tool_set::add(any_tool tool) {
  detail::require_valid_name(tool.name);
  if (find(tool.name) != nullptr) throw std::invalid_argument{"two tools are named " + tool.name};
  if (detail::is_bare_text(tool.arguments))
    throw std::invalid_argument{"the tool " + tool.name +
                                " takes bare text, and a tool's arguments must be JSON"};
  const detail::shape& arguments = detail::shape_in(tool.arguments);
  if (tool.description.empty()) tool.description = arguments.nodes[arguments.root].description;
  tools_.push_back(std::move(tool));
}

STRICTLY_DECL const any_tool* tool_set::find(std::string_view name) const {
  const auto found = std::ranges::find(tools_, name, &any_tool::name);
  return found != tools_.end() ? &*found : nullptr;
}

STRICTLY_DECL outcome<std::string> tool_set::invoke(const tool_call& call, const tool_choice& choice) const {
  const any_tool* tool = find(call.name);
  if (tool == nullptr) return unknown_tool(call, choice);
  if (!choice.allows(call.name)) return error{tool_errc::not_allowed, {}, "this tool may not be called now"};
  try {
    return tool->invoke(detail::arguments_of(call));
  } catch (const std::exception& thrown) {
    return error{tool_errc::failed, {}, thrown.what()};
  } catch (...) {
    return error{tool_errc::failed, {}, "the tool threw an exception of unknown type"};
  }
}

STRICTLY_DECL message tool_set::run(const tool_call& call, const tool_choice& choice) const {
  outcome<std::string> result = invoke(call, choice);
  std::string text = result ? std::move(*result) : "Error: " + result.cause();
  if (!detail::is_valid_utf8(text)) return tool_message(call.id, "Error: the result is not UTF-8", true);
  return tool_message(call.id, std::move(text), !result);
}

STRICTLY_DECL error tool_set::unknown_tool(const tool_call& call, const tool_choice& choice) const {
  std::string known;
  for (const any_tool& tool : tools_) {
    if (choice.allows(tool.name)) known.append(known.empty() ? "; the tools are " : ", ").append(tool.name);
  }
  return {tool_errc::unknown_tool, {}, "there is no tool named \"" + call.name + '"' + known};
}

}  // namespace strictly
