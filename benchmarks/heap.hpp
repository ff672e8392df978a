#pragma once

#include <cstdint>

namespace bench {

// What this thread has done through `operator new`. Each thread counts alone, so that counting is no
// contention.
struct heap_use {
  std::int64_t allocations = 0;
  std::int64_t bytes = 0;  // held now
};

heap_use heap();

}  // namespace bench
