#pragma once

#include <cstddef>

namespace strictly::detail {

// Elements that are only read, and that live elsewhere. This stands for `std::span<const T>` in the headers
// that every user includes, where the compiler spends about 20 ms on each distinct `std::span`.
template <class T>
class slice {
 public:
  constexpr slice() = default;
  constexpr slice(const T* data, std::size_t size) : data_(data), size_(size) {}
  template <std::size_t Size>
  constexpr slice(const T (&elements)[Size]) : data_(elements), size_(Size) {}
  template <class Elements>
    requires requires(const Elements& elements) { static_cast<const T*>(elements.data()); }
  constexpr slice(const Elements& elements) : data_(elements.data()), size_(elements.size()) {}

  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  [[nodiscard]] constexpr const T* data() const { return data_; }
  [[nodiscard]] constexpr const T* begin() const { return data_; }
  [[nodiscard]] constexpr const T* end() const { return data_ + size_; }
  [[nodiscard]] constexpr const T& front() const { return *data_; }
  [[nodiscard]] constexpr const T& back() const { return data_[size_ - 1]; }
  [[nodiscard]] constexpr const T& operator[](std::size_t index) const { return data_[index]; }
  [[nodiscard]] constexpr slice subspan(std::size_t first, std::size_t size) const {
    return {data_ + first, size};
  }

 private:
  const T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace strictly::detail
