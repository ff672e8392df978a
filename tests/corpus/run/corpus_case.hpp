#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <strictly/engine/json_schema/read_document.hpp>

namespace strictly::test {

struct instance {
  bool is_valid = false;
  std::string text;
};

// A line of a corpus: {"name": ..., "schema": ..., "tests": [{"valid": ..., "text": ...}]}, in this order.
struct corpus_case {
  std::string name;
  std::string_view schema;  // as written, since a JSON library would round its numbers
  std::vector<instance> instances;

  explicit corpus_case(std::string_view line) {
    constexpr std::string_view before = R"(, "schema": )";
    const std::size_t first = line.find(before) + before.size();
    const std::size_t end = line.rfind(R"(, "tests": )");
    schema = line.substr(first, end - first);
    const detail::document rest =
        detail::read_document(std::string{line.substr(0, first)}.append("null").append(line.substr(end)));
    name = rest.text(rest.find(0, "name"));
    for (const detail::value_id test : rest.children(rest.find(0, "tests"))) {
      instances.push_back(
          {rest.is_true(rest.find(test, "valid")), std::string{rest.text(rest.find(test, "text"))}});
    }
  }
};

}  // namespace strictly::test
