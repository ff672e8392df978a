#pragma once

// `parse` against the labels of the corpora.

#include <cstddef>
#include <iostream>
#include <string>
#include <string_view>

#include <strictly/compile.hpp>
#include <strictly/typed/json.hpp>

#include <corpus/run/corpus_case.hpp>
#include <support/data.hpp>

namespace strictly::test {

// Schemas for which `parse` is known to give this verdict against a label.
inline bool is_known_difference(std::string_view name, bool is_taken) {
  // Draft 4 denies that 2.0 is an integer; xn-- labels are not decoded.
  if (is_taken) return name == "Github_easy---o24544" || name == "optional/format/hostname#1";
  // Keywords beside $ref, and if/then, are enforced even where an old draft ignores them.
  return name == "Github_hard---o13693" || name == "Github_medium---o14421" ||
         name == "Github_medium---o39097" || name == "JsonSchemaStore---drupal-libraries" ||
         name == "WashingtonPost---wp_105_Normalized";
}

inline bool agrees_with_labels() {
  std::size_t instances = 0;
  std::size_t known = 0;
  std::size_t disagreements = 0;
  for (const char* corpus : {"strict.jsonl", "general.jsonl", "test-suite.jsonl"}) {
    for (const std::string& line : read_data_lines(corpus)) {
      const corpus_case entry{line};
      if (entry.instances.empty()) continue;
      const compile_result compiled = try_compile(entry.schema);
      if (!compiled) continue;
      for (const instance& labelled : entry.instances) {
        const auto result = parse(*compiled, labelled.text);
        ++instances;
        if (result.has_value() == labelled.is_valid) continue;
        if (is_known_difference(entry.name, result.has_value())) {
          ++known;
          continue;
        }
        ++disagreements;
        std::cout << corpus << ' ' << entry.name << ": "
                  << (result ? "taken: " + result.text().substr(0, 200) : result.cause()) << '\n';
      }
    }
  }
  std::cout << instances << " instances, " << known << " known differences from their labels, "
            << disagreements << " new\n";
  return instances != 0 && disagreements == 0;
}

}  // namespace strictly::test
