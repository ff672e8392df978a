// The readers of tokenizer files either give tokens or throw std::invalid_argument.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

#include <strictly/vocabulary.hpp>

namespace {

// The first byte of the input chooses a place in a sound file for the rest, so that it reaches past the
// parser.
constexpr std::array<std::array<std::string_view, 2>, 6> surroundings{{
    {"", ""},
    {R"({"decoder":{"type":"ByteLevel"},"model":{"vocab":{")", R"(":0}}})"},
    {R"({"decoder":{"type":"Metaspace","replacement":"_"},"model":{"byte_fallback":true,"vocab":[[")",
     R"(",0]]}})"},
    {R"({"model":{"vocab":{"a":0}},"decoder":{"type":")", R"("}})"},
    {R"({"decoder":{"type":"Fuse"},"model":{"vocab":{"<b>":0}},"added_tokens":[{"id":0,"content":")",
     R"("}]})"},
    {R"({"decoder":{"type":"Fuse"},"model":{"vocab":{"a":0},")", R"(":0}})"},
}};

void load(std::size_t choice, std::string_view text) {
  using strictly::vocabulary;
  const auto vocab =
      choice == surroundings.size()
          ? vocabulary::from_tiktoken(text)
          : vocabulary::from_tokenizer_json(
                std::string{surroundings[choice][0]}.append(text).append(surroundings[choice][1]));
  // No spelling is shorter than its bytes.
  for (std::size_t id = 0; id != vocab.size(); ++id) {
    if (vocab.bytes(static_cast<strictly::token_id>(id)).size() > text.size() + 3) std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  try {
    load(data[0] % (surroundings.size() + 1), {reinterpret_cast<const char*>(data) + 1, size - 1});
  } catch (const std::invalid_argument&) {
    return 0;  // a refusal is a right answer
  }
  return 0;
}
