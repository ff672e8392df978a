#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <strictly/detail/core/build_mode.hpp>
#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/shape/storage.hpp>
#include <strictly/dialect.hpp>

namespace strictly::detail {

using choice_list = std::vector<std::string>;

// Throws `std::invalid_argument` if the provider would refuse the shape of a type under this name.
void throw_unless_accepted(const shape& value, dialect target, std::string_view name = {});

// A copy of a type's shape in which some strings are limited to lists, and so have become enums.
class limited_shape {
 public:
  explicit limited_shape(const shape& original) { tables_.root = tables_.add_copy(original); }

  [[nodiscard]] shape view() const { return tables_.view(); }

  // Limits the strings below the given edges, which all stand for one member. Throws `std::invalid_argument`
  // if the list is empty or does not fit the member's constraints.
  void limit(slice<std::uint32_t> member_edges, choice_list values);

 private:
  shape_storage tables_;
  std::vector<choice_list> lists_;  // the edges point into these
};

}  // namespace strictly::detail

#ifndef STRICTLY_SEPARATE_COMPILATION
#include <strictly/detail/reflect/limited_shape.ipp>
#endif
