#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include <boost/describe/class.hpp>
#include <boost/json.hpp>

#include <strictly/chat/tools/tool_set.hpp>
#include <strictly/detail/core/static_text.hpp>
#include <strictly/detail/reflect/shape_of.hpp>
#include <strictly/typed/choices.hpp>
#include <strictly/typed/json.hpp>
#include <strictly/typed/parse.hpp>
#include <strictly/typed/serialize.hpp>

namespace strictly {

// The arguments of a function that has no parameter.
struct no_arguments {};
BOOST_DESCRIBE_STRUCT(no_arguments, (), ())

namespace detail {

template <class Function>
struct parameter_of {
  static_assert(!std::is_same_v<Function, Function>,
                "strictly: a tool takes one described struct, named by its type and not by auto, or nothing");
  using type = no_arguments;
};

template <class Result, class Parameter>
struct parameter_of<std::function<Result(Parameter)>> {
  using type = std::remove_cvref_t<Parameter>;
};

template <class Result>
struct parameter_of<std::function<Result()>> {
  using type = no_arguments;
};

template <class Function>
struct tool_signature : parameter_of<Function> {};

template <class Function>
  requires requires(Function function) { std::function{std::move(function)}; }
struct tool_signature<Function> : parameter_of<decltype(std::function{std::declval<Function>()})> {};

template <class Function>
using tool_arguments = typename tool_signature<Function>::type;

// Text goes to the model as it is; everything else as JSON.
template <class Call>
std::string result_text(const Call& call) {
  using result = decltype(call());
  if constexpr (std::is_void_v<result>) {
    call();
    return "done";
  } else if constexpr (std::is_convertible_v<std::decay_t<result>, const char*> &&
                       !std::is_class_v<std::decay_t<result>>) {
    const char* const text = call();
    return text != nullptr ? text : "null";
  } else if constexpr (std::is_convertible_v<result, std::string_view>) {
    return std::string{std::string_view{call()}};
  } else if constexpr (std::is_same_v<std::remove_cvref_t<result>, boost::json::object> ||
                       std::is_same_v<std::remove_cvref_t<result>, boost::json::array>) {
    return boost::json::serialize(call());
  } else {
    return serialize_unwrapped(call());
  }
}

// `read` turns text into an outcome of the function's parameter.
template <class Function, class Reader>
any_tool erase_tool(std::string name, std::string description, shared_shape arguments, Function function,
                    Reader read) {
  if (description.empty()) description = arguments->nodes[arguments->root].description;
  auto invoke = [shared = std::make_shared<Function>(std::move(function)),
                 read = std::move(read)](std::string_view text) -> outcome<std::string> {
    auto checked = read(text);
    if (error* failure = std::get_if<error>(&checked)) {
      failure->message.append(" (in the arguments; the tool did not run)");
      return std::move(*failure);
    }
    return result_text([&]() -> decltype(auto) {
      if constexpr (std::is_invocable_v<Function&, decltype(std::move(*checked))>) {
        return (*shared)(std::move(*checked));
      } else if constexpr (std::is_invocable_v<Function&>) {
        return (*shared)();
      } else {
        return (*shared)(*checked);
      }
    });
  };
  return {std::move(name), std::move(description), std::move(arguments), std::move(invoke)};
}

}  // namespace detail

// A tool whose name is known only at run time. An empty description gives the struct's own.
template <class Function, class Arguments = detail::tool_arguments<Function>,
          class Identity = detail::identity_of<Arguments>>
[[nodiscard]] any_tool make_tool(std::string name, std::string description, Function function) {
  return detail::erase_tool(std::move(name), std::move(description),
                            detail::borrow_shape(detail::shape_of<Arguments, Identity>), std::move(function),
                            [](std::string_view text) { return parse<Arguments, Identity>(text); });
}

// A tool whose schema is known only at run time. The function takes a checked `boost::json::value`.
template <class Function>
[[nodiscard]] any_tool make_tool(std::string name, std::string description, const grammar& schema,
                                 Function function) {
  return detail::erase_tool(std::move(name), std::move(description), detail::share_shape(schema),
                            std::move(function),
                            [schema](std::string_view text) { return parse(schema, text); });
}

// A tool in whose arguments some strings come from lists known only at run time.
template <class Arguments, class Identity, class Function>
[[nodiscard]] any_tool make_tool(std::string name, std::string description,
                                 const choices<Arguments, Identity>& lists, Function function) {
  return detail::erase_tool(
      std::move(name), std::move(description), detail::share_shape(lists), std::move(function),
      [lists](std::string_view text) { return parse<Arguments, Identity>(text, lists); });
}

// A tool that has its name, description and argument type in its own type.
template <detail::fixed_string Name, detail::fixed_string Description, class Arguments, class Identity>
struct typed_tool : any_tool {
  static_assert(detail::is_valid_name(Name.view()),
                "strictly: a tool's name has 1 to 64 letters, digits, '_' or '-'");
};

template <detail::fixed_string Name, detail::fixed_string Description = "", class Function,
          class Arguments = detail::tool_arguments<Function>, class Identity = detail::identity_of<Arguments>>
[[nodiscard]] typed_tool<Name, Description, Arguments, Identity> tool(Function function) {
  return {make_tool<Function, Arguments, Identity>(std::string{Name.view()}, std::string{Description.view()},
                                                   std::move(function))};
}

}  // namespace strictly
