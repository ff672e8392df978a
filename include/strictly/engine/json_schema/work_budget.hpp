#pragma once

#include <cstdint>
#include <string>

#include <strictly/engine/json_schema/schema_document.hpp>

namespace strictly::detail {

// Bounds the time and memory that one schema may take, and knows which keyword they are going to.
class work_budget {
 public:
  explicit work_budget(const schema_document& json) : json_(json) {}

  void spend(std::uint64_t steps) {
    spent_ += steps;
    if (spent_ > schema_limits::steps) refuse();
  }

  value_id keyword = 0;

 private:
  [[noreturn]] void refuse() const {
    json_.refuse(schema_errc::too_large, keyword,
                 "combining its parts takes more than " + std::to_string(schema_limits::steps) + " steps");
  }

  const schema_document& json_;
  std::uint64_t spent_ = 0;
};

}  // namespace strictly::detail
