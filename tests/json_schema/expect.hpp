#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include <strictly/compile.hpp>
#include <strictly/typed/json.hpp>
#include <support/walk.hpp>

namespace strictly::test::json_schema {

using texts = std::initializer_list<std::string_view>;

// The mask lets exactly the `valid` texts finish.
inline void expect(std::string_view schema, texts valid, texts invalid) {
  CAPTURE(schema);
  const grammar compiled = compile(schema);
  for (const std::string_view text : valid) {
    CAPTURE(text);
    CHECK(passes(matcher{compiled, byte_vocabulary()}, text));
  }
  for (const std::string_view text : invalid) {
    CAPTURE(text);
    CHECK_FALSE(passes(matcher{compiled, byte_vocabulary()}, text));
  }
}

// The same under both key orders, and `parse` agrees.
inline void expect_exactly(std::string_view schema, texts valid, texts invalid) {
  expect(schema, valid, invalid);
  CAPTURE(schema);
  const grammar compiled = compile(schema);
  for (const auto& [list, is_valid] : {std::pair{valid, true}, {invalid, false}}) {
    for (const std::string_view text : list) {
      CAPTURE(text);
      CHECK(passes(matcher{compiled, byte_vocabulary(), {.keys = key_order::any}}, text) == is_valid);
      CHECK(parse(compiled, text).has_value() == is_valid);
    }
  }
}

// The bytes that the mask allows after `text`, whitespace aside.
inline std::string allowed_after(std::string_view schema, std::string_view text,
                                 decode_options options = {}) {
  options.whitespace = whitespace_style::compact;
  matcher decoding{compile(schema), byte_vocabulary(), options};
  CAPTURE(schema, text);
  REQUIRE(feed(decoding, text));
  std::string bytes;
  for (token_id byte = 0; byte != byte_stop; ++byte) {
    if (in_mask(decoding.mask(), byte)) bytes += static_cast<char>(byte);
  }
  return bytes;
}

inline void expect_refusal(std::string_view schema, schema_errc code, std::string_view pointer) {
  CAPTURE(schema.substr(0, 300));
  const compile_result result = try_compile(schema);
  REQUIRE_FALSE(result);
  CAPTURE(result.error().what());
  CHECK(result.error().code() == code);
  CHECK(result.error().pointer() == pointer);
}

inline std::string repeated(std::string_view text, std::size_t count) {
  std::string out;
  for (std::size_t i = 0; i != count; ++i) out += text;
  return out;
}

// `count` items with commas between them; each % stands for its number and each + for the next.
inline std::string numbered(std::string_view item, std::size_t count) {
  std::string out;
  for (std::size_t i = 0; i != count; ++i) {
    if (i != 0) out += ',';
    for (const char c : item)
      out += c == '%' ? std::to_string(i) : c == '+' ? std::to_string(i + 1) : std::string{c};
  }
  return out;
}

}  // namespace strictly::test::json_schema
