#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <strictly/engine/json_schema/read_schema.hpp>
#include <strictly/grammar.hpp>

namespace strictly {

struct compile_options {
  // If set, receives the keywords and formats that were taken as annotations, in the order of the text.
  std::vector<ignored_keyword>* ignored = nullptr;
};

// A grammar, or why there is none.
class compile_result : public std::variant<grammar, schema_error> {
 public:
  using variant::variant;

  explicit operator bool() const noexcept { return index() == 0; }
  // Throws the error, if that is what this holds.
  [[nodiscard]] const grammar& value() const {
    if (!*this) throw schema_error{error()};
    return std::get<grammar>(*this);
  }
  const grammar& operator*() const { return value(); }
  const grammar* operator->() const { return &value(); }
  [[nodiscard]] const schema_error& error() const { return std::get<schema_error>(*this); }
};

// The grammar of a JSON Schema, drafts 4 to 2020-12. Throws `schema_error` for what it cannot enforce. It
// keeps no cache and opens no file or URL.
inline grammar compile(std::string_view json_schema, const compile_options& options = {}) {
  auto made = std::make_shared<detail::schema_shape>(detail::read_schema(json_schema, options.ignored));
  const detail::shape shape = made->storage.view();
  detail::grammar_problem problem{};
  std::optional<grammar> compiled = detail::make_grammar(shape, std::move(made), {.problem = &problem});
  if (compiled) return *std::move(compiled);
  if (problem == detail::grammar_problem::too_large) {
    throw schema_error{schema_errc::too_large, "", "", "its alternatives make too large a grammar"};
  }
  throw schema_error{schema_errc::unsatisfiable, "", "", "no value is valid against it"};
}

// The same for a schema from a client, whose refusal is no fault of the program's.
[[nodiscard]] inline compile_result try_compile(std::string_view json_schema,
                                                const compile_options& options = {}) {
  try {
    return compile(json_schema, options);
  } catch (const schema_error& refused) {
    return refused;
  }
}

}  // namespace strictly
