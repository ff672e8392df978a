// Replaces the allocation functions to which all the others forward.

#include "heap.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <new>

namespace {

thread_local bench::heap_use use;

constexpr std::align_val_t usual{alignof(std::max_align_t)};

// The block's size is kept in front of it.
std::size_t header_size(std::align_val_t alignment) {
  return static_cast<std::size_t>(std::max(alignment, usual));
}

}  // namespace

bench::heap_use bench::heap() { return use; }

void* operator new(std::size_t size, std::align_val_t alignment) {
  const std::size_t header = header_size(alignment);
  auto* const block = static_cast<char*>(std::aligned_alloc(header, (size / header + 2) * header));
  if (block == nullptr) throw std::bad_alloc{};
  std::memcpy(block, &size, sizeof size);
  ++use.allocations;
  use.bytes += static_cast<std::int64_t>(size);
  return block + header;
}

void operator delete(void* data, std::align_val_t alignment) noexcept {
  if (data == nullptr) return;
  char* const block = static_cast<char*>(data) - header_size(alignment);
  std::size_t size = 0;
  std::memcpy(&size, block, sizeof size);
  use.bytes -= static_cast<std::int64_t>(size);
  std::free(block);
}

void* operator new(std::size_t size) { return operator new(size, usual); }
void operator delete(void* data) noexcept { operator delete(data, usual); }
void operator delete(void* data, std::size_t /*size*/) noexcept { operator delete(data, usual); }
void operator delete(void* data, std::size_t /*size*/, std::align_val_t alignment) noexcept {
  operator delete(data, alignment);
}
