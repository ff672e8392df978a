#pragma once

// One pass over a tokenizer.json. Nearly all of the file is the token list, which is read in place, and the
// merges, which masks do not need. Only the few settings around them become a JSON tree.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/value.hpp>
#include <boost/json/value_stack.hpp>

#include <strictly/engine/tokenizer/tokenizer_file.hpp>

namespace strictly::detail {

struct scanned_tokenizer {
  boost::json::value settings;  // the document, with null for model.vocab and model.merges
  token_slots spellings;        // model.vocab
};

// A template only so that the parser, which is slow to compile, is instantiated where it is called.
template <class>
class tokenizer_scanner {
  using stack = boost::json::value_stack;
  using text = boost::json::string_view;
  using failure = boost::system::error_code;

 public:
  static constexpr std::size_t max_object_size = max_tokenizer_file_bytes;
  static constexpr std::size_t max_array_size = max_tokenizer_file_bytes;
  static constexpr std::size_t max_key_size = max_tokenizer_file_bytes;
  static constexpr std::size_t max_string_size = max_tokenizer_file_bytes;

  scanned_tokenizer release() { return {settings_.release(), std::move(spellings_)}; }

  bool on_document_begin(failure&) {
    settings_.reset();
    return true;
  }
  bool on_document_end(failure&) { return true; }

  bool on_object_begin(failure&) {
    if (in_vocab() && depth_ != model_depth) refuse_vocab();
    ++depth_;
    return true;
  }
  bool on_object_end(std::size_t size, failure&) {
    if (depth_-- == model_depth) section_ = section::settings;
    if (in_settings()) settings_.push_object(size);
    return true;
  }

  // A Unigram model lists [spelling, score] pairs, whose position is the id.
  bool on_array_begin(failure&) {
    if (in_vocab() && depth_ == model_depth) is_list_ = true;
    if (in_vocab() && (!is_list_ || depth_ > model_depth + 1)) refuse_vocab();
    ++depth_;
    field_ = 0;
    return true;
  }
  bool on_array_end(std::size_t size, failure&) {
    if (in_vocab() && depth_ == pair_depth && size != 2) refuse_vocab();
    --depth_;
    if (in_settings()) settings_.push_array(size);
    return true;
  }

  bool on_key_part(text part, std::size_t, failure&) { return collect(part); }
  bool on_key(text last_part, std::size_t, failure&) {
    collect(last_part);
    if (depth_ == 1) in_model_ = text_ == "model";
    if (depth_ == model_depth) section_ = section::settings;
    if (in_vocab()) return true;  // the spelling waits for its id
    if (in_settings()) settings_.push_key(text_);
    if (in_model_ && depth_ == model_depth && (text_ == "vocab" || text_ == "merges")) {
      section_ = text_ == "vocab" ? section::vocab : section::merges;
      is_list_ = false;
      settings_.push_null();
    }
    text_.clear();
    return true;
  }

  bool on_string_part(text part, std::size_t, failure&) { return collect(part); }
  bool on_string(text last_part, std::size_t, failure&) {
    collect(last_part);
    if (in_settings()) settings_.push_string(text_);
    if (in_vocab() && (depth_ != pair_depth || field_++ != 0)) refuse_vocab();
    if (in_vocab()) put(spellings_.tokens.size());
    text_.clear();
    return true;
  }

  bool on_number_part(text, failure&) { return true; }
  bool on_int64(std::int64_t value, text, failure&) {
    return value < 0 ? on_scalar(&stack::push_int64, value)
                     : on_whole_number(static_cast<std::uint64_t>(value));
  }
  bool on_uint64(std::uint64_t value, text, failure&) { return on_whole_number(value); }
  bool on_double(double value, text, failure&) { return on_scalar(&stack::push_double, value); }
  bool on_bool(bool value, failure&) { return on_scalar(&stack::push_bool, value); }
  bool on_null(failure&) { return on_scalar(&stack::push_null); }
  bool on_comment_part(text, failure&) { return true; }
  bool on_comment(text, failure&) { return true; }

 private:
  enum class section { settings, vocab, merges };
  static constexpr int model_depth = 2;
  static constexpr int pair_depth = 4;

  [[nodiscard]] bool in_settings() const { return section_ == section::settings; }
  [[nodiscard]] bool in_vocab() const { return section_ == section::vocab; }

  [[noreturn]] void refuse_vocab() const {
    refuse_tokenizer("/model/vocab",
                     "expected {spelling: id, ...} with whole ids, or [[spelling, score], ...]" +
                         (text_.empty() ? "" : ", at \"" + text_ + '"'));
  }

  bool collect(text part) {
    // The key after the merges is the model's again.
    if (section_ != section::merges || depth_ == model_depth) text_.append(part.data(), part.size());
    return true;
  }

  void put(std::uint64_t id) {
    const std::string cause = spellings_.put(id, text_);
    if (!cause.empty()) refuse_tokenizer("/model/vocab", cause);
    text_.clear();
  }

  bool on_whole_number(std::uint64_t value) {
    if (!in_vocab() || is_list_ || depth_ == model_depth) return on_scalar(&stack::push_uint64, value);
    put(value);
    return true;
  }

  template <class Push, class... Value>
  bool on_scalar(Push to_settings, Value... value) {
    if (in_settings()) (settings_.*to_settings)(value...);
    if (in_vocab() && (depth_ != pair_depth || field_++ != 1)) refuse_vocab();  // only a score is left
    return true;
  }

  stack settings_;
  token_slots spellings_;
  std::string text_;
  section section_ = section::settings;
  int depth_ = 0;
  int field_ = 0;
  bool in_model_ = false;
  bool is_list_ = false;
};

template <class Deferred = void>
scanned_tokenizer scan_tokenizer(std::string_view file) {
  const std::string_view content = tokenizer_content(file);
  boost::json::basic_parser<tokenizer_scanner<Deferred>> parser{boost::json::parse_options{}};
  boost::system::error_code failure;
  const std::size_t read = parser.write_some(false, content.data(), content.size(), failure);
  if (failure || read != content.size()) {
    const std::string_view before = content.substr(0, read);
    refuse_tokenizer("line " + std::to_string(1 + std::count(before.begin(), before.end(), '\n')) +
                         ", byte " + std::to_string(read + file.size() - content.size()),
                     "not valid JSON: " + (failure ? failure.message() : "text follows the document"));
  }
  return parser.handler().release();
}

}  // namespace strictly::detail
