#pragma once

// The four real vocabularies of the data folder, each loaded once.

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/vocabulary.hpp>

#include "support/data.hpp"

namespace strictly::test {

inline constexpr std::array<std::string_view, 4> real_vocabulary_names{"o200k", "llama3", "gemma3", "llama2"};

inline std::vector<token_id> stops_of(std::string_view name) {
  const std::map<std::string_view, std::vector<token_id>> stops{
      {"o200k", {199999}}, {"llama3", {128001, 128009}}, {"gemma3", {1, 106}}, {"llama2", {2}}};
  return stops.at(name);
}

// A new vocabulary, whose caches are cold.
inline vocabulary load_vocabulary(std::string_view name, vocabulary_options options = {}) {
  options.stops = stops_of(name);
  return vocabulary::from_tokenizer_json(read_data(std::string{name} + ".tokenizer.json"),
                                         std::move(options));
}

inline const vocabulary& real_vocabulary(std::string_view name) {
  static std::map<std::string, vocabulary> loaded;
  const auto found = loaded.find(std::string{name});
  return (found != loaded.end() ? found : loaded.emplace(name, load_vocabulary(name)).first)->second;
}

}  // namespace strictly::test
