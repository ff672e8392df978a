#pragma once

// Reads a whole JSON text into one flat table. It serves schemas, tokenizer files and providers' replies.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <expected>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/detail/core/hash_index.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/json/pointer.hpp>
#include <strictly/detail/json/scanner.hpp>

namespace strictly::detail {

// A value's place in a `document`. The root is 0, and `none` stands for an absent value.
using value_id = std::uint32_t;

enum class json_kind : std::uint8_t { null, boolean, number, string, array, object };

// Such as "expected a number, found a string".
inline std::string describe_mismatch(json_kind wanted, json_kind found) {
  constexpr const char* names[] = {"null", "a boolean", "a number", "a string", "an array", "an object"};
  return std::string{"expected "} + names[std::to_underlying(wanted)] + ", found " +
         names[std::to_underlying(found)];
}

class document;

struct document_options {
  std::size_t max_bytes = (std::size_t{1} << 31) - 1;  // no more fits the table's 32-bit offsets
  std::uint32_t max_values = unbounded;
  std::uint32_t max_depth = 512;
  // Asked as each array or object opens, when its key and its ancestors are known. The syntax of an opaque
  // container is checked, but it gets no children: only `raw` shows what it holds.
  bool (*is_opaque)(const document&, value_id container) = nullptr;
};

// Why a text could not be read, and where.
struct json_fault {
  std::size_t offset = 0;
  std::string cause;
  bool is_past_limit = false;  // otherwise the text is not JSON

  // Such as "line 3, column 14". Columns count bytes.
  [[nodiscard]] std::string place_in(std::string_view text) const {
    const std::string_view before = without_byte_order_mark(text.substr(0, offset));
    return "line " + std::to_string(1 + std::ranges::count(before, '\n')) + ", column " +
           std::to_string(before.size() - before.rfind('\n'));
  }
};

// The values of a JSON text, in text order. Unlike a Boost.JSON value, it keeps each value's spelling and
// parent, and it allocates nothing for each value. It refers to the text, which must outlive it.
class document {
 public:
  // What one value can cost while the table grows. With `max_values` it bounds the document's memory; beyond
  // that, only strings with escapes are copied.
  static constexpr std::size_t peak_value_bytes = 80;

  // Sibling values, for a range-based `for`.
  class children_range {
   public:
    children_range(const document& owner, value_id at, value_id end) : owner_(&owner), at_(at), end_(end) {}
    [[nodiscard]] children_range begin() const { return *this; }
    [[nodiscard]] value_id end() const { return end_; }
    value_id operator*() const { return at_; }
    void operator++() { at_ = owner_->values_[at_].end; }
    bool operator==(value_id other) const { return at_ == other; }

   private:
    const document* owner_;
    value_id at_;
    value_id end_;
  };

  // Replaces the contents, and reuses their memory. A byte-order mark is skipped. A fault leaves it empty.
  std::expected<void, json_fault> read(std::string_view source, const document_options& options = {}) {
    source_ = source;
    decoded_.clear();
    values_.clear();
    members_ = {};
    is_indexed_ = false;
    auto result = read_values(options);
    if (!result) values_.clear();
    return result;
  }

  // Makes `find` take constant time. Returns the first member whose key its object has twice, else `none`.
  value_id index_members() {
    is_indexed_ = true;
    for (value_id member = 1; member < count(); ++member) {
      const value_id object = parent(member);
      if (kind(object) != json_kind::object) continue;
      if (find(object, key(member)) < member) return member;
      if (size(object) > scanned_members) members_.add(hash_text(key(member), object), member);
    }
    return none;
  }

  [[nodiscard]] std::string_view source() const { return source_; }
  [[nodiscard]] std::uint32_t count() const { return static_cast<std::uint32_t>(values_.size()); }
  [[nodiscard]] value_id root() const { return values_.empty() ? none : 0; }

  [[nodiscard]] json_kind kind(value_id id) const { return values_[id].kind; }
  [[nodiscard]] value_id parent(value_id id) const { return values_[id].parent; }
  // The id after the value's last descendant.
  [[nodiscard]] value_id end_of(value_id id) const { return values_[id].end; }
  // The number of members or elements.
  [[nodiscard]] std::uint32_t size(value_id id) const { return values_[id].size; }
  // A member's key, decoded. It is empty for an element and for the root.
  [[nodiscard]] std::string_view key(value_id id) const { return view(values_[id].key); }
  // A string's content, decoded. For any other value it equals `raw`.
  [[nodiscard]] std::string_view text(value_id id) const { return view(values_[id].text); }
  // The value exactly as the source spells it, with its quotes or brackets.
  [[nodiscard]] std::string_view raw(value_id id) const { return view(values_[id].raw); }

  // The rest also take `none`.
  [[nodiscard]] bool is(value_id id, json_kind wanted) const { return id != none && kind(id) == wanted; }
  [[nodiscard]] bool is_true(value_id id) const { return is(id, json_kind::boolean) && text(id)[0] == 't'; }
  [[nodiscard]] bool is_false(value_id id) const { return is(id, json_kind::boolean) && text(id)[0] == 'f'; }
  [[nodiscard]] children_range children(value_id id) const {
    return {*this, id + 1, id == none ? 0 : values_[id].end};
  }

  // The member of this name, or `none`. Of two with one name the last counts, as it does for most readers.
  [[nodiscard]] value_id find(value_id object, std::string_view name) const {
    if (!is(object, json_kind::object)) return none;
    if (is_indexed_ && size(object) > scanned_members) {
      return members_.find(hash_text(name, object),
                           [&](value_id id) { return parent(id) == object && key(id) == name; });
    }
    value_id found = none;
    for (const value_id member : children(object)) {
      if (values_[member].key.size != name.size() || key(member) != name) continue;
      found = member;
      if (is_indexed_) break;
    }
    return found;
  }

  // Gives away the decoded strings. Views of them stay valid for as long as the result lives.
  [[nodiscard]] std::vector<char> release_decoded() { return std::move(decoded_); }

  // The JSON Pointer of a value.
  [[nodiscard]] std::string pointer(value_id id) const {
    if (id == 0 || id == none) return {};
    std::string path = pointer(parent(id));
    const bool is_element = kind(parent(id)) == json_kind::array;
    append_segment(path, is_element ? std::to_string(values_[id].key.first) : key(id));
    return path;
  }

 private:
  // Comparing this many keys costs less than hashing one.
  static constexpr std::uint32_t scanned_members = 8;

  // Offsets count through the source and then on through `decoded_`.
  struct value {
    index_range key;  // for an element, `first` is its index
    index_range text;
    index_range raw;
    value_id parent;
    value_id end;  // past its last descendant
    std::uint32_t size;
    json_kind kind;
  };
  static_assert(2 * sizeof(value) <= peak_value_bytes);

  [[nodiscard]] std::string_view view(index_range range) const {
    if (range.first < source_.size()) return {source_.data() + range.first, range.size};
    return {decoded_.data() + (range.first - source_.size()), range.size};
  }

  static index_range between(std::size_t first, std::size_t last) {
    return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(last - first)};
  }

  // The content of the key or string that was just scanned. Only one with escapes is copied.
  index_range keep_string(const scanner& tokens) {
    const std::string_view content = tokens.value();
    if (content.size() + 2 == tokens.position() - tokens.start()) {
      return between(tokens.start() + 1, tokens.position() - 1);
    }
    const std::size_t first = source_.size() + decoded_.size();
    decoded_.insert(decoded_.end(), content.begin(), content.end());
    return between(first, first + content.size());
  }

  std::expected<void, json_fault> read_values(const document_options& options) {
    if (source_.size() > options.max_bytes) return past_limit(0, "more than ", options.max_bytes, " bytes");
    values_.reserve(std::min<std::size_t>({source_.size() / 12 + 8, options.max_values, 1U << 19}));
    scanner tokens{options.max_depth};
    tokens.extend(source_, true);
    value_id open = none;
    index_range key;
    std::size_t opaque_depth = unbounded;  // the scanner's depth just inside the open opaque container
    for (json_token next = tokens.next(); next != json_token::end; next = tokens.next()) {
      if (next == json_token::failed) return fault_of(tokens, options);
      if (tokens.depth() >= opaque_depth) continue;
      if (next == json_token::key) {
        key = keep_string(tokens);
      } else if (next == json_token::close) {
        value& closed = values_[open];
        closed.text = closed.raw = between(closed.raw.first, tokens.position());
        closed.end = count();
        open = closed.parent;
        opaque_depth = unbounded;
      } else {
        if (count() == options.max_values) {
          return past_limit(tokens.start(), "more than ", options.max_values, " JSON values");
        }
        if (is(open, json_kind::array)) key = {size(open), 0};
        if (open != none) ++values_[open].size;
        const index_range raw = between(tokens.start(), tokens.position());
        const index_range text = next == json_token::string ? keep_string(tokens) : raw;
        const value_id id = count();
        values_.push_back({key, text, raw, open, id + 1, 0, static_cast<json_kind>(next)});
        if (!is_opening(next)) continue;
        open = id;
        if (options.is_opaque != nullptr && options.is_opaque(*this, id)) opaque_depth = tokens.depth();
      }
    }
    return {};
  }

  static std::unexpected<json_fault> past_limit(std::size_t offset, const char* before, std::size_t limit,
                                                const char* after) {
    return std::unexpected{json_fault{offset, before + std::to_string(limit) + after, true}};
  }

  // The usual slips of people and models get words of their own.
  static std::unexpected<json_fault> fault_of(const scanner& tokens, const document_options& options) {
    const std::size_t at = tokens.position();
    if (tokens.fault() == parse_errc::too_deep) {
      return past_limit(at, "nested more than ", options.max_depth, " deep");
    }
    const std::string_view text = tokens.text();
    const std::string_view before = text.substr(0, at);
    const std::string_view rest = text.substr(at);
    const bool follows_comma = before.substr(0, before.find_last_not_of(" \t\r\n") + 1).ends_with(',');
    const char* cause = tokens.cause();
    if (follows_comma && (rest.starts_with('}') || rest.starts_with(']')))
      cause = "a comma before the bracket";
    if (rest.starts_with('/')) cause = "a comment";
    if (rest.starts_with('`')) cause = "a Markdown fence";
    if (is_utf16(text)) cause = "UTF-16; save it as UTF-8";
    return std::unexpected{json_fault{at, cause}};
  }

  std::string_view source_;
  std::vector<char> decoded_;  // the strings and keys that had escapes
  std::vector<value> values_;
  hash_index members_;  // of the objects with more than `scanned_members`
  bool is_indexed_ = false;
};

}  // namespace strictly::detail
