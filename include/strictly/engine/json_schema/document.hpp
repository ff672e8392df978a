#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <strictly/detail/core/table.hpp>
#include <strictly/engine/json_schema/entry_index.hpp>
#include <strictly/schema_error.hpp>

namespace strictly::detail {

// A value's place in a `document`. The root is 0.
using value_id = std::uint32_t;

enum class json_kind : std::uint8_t { null, boolean, number, string, array, object };

// Whether the keys in this keyword's value are the author's own, and not keywords.
constexpr bool has_free_keys(std::string_view keyword) {
  return keyword == "properties" || keyword == "patternProperties" || keyword == "$defs" ||
         keyword == "definitions" || keyword.starts_with("dependen");
}

// JSON as a flat table in text order. Unlike a Boost.JSON value, it keeps each number's spelling and each
// value's parent, and it is made with two allocations.
struct document {
  // Larger objects have their members in `members`.
  static constexpr std::uint32_t scanned_members = 8;

  struct value {
    index_range key;   // in `bytes`, decoded
    index_range text;  // in `bytes`: a string decoded, any other scalar as written
    value_id parent;
    value_id end;  // past its last descendant
    std::uint32_t size;
    json_kind kind;
  };

  class children_range {
   public:
    children_range(const document& owner, value_id at, value_id end) : owner_(&owner), at_(at), end_(end) {}
    [[nodiscard]] children_range begin() const { return *this; }
    [[nodiscard]] value_id end() const { return end_; }
    value_id operator*() const { return at_; }
    void operator++() { at_ = owner_->values[at_].end; }
    bool operator==(value_id other) const { return at_ == other; }

   private:
    const document* owner_;
    value_id at_;
    value_id end_;
  };

  table<char> bytes;  // the source, then the strings that had escapes
  std::string_view source;
  table<value> values;
  entry_index members;

  [[nodiscard]] json_kind kind(value_id id) const { return values[id].kind; }
  [[nodiscard]] value_id parent(value_id id) const { return values[id].parent; }
  [[nodiscard]] std::uint32_t size(value_id id) const { return values[id].size; }
  [[nodiscard]] std::string_view key(value_id id) const { return view(values[id].key); }
  [[nodiscard]] std::string_view text(value_id id) const { return view(values[id].text); }
  [[nodiscard]] children_range children(value_id id) const { return {*this, id + 1, values[id].end}; }

  // These three also take `none`, an absent value.
  [[nodiscard]] bool is(value_id id, json_kind wanted) const { return id != none && kind(id) == wanted; }
  [[nodiscard]] bool is_true(value_id id) const { return is(id, json_kind::boolean) && text(id)[0] == 't'; }
  [[nodiscard]] bool is_false(value_id id) const { return is(id, json_kind::boolean) && text(id)[0] == 'f'; }

  // The member of this name, or `none`.
  [[nodiscard]] value_id find(value_id object, std::string_view name) const {
    if (!is(object, json_kind::object)) return none;
    if (size(object) > scanned_members) {
      return members.find(hash_text(name, object),
                          [&](value_id id) { return parent(id) == object && key(id) == name; });
    }
    for (const value_id member : children(object)) {
      if (key(member) == name) return member;
    }
    return none;
  }

  [[nodiscard]] std::string pointer(value_id id) const {
    std::string backwards;
    for (; id != 0; id = parent(id)) {
      std::string step{key(id)};
      if (kind(parent(id)) == json_kind::array) step = std::to_string(values[id].key.first);
      for (auto letter = step.rbegin(); letter != step.rend(); ++letter) {
        if (*letter == '~' || *letter == '/') {
          backwards += *letter == '~' ? "0~" : "1~";
        } else {
          backwards += *letter;
        }
      }
      backwards += '/';
    }
    return {backwards.rbegin(), backwards.rend()};
  }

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

  [[nodiscard]] schema_error error_at(schema_errc code, value_id at, std::string_view cause) const {
    return {code, pointer(at), std::string{keyword_around(at)}, std::string{cause}};
  }

  [[noreturn]] void refuse(schema_errc code, value_id at, std::string_view cause) const {
    throw error_at(code, at, cause);
  }

  void expect(value_id at, json_kind wanted) const {
    constexpr const char* names[] = {"null", "a boolean", "a number", "a string", "an array", "an object"};
    if (kind(at) == wanted) return;
    refuse(schema_errc::invalid, at,
           std::string{"expected "} + names[static_cast<int>(wanted)] + ", found " +
               names[static_cast<int>(kind(at))]);
  }

 private:
  // An array's element has an empty key, whose `first` is its index.
  [[nodiscard]] std::string_view view(index_range range) const {
    return {bytes.data() + range.first, range.size};
  }
};

}  // namespace strictly::detail
