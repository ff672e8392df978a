#pragma once

// Hugging Face's tokenizer.json: byte-level BPE, and SentencePiece as BPE or Unigram.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/json/document.hpp>
#include <strictly/engine/tokenizer/token_spelling.hpp>
#include <strictly/engine/tokenizer/tokenizer_file.hpp>

namespace strictly::detail {

// A value of the file. One that is absent or null reads as empty, false or 0, and one of another type than
// the reader asks for is refused.
struct tokenizer_setting {
  const document& json;
  value_id id = 0;
  value_id parent = none;  // with `key`, it gives an absent member a place in a message
  std::string_view key{};

  explicit operator bool() const { return id != none && json.kind(id) != json_kind::null; }

  [[noreturn]] void refuse(std::string_view cause) const {
    refuse_tokenizer(id == 0      ? "the file"
                     : id != none ? json.pointer(id)
                                  : json.pointer(parent) + '/' + std::string{key},
                     cause);
  }

  [[nodiscard]] bool is(json_kind wanted) const {
    if (*this && json.kind(id) != wanted) refuse(describe_mismatch(wanted, json.kind(id)));
    return static_cast<bool>(*this);
  }

  tokenizer_setting operator[](std::string_view name) const {
    return {json, is(json_kind::object) ? json.find(id, name) : none, id, name};
  }
  [[nodiscard]] document::children_range elements() const {
    return json.children(is(json_kind::array) ? id : none);
  }
  [[nodiscard]] std::string_view text() const { return is(json_kind::string) ? json.text(id) : ""; }
  [[nodiscard]] bool flag() const { return is(json_kind::boolean) && json.is_true(id); }
  [[nodiscard]] std::uint64_t number() const {
    const auto value = whole_number(is(json_kind::number) ? json.text(id) : "0");
    if (!value) refuse("expected a whole number that is not negative");
    return *value;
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
      for (const value_id inner : step["decoders"].elements()) read({step.json, inner});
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

// A BPE model maps each spelling to its id. A Unigram model lists [spelling, score] pairs in the order of the
// ids.
inline token_slots read_spellings(const tokenizer_setting& vocab) {
  const document& json = vocab.json;
  const bool is_list = json.is(vocab.id, json_kind::array);
  if ((!is_list && !vocab.is(json_kind::object)) || json.size(vocab.id) == 0)
    vocab.refuse("it has no tokens");
  token_slots spellings;
  spellings.tokens.reserve(json.size(vocab.id));
  for (const value_id at : json.children(vocab.id)) {
    const tokenizer_setting entry{json, at};
    if (!entry) entry.refuse("expected a token, found null");
    if (is_list && !(entry.is(json_kind::array) && json.size(at) == 2 && json.is(at + 1, json_kind::string) &&
                     json.is(at + 2, json_kind::number))) {
      entry.refuse("expected [spelling, score]");
    }
    const std::string cause = is_list ? spellings.put(spellings.tokens.size(), json.text(at + 1))
                                      : spellings.put(entry.number(), json.key(at));
    if (!cause.empty()) entry.refuse(cause);
  }
  return spellings;
}

// Puts the added tokens among the model's, and returns for each id whether it is a control token by them.
inline std::vector<bool> merge_added_tokens(const tokenizer_setting& added, token_slots& spellings) {
  std::vector<bool> is_control;
  for (const value_id at : added.elements()) {
    const tokenizer_setting token{added.json, at};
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

inline document read_tokenizer_document(std::string_view text) {
  // The merges are most of the file, and masks do not need them.
  const auto is_merges = [](const document& json, value_id at) { return json.key(at) == "merges"; };
  document json;
  // A token is at most three values: a pair and its two elements.
  const auto result = json.read(text, {.max_values = 4 * max_tokenizer_file_id, .is_opaque = is_merges});
  if (!result) {
    const json_fault& fault = result.error();
    refuse_tokenizer(fault.place_in(text), (fault.is_past_limit ? "" : "not valid JSON: ") + fault.cause);
  }
  return json;
}

// Reads the tokens' bytes, and adds the file's special tokens to `options`. Throws `std::invalid_argument`.
inline tokenizer_contents read_tokenizer_json(std::string_view file, vocabulary_options options) {
  const document json = read_tokenizer_document(tokenizer_content(file));
  const tokenizer_setting root{json};
  const tokenizer_setting model = root["model"];
  require_supported_model(model);
  token_slots slots = read_spellings(model["vocab"]);
  token_spelling spelling = tokenizer_decoder_reader{root["decoder"]}.spelling;
  if (model["byte_fallback"].flag() && !spelling.is_byte_level) spelling.has_byte_fallback = true;
  if (spelling.strips_leading_space) options.strips_leading_space = true;

  std::vector<bool> is_control = merge_added_tokens(root["added_tokens"], slots);
  if (const tokenizer_setting unknown = model["unk_id"]) {
    if (unknown.number() >= is_control.size()) unknown.refuse("there is no such token");
    is_control[static_cast<std::size_t>(unknown.number())] = true;
  }
  const std::string_view unknown = model["unk_token"].text();

  std::vector<std::string>& tokens = slots.tokens;
  std::string scratch;
  for (std::size_t id = 0; id != tokens.size(); ++id) {
    std::string& token = tokens[id];
    if (token.empty()) continue;
    if (!is_control[id] && token != unknown && !is_unused_slot(token)) {
      spelling.decode(token, scratch);
      continue;
    }
    // A model may have no logits for the last control tokens of its tokenizer, as text-only Gemma 3 has none
    // for the image token. Those are dropped.
    if (options.logits_size == 0 || id < options.logits_size)
      options.special_tokens.push_back({token, static_cast<token_id>(id)});
    token.clear();
  }
  while (options.logits_size != 0 && tokens.size() > options.logits_size && tokens.back().empty())
    tokens.pop_back();
  return {std::move(tokens), std::move(options)};
}

}  // namespace strictly::detail
