#include <string>
#include <string_view>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <strictly/engine/tokenizer/tiktoken.hpp>
#include <strictly/vocabulary.hpp>

namespace tiktoken_test {

using Catch::Matchers::ContainsSubstring;

std::vector<std::string> read_tiktoken(std::string_view text) {
  return strictly::detail::read_tiktoken(text, {}).tokens;
}

TEST_CASE("a tiktoken file reads the same however it was saved") {
  const std::vector<std::string> expected{" red", "\xE9\x9B", "", {'\0'}};
  for (const char* const text :
       {"IHJlZA== 0\n6Zs= 1\nAA== 3\n", "\xEF\xBB\xBFIHJlZA== 0\r\n6Zs= 1\r\nAA== 3",
        "IHJlZA== 0\r6Zs= 1\rAA== 3\r", "\n AA==\t3 \n\n  \n6Zs  1\n= 2\nIHJlZA== 0\n\n"}) {
    CHECK(read_tiktoken(text) == expected);
  }
}

TEST_CASE("a broken tiktoken file is refused with the line and the cause") {
  const auto check_refused = [](const std::string& text, const std::string& message) {
    CHECK_THROWS_WITH(read_tiktoken(text), ContainsSubstring(message));
  };
  check_refused(" \n", "it has no tokens");
  check_refused("YQ== 0\r\n\r\nYg==\r\n", "line 3: expected a token in base64, a space and its id");
  check_refused("YQ== 0 1", "line 1: expected a token");
  for (const std::string token : {"Y*==", "Y", "YQ==YQ==", "é"})
    check_refused(token + " 0", "line 1: the token is not base64");
  for (const std::string id : {"-1", "1.0", "x", "99999999999999999999"})
    check_refused("YQ== " + id, "line 1: the id is not");
  check_refused("YQ== 0\nYg== 0", "line 2: two tokens have the id 0");
  check_refused("YQ== 2097152", "line 1: the id 2097152 is above the limit of 2097151");
}

TEST_CASE("a tokenizer file past the size limit is refused") {
  const std::string huge(strictly::detail::max_tokenizer_file_bytes + 1, '\n');
  CHECK_THROWS_WITH(read_tiktoken(huge), ContainsSubstring("larger than 256 MiB"));
}

TEST_CASE("a tiktoken vocabulary holds the control tokens that the options name") {
  const auto vocab = strictly::vocabulary::from_tiktoken("YQ== 0\nYg== 1\n",
                                                         {.stops = {3}, .special_tokens = {{"<|end|>", 5}}});
  CHECK(vocab.size() == 6);
  CHECK(vocab.bytes(1) == "b");
  CHECK(vocab.bytes(3).empty());
}

}  // namespace tiktoken_test
