#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <strictly/detail/json/document.hpp>

namespace strictly::test {

struct instance {
  bool is_valid = false;
  std::string text;
};

// A line of a corpus: {"name": ..., "schema": ..., "tests": [{"valid": ..., "text": ...}]}.
struct corpus_case {
  std::string name;
  std::string_view schema;  // as written, since a JSON library would round its numbers
  std::vector<instance> instances;

  explicit corpus_case(std::string_view line) {
    detail::document json;
    json.read(line, {.is_opaque = [](const detail::document& read,
                                     detail::value_id at) { return read.key(at) == "schema"; }})
        .value();
    schema = json.raw(json.find(0, "schema"));
    name = json.text(json.find(0, "name"));
    if (json.find(0, "tests") == detail::none) return;
    for (const detail::value_id test : json.children(json.find(0, "tests"))) {
      instances.push_back(
          {json.is_true(json.find(test, "valid")), std::string{json.text(json.find(test, "text"))}});
    }
  }
};

}  // namespace strictly::test
