#pragma once

#include <memory>
#include <utility>

namespace strictly::detail {

// The base of a public type that shares immutable data, which only the engine can see into.
template <class Data>
class shared_handle {
 public:
  explicit shared_handle(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  // With no move operations, moving copies. A handle is therefore never empty.
  shared_handle(const shared_handle&) = default;
  shared_handle& operator=(const shared_handle&) = default;
  ~shared_handle() = default;

  friend const Data& data_of(const shared_handle& handle) { return *handle.data_; }

 private:
  std::shared_ptr<const Data> data_;
};

}  // namespace strictly::detail
