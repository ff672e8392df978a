#pragma once

// Holds a local model's tool calls to their schemas, and reads them back.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/chat/tools/call_format.hpp>
#include <strictly/chat/tools/request.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/json/escapes.hpp>
#include <strictly/grammar.hpp>
#include <strictly/matcher.hpp>
#include <strictly/typed/json.hpp>

namespace strictly {
namespace detail {

// A choice of one object for each tool. They differ in their first value, so a matcher follows them as one
// until the name is written, and only one of them after it.
class call_shape {
 public:
  call_shape(tool_set tools, const tool_choice& choice, call_format format)
      : tools_(std::move(tools)), format_(std::move(format)) {
    table<shape_edge> calls;
    for (const any_tool& tool : tools_) {
      if (!choice.allows(tool.name)) continue;
      const node_id arguments = add_copy(*tool.arguments);
      const shape_edge names[] = {{.name = tool.name}};
      const shape_edge members[] = {{.name = format_.name_key, .target = add(node_kind::string_enum, names)},
                                    {.name = format_.arguments_key, .target = arguments}};
      calls.add({.target = add(node_kind::object, members)});
    }
    root_ = add(node_kind::choice, calls.view());
  }

  [[nodiscard]] shape view() const {
    return {nodes_.view(), edges_.view(), numbers_.view(), strings_.view(), root_};
  }

 private:
  static void shift(std::uint32_t& index, std::uint32_t by) { index = index == none ? none : index + by; }

  node_id add(node_kind kind, std::span<const shape_edge> edges) {
    const std::uint32_t first = edges_.size();
    for (const shape_edge& edge : edges) edges_.add(edge);
    return nodes_.add({.kind = kind, .edges = {first, edges_.size() - first}});
  }

  node_id add_copy(const shape& other) {
    const node_id first = nodes_.size();
    for (shape_node node : other.nodes) {
      node.edges.first += edges_.size();
      shift(node.target, first);
      shift(node.rule, node.kind == node_kind::number ? numbers_.size() : strings_.size());
      nodes_.add(node);
    }
    for (shape_edge edge : other.edges) {
      shift(edge.target, first);
      shift(edge.key, first);
      edges_.add(edge);
    }
    for (const number_rule& rule : other.numbers) numbers_.add(rule);
    for (const string_rule& rule : other.strings) strings_.add(rule);
    return first + other.root;
  }

  // The tables point into these two.
  tool_set tools_;
  call_format format_;

  table<shape_node> nodes_;
  table<shape_edge> edges_;
  table<number_rule> numbers_;
  table<string_rule> strings_;
  node_id root_ = 0;
};

// The grammar has settled the order and the spelling of the two keys, and no tool's name needs an escape.
inline tool_call split_call(std::string_view text, const call_format& format) {
  const auto skip_past = [&](std::string_view key) {
    std::string quoted;
    append_quoted(quoted, key);
    const std::size_t at = text.find(quoted);
    if (at == std::string_view::npos) {
      throw std::invalid_argument{"strictly: a call has no " + quoted + ", so it is of another call_format"};
    }
    text.remove_prefix(text.find_first_not_of(": \t\r\n", at + quoted.size()));
  };
  skip_past(format.name_key);
  const std::string_view name = text.substr(1, text.find('"', 1) - 1);
  text.remove_prefix(name.size() + 2);
  skip_past(format.arguments_key);
  text = text.substr(0, text.find_last_not_of(" \t\r\n", text.size() - 2) + 1);
  return {.name = std::string{name}, .arguments = std::string{text}};
}

}  // namespace detail

// The grammar of one call's object. Throws `std::invalid_argument` if `choice` leaves no tool.
[[nodiscard]] inline grammar call_grammar(const tool_set& tools, const call_format& format,
                                          const tool_choice& choice = {}) {
  if (format.name_key == format.arguments_key) {
    throw std::invalid_argument{"strictly: bad call_format: name_key and arguments_key are the same"};
  }
  const auto owner = std::make_shared<const detail::call_shape>(tools, choice, format);
  const auto made = detail::make_grammar(owner->view(), owner);
  if (made) return *made;
  throw std::invalid_argument{made.error() == detail::grammar_problem::too_large
                                  ? "strictly: the tools' schemas together are too large for one grammar"
                                  : "strictly: there is no tool that may be called"};
}

// The `decode_options::calls` for a request's `tools`, `tool_choice` and `parallel_tool_calls`. `otherwise`
// is what the model may write in place of calls, unless the request requires one.
[[nodiscard]] inline call_options calls_for(const request& asked, const call_format& format,
                                            without_calls otherwise = without_calls::prose) {
  detail::check_tool_choice(asked);
  const bool may_call = !asked.tools.empty() && asked.tool_choice.mode != tool_mode::none;
  const std::size_t most = asked.parallel_tool_calls.value_or(true) ? SIZE_MAX : 1;
  return {.grammar = may_call ? call_grammar(asked.tools, format, asked.tool_choice) : json_object(),
          .open = asked.tools.empty() && otherwise == without_calls::prose ? std::string{} : format.open,
          .close = format.close,
          .separator = format.separator,
          .open_is_optional = format.open_is_optional,
          .otherwise = asked.tool_choice.mode == tool_mode::required ? without_calls::forbidden : otherwise,
          .max_calls = may_call ? most : 0};
}

// The finished calls of a turn. Their ids count on from the calls in `earlier`.
[[nodiscard]] inline std::vector<tool_call> read_calls(const matcher& decoding, const call_format& format,
                                                       const conversation& earlier = {}) {
  std::size_t number = 0;
  for (const message& said : earlier) number += said.calls.size();
  std::vector<tool_call> calls;
  for (const std::string_view text : decoding.calls()) {
    calls.push_back(detail::split_call(text, format));
    calls.back().id = "call_" + std::to_string(++number);
  }
  return calls;
}

}  // namespace strictly
