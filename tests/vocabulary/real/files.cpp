#include <algorithm>
#include <string>
#include <string_view>

#include <catch2/catch_test_macros.hpp>

#include <strictly/engine/lexeme/vocabulary_data.hpp>
#include <strictly/vocabulary.hpp>

#include "support/vocabularies.hpp"

using strictly::token_id;
using strictly::test::real_vocabulary;

namespace {

token_id id_of_special(const strictly::vocabulary& vocab, std::string_view spelling) {
  const auto tokens = vocab.special_tokens();
  const auto found =
      std::find_if(tokens.begin(), tokens.end(), [&](const auto& token) { return token.text == spelling; });
  return found != tokens.end() && vocab.bytes(found->id).empty() ? found->id : -1;
}

}  // namespace

TEST_CASE("each real vocabulary can spell any text") {
  for (const std::string_view name : strictly::test::real_vocabulary_names) {
    CAPTURE(name);
    CHECK(data_of(real_vocabulary(name)).spells_any_text);
    CHECK(data_of(real_vocabulary(name)).options.strips_leading_space == (name == "llama2"));
  }
}

TEST_CASE("o200k is the same from tiktoken and from tokenizer.json") {
  const strictly::vocabulary& json = real_vocabulary("o200k");
  const auto ranks = strictly::vocabulary::from_tiktoken(
      strictly::test::read_data("o200k.tiktoken"),
      {.stops = {199999}, .special_tokens = {{"<|endofprompt|>", 200018}}});
  REQUIRE(json.size() == 200019);
  REQUIRE(ranks.size() == json.size());
  token_id same = 0;
  while (json.contains(same) && json.bytes(same) == ranks.bytes(same)) ++same;
  CHECK(same == 200019);
}

TEST_CASE("Llama's control tokens and byte tokens") {
  CHECK(real_vocabulary("llama3").size() == 128256);
  CHECK(id_of_special(real_vocabulary("llama3"), "<|eot_id|>") == 128009);
  CHECK(real_vocabulary("llama2").size() == 32000);
  CHECK(id_of_special(real_vocabulary("llama2"), "<unk>") == 0);
  CHECK(real_vocabulary("llama2").bytes(13) == "\n");
}

TEST_CASE("Gemma's unused slots are control tokens, and its added whitespace and tags are text") {
  const strictly::vocabulary& gemma = real_vocabulary("gemma3");
  CHECK(id_of_special(gemma, "<mask>") == 4);
  CHECK(id_of_special(gemma, "<unused0>") == 6);
  CHECK(id_of_special(gemma, "<image_soft_token>") == 262144);
  CHECK(gemma.bytes(108) == "\n\n");
  CHECK(gemma.bytes(138) == "  ");
  CHECK(gemma.bytes(168) == "<table>");
}
