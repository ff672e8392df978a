#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/error.hpp>

namespace strictly {

enum class schema_errc : std::uint8_t {
  not_json = 1,
  invalid,        // a keyword's value is not what the specification asks for
  unresolved,     // a reference leads out of the document, or nowhere
  unsupported,    // valid, but no mask can enforce it exactly
  unsatisfiable,  // no value is valid
  too_large,      // past one of the limits
};

template <>
struct detail::error_domain<schema_errc> {
  static constexpr const char* name = "strictly.schema";
  static constexpr const char* messages[] = {"the schema is not JSON",
                                             "a keyword of the schema has a malformed value",
                                             "a reference of the schema leads nowhere",
                                             "the schema cannot be enforced exactly",
                                             "no value is valid against the schema",
                                             "the schema is past a limit"};
};

// Why a schema was refused, and where.
class schema_error : public std::runtime_error {
 public:
  schema_error(schema_errc code, std::string pointer, std::string keyword, std::string cause)
      : std::runtime_error((pointer.empty() ? "schema" : "schema at " + pointer) + ": " + cause),
        code_(code),
        pointer_(std::move(pointer)),
        keyword_(std::move(keyword)),
        cause_(std::move(cause)) {}

  [[nodiscard]] schema_errc code() const noexcept { return code_; }
  // A JSON Pointer into the schema, such as "/properties/id/pattern"; empty for the whole.
  [[nodiscard]] const std::string& pointer() const noexcept { return pointer_; }
  // Such as "pattern"; empty when no one keyword is at fault.
  [[nodiscard]] const std::string& keyword() const noexcept { return keyword_; }
  [[nodiscard]] const std::string& cause() const noexcept { return cause_; }

 private:
  schema_errc code_;
  std::string pointer_;
  std::string keyword_;
  std::string cause_;
};

// A keyword or a `format` that JSON Schema does not define. It constrains nothing.
struct ignored_keyword {
  std::string pointer;  // such as "/properties/id/format"
  std::string keyword;

  friend bool operator==(const ignored_keyword&, const ignored_keyword&) = default;
};

}  // namespace strictly
