#pragma once

// Stands in for Catch2, which is not packaged for cross-compilers, with the few macros that the kernel tests
// use. It defines main, so the tests form one translation unit.

#include <cstdio>
#include <vector>

namespace strictly::test::cross {

inline std::vector<void (*)()> cases;
inline long passed = 0;
inline long failed = 0;

inline void check(bool holds, const char* file, int line) {
  ++(holds ? passed : failed);
  if (!holds && failed <= 10) std::printf("%s:%d: check failed\n", file, line);
}

}  // namespace strictly::test::cross

#define STRICTLY_CROSS_JOIN(left, right) left##right
#define STRICTLY_CROSS_CASE(line)                                                  \
  static void STRICTLY_CROSS_JOIN(case_, line)();                                  \
  static const bool STRICTLY_CROSS_JOIN(is_listed_, line) =                        \
      strictly::test::cross::cases.emplace_back(STRICTLY_CROSS_JOIN(case_, line)); \
  static void STRICTLY_CROSS_JOIN(case_, line)()
#define TEST_CASE(...) STRICTLY_CROSS_CASE(__LINE__)
#define CHECK(...) strictly::test::cross::check(static_cast<bool>(__VA_ARGS__), __FILE__, __LINE__)
#define REQUIRE CHECK
#define CAPTURE(...)

int main() {  // NOLINT(misc-definitions-in-headers)
  using namespace strictly::test::cross;
  for (const auto run : cases) run();
  std::printf("%ld checks held, %ld did not\n", passed, failed);
  return passed != 0 && failed == 0 ? 0 : 1;
}
