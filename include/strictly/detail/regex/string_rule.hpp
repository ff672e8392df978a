#pragma once

#include <cstdint>
#include <string_view>

#include <strictly/detail/core/build_problem.hpp>
#include <strictly/detail/core/table.hpp>

namespace strictly::detail {

class string_language;

// What a schema or an annotation says of a string. Lengths count code points.
struct string_rule {
  std::string_view pattern{};
  std::string_view format{};
  std::uint32_t min_length = 0;
  std::uint32_t max_length = unbounded;
  // Run-time schemas combine rules in ways that the fields above cannot say. When set, this is the whole
  // rule.
  const string_language* language = nullptr;
  // A pattern of further texts that `parse` hands to the member's type, which judges them. No mask writes
  // them and no schema shows them.
  std::string_view also_parsed{};
  type_place place{};  // the member that it was made for, if it is a type's
};

}  // namespace strictly::detail
