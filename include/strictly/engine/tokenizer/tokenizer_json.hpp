#pragma once

// Hugging Face's tokenizer.json: byte-level BPE, and SentencePiece as BPE or Unigram.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/json/value.hpp>

#include <strictly/detail/core/utf8.hpp>
#include <strictly/engine/tokenizer/token_spelling.hpp>
#include <strictly/engine/tokenizer/tokenizer_file.hpp>
#include <strictly/engine/tokenizer/tokenizer_scan.hpp>
#include <strictly/vocabulary.hpp>

namespace strictly {
namespace detail {

// A value of the file with its JSON Pointer. One that is absent or null reads as empty, false or 0.
struct tokenizer_setting {
  const boost::json::value* value = nullptr;
  std::string pointer;

  explicit operator bool() const { return value != nullptr && !value->is_null(); }

  [[noreturn]] void refuse(std::string_view cause) const {
    refuse_tokenizer(pointer.empty() ? "the file" : pointer, cause);
  }

  [[nodiscard]] bool is(boost::json::kind kind, std::string_view expectation) const {
    if (*this && value->kind() != kind) refuse(expectation);
    return static_cast<bool>(*this);
  }

  tokenizer_setting operator[](const char* key) const {
    const bool present = is(boost::json::kind::object, "expected an object");
    return {present ? value->get_object().if_contains(key) : nullptr, pointer + '/' + key};
  }
  [[nodiscard]] std::size_t size() const {
    return is(boost::json::kind::array, "expected an array") ? value->get_array().size() : 0;
  }
  [[nodiscard]] tokenizer_setting element(std::size_t index) const {
    return {&value->get_array()[index], pointer + '/' + std::to_string(index)};
  }
  [[nodiscard]] std::string_view text() const {
    if (!is(boost::json::kind::string, "expected a string")) return {};
    return {value->get_string().data(), value->get_string().size()};
  }
  [[nodiscard]] bool flag() const {
    return is(boost::json::kind::bool_, "expected true or false") && value->get_bool();
  }
  [[nodiscard]] std::uint64_t number() const {
    return is(boost::json::kind::uint64, "expected a whole number that is not negative") ? value->get_uint64()
                                                                                         : 0;
  }
};

// Reads the decoder, which says what text a sequence of tokens stands for.
class tokenizer_decoder_reader {
 public:
  explicit tokenizer_decoder_reader(const tokenizer_setting& decoder) {
    if (!decoder) decoder.refuse("there is no decoder, so the bytes of the tokens are unknown");
    read(decoder);
    if (spelling.is_byte_level && (spelling.has_byte_fallback || !spelling.space_mark.empty())) {
      decoder.refuse("ByteLevel together with a SentencePiece decoder is not supported");
    }
  }

  token_spelling spelling;

 private:
  void read(const tokenizer_setting& step) {
    const std::string_view kind = step["type"].text();
    if (kind == "Sequence") {
      const tokenizer_setting steps = step["decoders"];
      for (std::size_t i = 0; i != steps.size(); ++i) read(steps.element(i));
    } else if (kind == "ByteLevel") {
      spelling.is_byte_level = is_fused_ = true;
    } else if (kind == "ByteFallback") {
      spelling.has_byte_fallback = true;
    } else if (kind == "Fuse") {
      is_fused_ = true;
    } else if (kind == "Replace") {
      read_space_mark(step, step["content"].text() == " " ? step["pattern"]["String"].text() : "");
    } else if (kind == "Metaspace") {
      read_space_mark(step, step["replacement"].text());
      const tokenizer_setting older_switch = step["add_prefix_space"];
      spelling.strips_leading_space =
          step["prepend_scheme"].text() != "never" && (!older_switch || older_switch.flag());
    } else if (kind == "Strip") {
      // Before the tokens are fused it would strip each of them.
      if (!is_fused_ || step["content"].text() != " " || step["start"].number() > 1 ||
          step["stop"].number() != 0) {
        step.refuse("Strip is supported only for one space at the start of the whole text");
      }
      if (step["start"].number() == 1) spelling.strips_leading_space = true;
    } else {
      step.refuse("the decoder \"" + std::string{kind} + "\" is not supported");
    }
  }

  void read_space_mark(const tokenizer_setting& step, std::string_view mark) {
    if (count_code_points(mark) != 1 || !spelling.space_mark.empty()) {
      step.refuse(std::string{step["type"].text()} +
                  " is supported only for turning one character into a space");
    }
    spelling.space_mark = mark;
  }

  bool is_fused_ = false;
};

inline void require_supported_model(const tokenizer_setting& model) {
  if (!model) model.refuse("it is missing; is this a tokenizer.json?");
  const std::string_view kind = model["type"].text();  // older files have none
  if (!kind.empty() && kind != "BPE" && kind != "Unigram") {
    model["type"].refuse("the model \"" + std::string{kind} + "\" is not supported");
  }
  for (const char* const affix : {"continuing_subword_prefix", "end_of_word_suffix"}) {
    if (!model[affix].text().empty()) model[affix].refuse("tokens with word affixes are not supported");
  }
}

struct tokenizer_contents {
  std::vector<std::string> tokens;  // their bytes; empty for a control token
  std::vector<special_token> special_tokens;
  bool strips_leading_space = false;
};

// Puts the added tokens among the model's, and returns for each id whether it is a control token by them.
inline std::vector<bool> merge_added_tokens(const tokenizer_setting& added, token_slots& spellings) {
  std::vector<bool> is_control;
  for (std::size_t i = 0; i != added.size(); ++i) {
    const tokenizer_setting token = added.element(i);
    if (!token["id"] || !token["content"]) token.refuse("an added token needs \"id\" and \"content\"");
    const std::uint64_t id = token["id"].number();
    const auto index = static_cast<std::size_t>(id);
    const std::string_view content = token["content"].text();
    bool is_in_model = false;
    if (id < spellings.tokens.size()) is_in_model = std::exchange(spellings.tokens[index], {}) == content;
    if (const std::string cause = spellings.put(id, content); !cause.empty()) token.refuse(cause);
    is_control.resize(spellings.tokens.size());
    is_control[index] = token["special"].flag() || is_marker(content, is_in_model);
  }
  is_control.resize(spellings.tokens.size());
  return is_control;
}

inline tokenizer_contents read_tokenizer(scanned_tokenizer file) {
  const tokenizer_setting root{&file.settings, ""};
  const tokenizer_setting model = root["model"];
  require_supported_model(model);
  if (file.spellings.tokens.empty()) model["vocab"].refuse("it has no tokens");
  token_spelling spelling = tokenizer_decoder_reader{root["decoder"]}.spelling;
  if (model["byte_fallback"].flag() && !spelling.is_byte_level) spelling.has_byte_fallback = true;

  std::vector<bool> is_control = merge_added_tokens(root["added_tokens"], file.spellings);
  if (const tokenizer_setting unknown = model["unk_id"]) {
    if (unknown.number() >= is_control.size()) unknown.refuse("there is no such token");
    is_control[static_cast<std::size_t>(unknown.number())] = true;
  }
  const std::string_view unknown = model["unk_token"].text();

  tokenizer_contents contents{std::move(file.spellings.tokens), {}, spelling.strips_leading_space};
  std::string scratch;
  for (std::size_t id = 0; id != contents.tokens.size(); ++id) {
    std::string& token = contents.tokens[id];
    if (token.empty()) continue;
    if (is_control[id] || token == unknown || is_unused_slot(token)) {
      contents.special_tokens.push_back({std::exchange(token, {}), static_cast<token_id>(id)});
    } else {
      spelling.decode(token, scratch);
    }
  }
  return contents;
}

}  // namespace detail

template <class Deferred>
vocabulary vocabulary::from_tokenizer_json(std::string_view json, vocabulary_options options) {
  detail::tokenizer_contents contents = detail::read_tokenizer(detail::scan_tokenizer<Deferred>(json));
  // A model may have no logits for the last control tokens of its tokenizer, as text-only Gemma 3 has none
  // for the image token.
  std::vector<std::string>& tokens = contents.tokens;
  while (options.logits_size != 0 && tokens.size() > options.logits_size && tokens.back().empty())
    tokens.pop_back();
  for (special_token& token : contents.special_tokens) {
    if (static_cast<std::size_t>(token.id) < tokens.size())
      options.special_tokens.push_back(std::move(token));
  }
  if (contents.strips_leading_space) options.strips_leading_space = true;
  return from_tokens(tokens, std::move(options));
}

}  // namespace strictly
