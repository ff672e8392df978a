// The input is a JSON Schema. Raw bytes seldom make one, so an input that starts with an odd byte instead
// chooses, byte by byte, among well-formed keywords.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include <strictly/compile.hpp>
#include <strictly/json_schema.hpp>
#include <support/random_schema.hpp>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  std::string schema(data + 1, data + size);
  const bool is_chosen = data[0] % 2 == 1;
  if (is_chosen) {
    std::size_t used = 1;
    schema = strictly::test::random_schema(
        [&](std::size_t count) { return used == size ? 0 : data[used++] % count; });
  }
  std::vector<strictly::ignored_keyword> ignored;
  const strictly::compile_result result = strictly::try_compile(schema, {.ignored = &ignored});
  if (is_chosen && !result && result.error().code() == strictly::schema_errc::not_json) std::abort();

  const auto target = static_cast<strictly::dialect>(data[0] / 2 % 8);
  static_cast<void>(strictly::provider_problems(schema, target));
  std::string converted;
  try {
    converted = strictly::to_strict(schema, target).text;
  } catch (const strictly::schema_error&) {
    return 0;
  }
  const strictly::compile_result again = strictly::try_compile(converted);
  if (!again && again.error().code() == strictly::schema_errc::not_json) std::abort();
  return 0;
}
