#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/json/document.hpp>
#include <strictly/schema_error.hpp>
#include <strictly/schema_limits.hpp>

namespace strictly::detail {

// Whether the keys in this keyword's value are names that the author chose, and not keywords.
constexpr bool has_free_keys(std::string_view keyword) {
  return keyword == "properties" || keyword == "patternProperties" || keyword == "$defs" ||
         keyword == "definitions" || keyword.starts_with("dependen");
}

// The JSON of a schema. It turns a place in the text into a `schema_error` that names pointer and keyword.
class schema_document : public document {
 public:
  // Copies the text. Throws `schema_error` if it is not JSON, is past a limit or repeats a key.
  explicit schema_document(std::string_view text) {
    // One byte past the limit is enough for `read` to refuse it.
    text = without_byte_order_mark(text).substr(0, schema_limits::bytes + 1);
    copy_.assign(text.begin(), text.end());
    const auto result = read({copy_.data(), copy_.size()}, {.max_bytes = schema_limits::bytes,
                                                            .max_values = schema_limits::json_values,
                                                            .max_depth = schema_limits::json_nesting});
    if (!result) {
      const json_fault& fault = result.error();
      if (fault.is_past_limit) throw schema_error{schema_errc::too_large, "", "", fault.cause};
      throw schema_error{schema_errc::not_json, "", "",
                         "not JSON at " + fault.place_in(text) + ": " + fault.cause};
    }
    // Readers disagree on which of two equal keys counts.
    if (const value_id repeat = index_members(); repeat != none) {
      refuse(schema_errc::invalid, repeat, "this key appears twice");
    }
  }

  // Gives away the copy of the text. Views of it stay valid for as long as the result lives.
  [[nodiscard]] std::vector<char> release_source() { return std::move(copy_); }

  [[nodiscard]] schema_error error_at(schema_errc code, value_id at, std::string_view cause) const {
    return {code, pointer(at), std::string{keyword_around(at)}, std::string{cause}};
  }

  [[noreturn]] void refuse(schema_errc code, value_id at, std::string_view cause) const {
    throw error_at(code, at, cause);
  }

  void expect(value_id at, json_kind wanted) const {
    if (kind(at) != wanted) refuse(schema_errc::invalid, at, describe_mismatch(wanted, kind(at)));
  }

 private:
  // The innermost keyword whose value is or holds `id`.
  [[nodiscard]] std::string_view keyword_around(value_id id) const {
    table<value_id> path;
    for (; id != 0; id = parent(id)) path.add(id);
    std::string_view keyword;
    bool is_keyword = true;
    for (std::uint32_t i = path.size(); i-- != 0;) {
      if (is_keyword) keyword = key(path[i]);
      is_keyword = kind(path[i]) != json_kind::array && !(is_keyword && has_free_keys(keyword));
    }
    return keyword;
  }

  std::vector<char> copy_;
};

}  // namespace strictly::detail
