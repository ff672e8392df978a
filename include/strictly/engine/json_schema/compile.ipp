#pragma once

#include <expected>
#include <string_view>
#include <utility>

#include <strictly/compile.hpp>
#include <strictly/engine/json_schema/read_schema.hpp>

namespace strictly {

STRICTLY_DECL grammar compile(std::string_view json_schema, const compile_options& options) {
  auto [storage, owner, origins] = detail::read_schema(json_schema, options.ignored);
  const auto compiled = detail::make_grammar(std::move(storage), std::move(owner));
  if (compiled) return *compiled;
  if (compiled.error().is_too_large) {
    detail::schema_document{json_schema}.refuse(schema_errc::too_large, origins[compiled.error().node],
                                                "its alternatives make too large a grammar");
  }
  throw schema_error{schema_errc::unsatisfiable, "", "", "no value is valid against it"};
}

STRICTLY_DECL compile_result try_compile(std::string_view json_schema, const compile_options& options) {
  try {
    return compile(json_schema, options);
  } catch (const schema_error& refused) {
    return std::unexpected{refused};
  }
}

}  // namespace strictly
