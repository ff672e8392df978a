#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <strictly/detail/json/scanner.hpp>
#include <strictly/detail/regex/string_language.hpp>
#include <strictly/detail/shape/shape.hpp>

namespace strictly::detail {

class prepared_shape;
struct option;

struct verdict {
  const option* chosen = nullptr;  // if none fits, the one that got furthest
  bool is_tied = false;            // none fits, and another got as far and failed for a reason of its own
};

// The questions that need more of the text than its next token.
class second_reading {
 public:
  second_reading() = default;
  second_reading(const second_reading&) = delete;
  second_reading& operator=(const second_reading&) = delete;
  virtual ~second_reading() = default;

  // `tokens` has just read an opening bracket. False if it is already known which option of `choice` it
  // opens.
  virtual bool start(node_id choice, json_token kind, const scanner& tokens) = 0;
  // Takes the next token. Returns false when it has seen enough, and has put `tokens` back before the
  // bracket.
  virtual bool follow(json_token next, scanner& tokens) = 0;
  virtual verdict decide(node_id choice, std::size_t offset) = 0;
  // The index of the first element that equals an earlier one, or `none`. The array at `offset` is whole.
  virtual std::uint32_t first_repeat(std::string_view text, std::size_t offset) = 0;
};

// The parts of the reader that only some shapes need. They take longer to build than all the rest, so they
// are reached through pointers that a type leaves null unless it has a string rule, or a variant.
struct on_demand {
  language_result (*make_language)(const string_rule&) = nullptr;
  bool (*matches)(const string_language&, std::string_view) = nullptr;
  std::unique_ptr<second_reading> (*make_second_reading)(const prepared_shape&) = nullptr;
};

}  // namespace strictly::detail
