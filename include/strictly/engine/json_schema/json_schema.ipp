#pragma once

#include <string_view>
#include <vector>

#include <strictly/detail/emit/schema_writer.hpp>
#include <strictly/engine/json_schema/provider_check.hpp>
#include <strictly/engine/json_schema/schema_document.hpp>
#include <strictly/engine/json_schema/to_strict.hpp>
#include <strictly/json_schema.hpp>

namespace strictly {

STRICTLY_DECL strict_schema to_strict(std::string_view json_schema, dialect target) {
  const detail::schema_document json{json_schema};
  detail::strict_shape_maker maker{json};
  strict_schema made;
  detail::append_schema(made.text, maker.make(), target);
  made.is_wrapped = maker.is_wrapped();
  made.loosened = maker.loosened();
  made.narrowed = maker.narrowed();
  return made;
}

STRICTLY_DECL std::vector<schema_error> provider_problems(std::string_view json_schema, dialect target) {
  try {
    const detail::schema_document json{json_schema};
    return detail::provider_check{json, target}.run();
  } catch (const schema_error& refused) {
    return {refused};
  }
}

}  // namespace strictly
