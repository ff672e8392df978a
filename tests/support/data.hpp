#pragma once

// The corpora and vocabularies, which are not part of the repository. STRICTLY_DATA_DIR names their folder.

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace strictly::test {

// The variable's value; empty if it is not set.
inline std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

inline bool has_data() { return !environment("STRICTLY_DATA_DIR").empty(); }

inline std::string read_file(const std::string& path) {
  const std::ifstream file{path, std::ios::binary};
  if (!file) throw std::runtime_error{"cannot read " + path};
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

// For example read_data("openapi.json").
inline std::string read_data(std::string_view name) {
  if (!has_data()) throw std::runtime_error{"STRICTLY_DATA_DIR is not set"};
  return read_file(environment("STRICTLY_DATA_DIR") + '/' + std::string{name});
}

// For example read_data_lines("strict.jsonl").
inline std::vector<std::string> read_data_lines(std::string_view name) {
  std::istringstream text{read_data(name)};
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(std::move(line));
  return lines;
}

}  // namespace strictly::test

// The first line of a Catch2 test that reads the data.
#define STRICTLY_SKIP_WITHOUT_DATA() \
  if (!strictly::test::has_data()) SKIP("STRICTLY_DATA_DIR is not set")
