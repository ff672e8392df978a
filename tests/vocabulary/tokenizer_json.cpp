#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <strictly/engine/tokenizer/tokenizer_json.hpp>
#include <strictly/vocabulary.hpp>

namespace tokenizer_json_test {

using Catch::Matchers::ContainsSubstring;
using tokens = std::vector<std::string>;
using spellings = std::map<strictly::token_id, std::string>;

const std::string byte_level = R"({"type":"ByteLevel"})";
const std::string sentence_piece = R"({"type":"Sequence","decoders":[
  {"type":"Replace","pattern":{"String":"▁"},"content":" "},{"type":"ByteFallback"},{"type":"Fuse"}]})";

std::string file(const std::string& decoder, const std::string& model, const std::string& added = "") {
  return R"({"added_tokens":[)" + added + R"(],"decoder":)" + decoder + R"(,"model":{)" + model + "}}";
}

std::string with_decoder(const std::string& decoder) { return file(decoder, R"("vocab":{"▁a":0})"); }

strictly::detail::tokenizer_contents read(const std::string& text) {
  return strictly::detail::read_tokenizer_json(text, {});
}

spellings special(const std::string& text) {
  spellings found;
  const auto contents = read(text);
  for (const auto& token : contents.options.special_tokens) found[token.id] = token.text;
  return found;
}

void check_refused(const std::string& text, const std::string& message) {
  CAPTURE(text.substr(0, 200));
  CHECK_THROWS_WITH(read(text), ContainsSubstring(message));
}

TEST_CASE("byte-level spellings become their bytes") {
  const auto contents =
      read(file(byte_level, R"("vocab":{"Ġred":0,"Ċ":1,"éĽ":2,"ª":3,"Ā":4,"Ń":5,"ġ":6,"<0x0A>":7})"));
  CHECK(contents.tokens == tokens{" red", "\n", "\xE9\x9B", "\xAA", {'\0'}, "\xAD", "\x7F", "<0x0A>"});
  CHECK_FALSE(contents.options.strips_leading_space);
}

TEST_CASE("SentencePiece spellings become their bytes") {
  const auto contents =
      read(file(sentence_piece, R"("vocab":{"▁{":0,"<0x0A>":1,"<0xff>":2,"▁▁é▁":3,"<0xZZ>":4,"Ġ":5})"));
  CHECK(contents.tokens == tokens{" {", "\n", "\xFF", "  é ", "<0xZZ>", "Ġ"});
  CHECK_FALSE(contents.options.strips_leading_space);
}

TEST_CASE("a Unigram model's ids are positions, and its unknown token is a control token") {
  const std::string text = file(R"({"type":"Metaspace","replacement":"▁"})",
                                R"("type":"Unigram","unk_id":1,"byte_fallback":true,
                                   "vocab":[["▁a",-1.5],["<unk>",0],["",-2],["<0x41>",-3e1]])");
  CHECK(read(text).tokens == tokens{" a", "", "", "A"});
  CHECK(special(text) == spellings{{1, "<unk>"}});
}

TEST_CASE("the decoder says whether the space at the start is stripped") {
  const auto strips = [](const std::string& decoder) {
    const auto contents = read(with_decoder(decoder));
    CHECK(contents.tokens == tokens{" a"});  // the token itself keeps it
    return contents.options.strips_leading_space;
  };
  CHECK(strips(R"({"type":"Sequence","decoders":[)" + sentence_piece +
               R"(,{"type":"Strip","content":" ","start":1,"stop":0}]})"));
  CHECK(strips(R"({"type":"Metaspace","replacement":"▁","prepend_scheme":"first"})"));
  CHECK(strips(R"({"type":"Metaspace","replacement":"▁","add_prefix_space":true})"));
  CHECK_FALSE(strips(R"({"type":"Metaspace","replacement":"▁","prepend_scheme":"never"})"));
  CHECK_FALSE(strips(R"({"type":"Metaspace","replacement":"▁","add_prefix_space":false})"));
}

TEST_CASE("special tokens, markers and unused slots have no bytes, and other added tokens are text") {
  const std::string text = file(
      sentence_piece,
      R"("unk_token":"<unk>","vocab":{"<pad>":0,"<unk>":1,"<unused7>":2,"<table>":3,"▁▁":4,"<mask>":5,"<>":6,"<p":7})",
      R"({"id":0,"content":"<pad>","special":true},{"id":2,"content":"<unused7>","special":false},
         {"id":3,"content":"<table>"},{"id":4,"content":"▁▁"},{"id":5,"content":"<mask>"},{"id":6,"content":"<>"},
         {"id":9,"content":"<think>"},{"id":10,"content":"[INST]"},{"id":11,"content":"word"})");
  CHECK(read(text).tokens == tokens{"", "", "", "<table>", "  ", "", "<>", "<p", "", "", "", "word"});
  CHECK(
      special(text) ==
      spellings{{0, "<pad>"}, {1, "<unk>"}, {2, "<unused7>"}, {5, "<mask>"}, {9, "<think>"}, {10, "[INST]"}});
}

TEST_CASE("the logits may end before the last control tokens, but not before a token of text") {
  const std::string text = file(byte_level, R"("vocab":{"a":0,"b":1})", R"({"id":2,"content":"<image>"})");
  const auto vocab = strictly::vocabulary::from_tokenizer_json(text, {.logits_size = 2});
  CHECK(vocab.size() == 2);
  CHECK(vocab.special_tokens().empty());
  CHECK(strictly::vocabulary::from_tokenizer_json(text, {.logits_size = 64}).size() == 64);
  CHECK_THROWS_AS(strictly::vocabulary::from_tokenizer_json(text, {.logits_size = 1}), std::invalid_argument);
}

TEST_CASE("an added token outside the byte-level alphabet stands for itself") {
  CHECK(read(file(byte_level, R"("vocab":{"a":0})", R"({"id":1,"content":"é 雪"})")).tokens ==
        tokens{"a", "é 雪"});
}

TEST_CASE("a tokenizer.json reads the same however it was saved") {
  const std::vector<std::string> files{
      "\xEF\xBB\xBF" + file(byte_level, R"("vocab":{"Ġa":0,"vocab":1},"merges":["Ġ a"])"),
      "\r\n{\r\n\t\"model\" : "
      "{\"merges\":[[\"Ġ\",\"a\"]],\r\n\r\n\"vocab\":{\"vocab\":1,\"Ġa\":0}},\r\n\"decoder\":" +
          byte_level + "}\r\n\r\n",
      file(byte_level, R"("merges":null,"v\u006fcab":{"\u0120a":0,"vocab":1},"type":"BPE")"),
      R"({"other":{"vocab":{"x":5},"model":{"vocab":7}},"decoder":{"type":"ByteLevel"},
          "model":{"vocab":{"Ġa":0,"vocab":1},"other":{"vocab":[]}},"after":{"merges":1}})"};
  for (const std::string& text : files) CHECK(read(text).tokens == tokens{" a", "vocab"});
}

TEST_CASE("a decoder or model whose bytes are not known is refused by name") {
  check_refused(with_decoder(R"({"type":"WordPiece"})"),
                R"(/decoder: the decoder "WordPiece" is not supported)");
  check_refused(with_decoder(R"({"type":"Sequence","decoders":[{"type":"Fuse"},{"type":"CTC"}]})"),
                R"(/decoder/decoders/1: the decoder "CTC")");
  check_refused(with_decoder(R"({"type":"Replace","pattern":{"Regex":"▁"},"content":" "})"),
                "Replace is supported only");
  check_refused(with_decoder(R"({"type":"Strip","content":" ","start":1,"stop":0})"),
                "Strip is supported only");
  check_refused(with_decoder("null"), "there is no decoder");
  check_refused(file(byte_level, R"("type":"WordLevel","vocab":{"a":0})"),
                R"(/model/type: the model "WordLevel")");
  check_refused(file(byte_level, R"("end_of_word_suffix":"</w>","vocab":{"a":0})"),
                "/model/end_of_word_suffix");
}

TEST_CASE("a broken tokenizer.json is refused with the place and the cause") {
  check_refused("", "line 1, column 1: not valid JSON");
  check_refused("{\n\"model\":\n}", "line 3, column 1: not valid JSON");
  check_refused(with_decoder(byte_level) + "{}", "text follows the value");
  check_refused(std::string(100'000, '['), "nested more than 512 deep");
  check_refused("\xFF\xFE{", "UTF-16");
  check_refused("[]", "the file: expected an object");
  check_refused(R"({"a":0})", "/model: it is missing");
  check_refused(file(byte_level, R"("vocab":{})"), "/model/vocab: it has no tokens");
  for (const std::string vocab :
       {R"({"a":-1})", R"({"a":1.5})", R"({"a":"0"})", R"({"a":[0]})", R"({"a":{}})", R"({"a":null})", "3",
        R"(["a"])", R"([["a"]])", R"([[0,"a"]])", R"([["a",0,0]])", R"([[["a"],0]])"}) {
    CAPTURE(vocab);
    CHECK_THROWS_WITH(read(file(byte_level, R"("vocab":)" + vocab)),
                      ContainsSubstring("/model/vocab") && ContainsSubstring(": expected"));
  }
  check_refused(file(byte_level, R"("vocab":{"a":0,"b":0})"), "two tokens have the id 0");
  check_refused(file(byte_level, R"("vocab":{"a":4000000000})"), "the id 4000000000 is above the limit");
  check_refused(file(byte_level, R"("vocab":{"a":0})", R"({"id":"1","content":"b"})"),
                "/added_tokens/0/id: expected");
  check_refused(file(byte_level, R"("vocab":{"a":0})", R"({"id":1})"),
                "/added_tokens/0: an added token needs");
  check_refused(file(byte_level, R"("vocab":[["a",0]],"unk_id":1)"), "/model/unk_id: there is no such token");
}

}  // namespace tokenizer_json_test
