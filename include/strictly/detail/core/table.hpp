#pragma once

#include <cstdint>
#include <utility>

#include <strictly/detail/core/slice.hpp>

namespace strictly::detail {

// "No index" and "no upper bound".
inline constexpr std::uint32_t none = 0xFFFF'FFFF;
inline constexpr std::uint32_t unbounded = 0xFFFF'FFFF;

struct index_range {
  std::uint32_t first = 0;
  std::uint32_t size = 0;

  [[nodiscard]] constexpr std::uint32_t end() const { return first + size; }
};

// A growing array for constant evaluation. std::vector and std::string spend tens of the compiler's
// limited evaluation steps on each element; this spends about three.
template <class T>
class table {
 public:
  constexpr table() = default;
  constexpr explicit table(std::uint32_t size) : data_(new T[size]{}), size_(size), capacity_(size) {}
  constexpr table(table&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)),
        size_(std::exchange(other.size_, 0)),
        capacity_(std::exchange(other.capacity_, 0)) {}
  constexpr table& operator=(table&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    return *this;
  }
  table(const table&) = delete;
  table& operator=(const table&) = delete;
  constexpr ~table() { delete[] data_; }

  // Returns the new element's index.
  constexpr std::uint32_t add(T value) {
    if (size_ == capacity_) reserve(size_ + 1);
    data_[size_] = static_cast<T&&>(value);
    return size_++;
  }

  constexpr void append(const T* values, std::uint32_t count) {
    reserve(size_ + count);
    T* out = data_ + size_;
    for (const T* const last = values + count; values != last;) *out++ = *values++;
    size_ += count;
  }

  constexpr void reserve(std::uint32_t wanted) {
    if (wanted <= capacity_) return;
    capacity_ = wanted > 2 * capacity_ + 8 ? wanted : 2 * capacity_ + 8;
    T* const grown = new T[capacity_];
    for (std::uint32_t i = 0; i != size_; ++i) grown[i] = static_cast<T&&>(data_[i]);
    delete[] data_;
    data_ = grown;
  }

  // Removes the last element and returns it.
  constexpr T take_back() { return static_cast<T&&>(data_[--size_]); }
  constexpr void truncate(std::uint32_t size) { size_ = size; }

  [[nodiscard]] constexpr std::uint32_t size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  [[nodiscard]] constexpr T* data() { return data_; }
  [[nodiscard]] constexpr const T* data() const { return data_; }
  [[nodiscard]] constexpr T* begin() { return data_; }
  [[nodiscard]] constexpr T* end() { return data_ + size_; }
  [[nodiscard]] constexpr const T* begin() const { return data_; }
  [[nodiscard]] constexpr const T* end() const { return data_ + size_; }
  [[nodiscard]] constexpr T& back() { return data_[size_ - 1]; }
  [[nodiscard]] constexpr T& operator[](std::uint32_t index) { return data_[index]; }
  [[nodiscard]] constexpr const T& operator[](std::uint32_t index) const { return data_[index]; }
  [[nodiscard]] constexpr slice<T> view() const { return {data_, size_}; }

 private:
  T* data_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

}  // namespace strictly::detail
