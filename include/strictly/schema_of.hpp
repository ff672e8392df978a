#pragma once

#include <string_view>

#include <strictly/detail/core/static_text.hpp>
#include <strictly/detail/emit/api_wrappers.hpp>
#include <strictly/detail/emit/prompt_writer.hpp>
#include <strictly/detail/providers/limit_check.hpp>
#include <strictly/detail/reflect/shape_of.hpp>
#include <strictly/dialect.hpp>

namespace strictly {
namespace detail {

template <class T, dialect Dialect, class Identity, fixed_string Name>
inline constexpr build_problem limit_problem_of =
    find_limit_problem(shape_of<T, Identity>, Dialect, Name.view());

// Fails the build if the provider would refuse the schema of `T`.
template <class T, dialect Dialect, class Identity = identity_of<T>, fixed_string Name = "">
constexpr bool require_accepted() {
  return require_no_problem<limit_problem_of<T, Dialect, Identity, Name>>();
}

template <class T, dialect Dialect, schema_use Use, class Identity>
struct type_writer {
  static constexpr void write(text_sink& out) {
    if constexpr (Use != schema_use::schema) {
      if (!require_accepted<T, Dialect, Identity>()) return;
    }
    append_for_use(out, shape_of<T, Identity>, Dialect, Use);
  }
};

template <class T, bool AllowRefusal, class Identity>
struct type_prompt_writer {
  static constexpr void write(text_sink& out) { append_prompt(out, shape_of<T, Identity>, AllowRefusal); }
};

}  // namespace detail

// The strict JSON Schema of `T`. It is not held to any provider's limits; the next three are.
template <class T, dialect Dialect = dialect::openai, class Identity = detail::identity_of<T>>
inline constexpr std::string_view schema =
    detail::static_text<detail::type_writer<T, Dialect, detail::schema_use::schema, Identity>>;

// Chat Completions' `response_format`. For Anthropic, this and the next are Messages' `output_config.format`.
template <class T, dialect Dialect = dialect::openai, class Identity = detail::identity_of<T>>
inline constexpr std::string_view response_format =
    detail::static_text<detail::type_writer<T, Dialect, detail::schema_use::response_format, Identity>>;

// Responses' `text.format`.
template <class T, dialect Dialect = dialect::openai, class Identity = detail::identity_of<T>>
inline constexpr std::string_view text_format =
    detail::static_text<detail::type_writer<T, Dialect, detail::schema_use::text_format, Identity>>;

// One entry of `tools`, with the name and description of `T`.
template <class T, dialect Dialect = dialect::openai, class Identity = detail::identity_of<T>>
inline constexpr std::string_view tool_definition =
    detail::static_text<detail::type_writer<T, Dialect, detail::schema_use::tool_definition, Identity>>;

// Text for a local model's prompt: the schema with its descriptions, and how to refuse.
template <class T, bool AllowRefusal = true, class Identity = detail::identity_of<T>>
inline constexpr std::string_view prompt =
    detail::static_text<detail::type_prompt_writer<T, AllowRefusal, Identity>>;

}  // namespace strictly
