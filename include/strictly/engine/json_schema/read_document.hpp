#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include <boost/json/basic_parser_impl.hpp>

#include <strictly/detail/core/byte_order_mark.hpp>
#include <strictly/engine/json_schema/document.hpp>
#include <strictly/engine/json_schema/limits.hpp>

namespace strictly::detail {

// Fills a `document` from the events of Boost.JSON's parser.
class document_builder {
  using status = boost::system::error_code;
  using piece = boost::json::string_view;

 public:
  static constexpr std::size_t max_object_size = schema_limits::bytes;
  static constexpr std::size_t max_array_size = schema_limits::bytes;
  static constexpr std::size_t max_key_size = schema_limits::bytes;
  static constexpr std::size_t max_string_size = schema_limits::bytes;

  explicit document_builder(document& out) : out_(&out), decoded_(out.bytes.size()) {}

  static bool on_document_begin(status&) { return true; }
  static bool on_document_end(status&) { return true; }
  static bool on_comment_part(piece, status&) { return true; }
  static bool on_comment(piece, status&) { return true; }
  bool on_object_begin(status&) { return open(json_kind::object); }
  bool on_array_begin(status&) { return open(json_kind::array); }
  bool on_object_end(std::size_t, status&) {
    const value_id object = open_;
    close();
    index_members(object);
    return true;
  }
  bool on_array_end(std::size_t, status&) { return close(); }
  bool on_key_part(piece text, std::size_t, status&) { return keep(text); }
  bool on_string_part(piece text, std::size_t, status&) { return keep(text); }
  bool on_number_part(piece text, status&) { return keep(text); }
  bool on_key(piece text, std::size_t, status&) {
    key_ = whole(text);
    return true;
  }
  bool on_string(piece text, std::size_t, status&) { return add(json_kind::string, whole(text)); }
  bool on_int64(std::int64_t, piece text, status&) { return add(json_kind::number, whole(text)); }
  bool on_uint64(std::uint64_t, piece text, status&) { return add(json_kind::number, whole(text)); }
  bool on_double(double, piece text, status&) { return add(json_kind::number, whole(text)); }
  bool on_bool(bool value, status&) { return add(json_kind::boolean, whole(value ? "true" : "false")); }
  bool on_null(status&) { return add(json_kind::null, whole("null")); }

 private:
  bool keep(piece text) {
    const std::uint32_t size = out_->bytes.size();
    if (!text.empty()) std::memcpy(out_->bytes.data() + size, text.data(), text.size());
    out_->bytes.truncate(size + static_cast<std::uint32_t>(text.size()));
    return true;
  }

  // Most text stands in the source as it is, and needs no copy.
  index_range whole(piece last) {
    const char* const first = out_->source.data();
    if (decoded_ == out_->bytes.size() && std::less_equal<>{}(first, last.data()) &&
        std::less<>{}(last.data(), first + out_->source.size())) {
      return {static_cast<std::uint32_t>(last.data() - first), static_cast<std::uint32_t>(last.size())};
    }
    keep(last);
    const std::uint32_t start = std::exchange(decoded_, out_->bytes.size());
    return {start, decoded_ - start};
  }

  bool add(json_kind kind, index_range text) {
    const value_id id = out_->values.size();
    if (id == schema_limits::json_values) {
      out_->refuse(schema_errc::too_large, 0, "more than " + std::to_string(id) + " JSON values");
    }
    if (open_ != none) {
      document::value& parent = out_->values[open_];
      if (parent.kind == json_kind::array) key_ = {parent.size, 0};
      ++parent.size;
    }
    out_->values.add({key_, text, open_, id + 1, 0, kind});
    return true;
  }

  bool open(json_kind kind) {
    add(kind, {});
    open_ = out_->values.size() - 1;
    return true;
  }

  bool close() {
    out_->values[open_].end = out_->values.size();
    open_ = out_->parent(open_);
    return true;
  }

  // Readers disagree on which of two equal keys counts, so a repeat is refused.
  void index_members(value_id object) {
    const bool indexed = out_->size(object) > document::scanned_members;
    for (const value_id member : out_->children(object)) {
      if (out_->find(object, out_->key(member)) < member) {
        out_->refuse(schema_errc::invalid, member, "this key appears twice");
      }
      if (indexed) out_->members.add(hash_text(out_->key(member), object), member);
    }
  }

  document* out_;
  std::uint32_t decoded_;  // where the text now arriving in pieces starts
  index_range key_;
  value_id open_ = none;
};

// `at` is where the parser stopped. The usual slips get their own words.
[[noreturn]] inline void refuse_as_not_json(std::string_view text, std::size_t at, std::string cause) {
  const std::string_view before = text.substr(0, at);
  const std::string_view rest = text.substr(at);
  const bool follows_comma = before.substr(0, before.find_last_not_of(" \t\r\n") + 1).ends_with(',');
  if (follows_comma && (rest.starts_with('}') || rest.starts_with(']'))) cause = "a comma before the bracket";
  if (rest.starts_with('/')) cause = "a comment";
  if (rest.starts_with('`')) cause = "a Markdown fence";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) cause = "UTF-16; save it as UTF-8";
  throw schema_error{schema_errc::not_json, "", "",
                     "not JSON at line " +
                         std::to_string(1 + std::count(before.begin(), before.end(), '\n')) + ", column " +
                         std::to_string(at - before.rfind('\n')) + ": " + cause};
}

// Throws `schema_error`. A template, as are its callers, so that only a program that reads schemas pays to
// compile the parser.
template <class Builder = document_builder>
document read_document(std::string_view text) {
  document out;
  text = without_byte_order_mark(text);
  if (text.size() > schema_limits::bytes) {
    throw schema_error{schema_errc::too_large, "", "",
                       "more than " + std::to_string(schema_limits::bytes) + " bytes"};
  }
  const auto size = static_cast<std::uint32_t>(text.size());
  out.bytes.reserve(2 * size + 1);  // decoding never lengthens
  out.bytes.truncate(size);
  text.copy(out.bytes.data(), size);
  out.source = {out.bytes.data(), size};
  out.values.reserve(std::min(size / 8 + 8, schema_limits::json_values));

  boost::json::parse_options options;
  options.max_depth = schema_limits::json_nesting;
  boost::json::basic_parser<Builder> parser{options, out};
  boost::system::error_code status;
  const std::size_t read = parser.write_some(false, out.source.data(), size, status);
  if (status == boost::json::error::too_deep) {
    throw schema_error{schema_errc::too_large, "", "",
                       "nested more than " + std::to_string(schema_limits::json_nesting) + " deep"};
  }
  if (status || read != size)
    refuse_as_not_json(text, read, status ? status.message() : "text after the end");
  return out;
}

}  // namespace strictly::detail
