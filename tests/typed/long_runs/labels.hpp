#pragma once

// `parse` against the labels of the corpora.

#include <cstddef>
#include <iostream>
#include <string>
#include <string_view>

#include <boost/json.hpp>

#include <strictly/grammar/compile.hpp>
#include <strictly/typed/json.hpp>
#include <support/data.hpp>

namespace strictly::test {

// As written, because a round trip through doubles would change its numbers.
inline std::string_view schema_in(std::string_view line) {
  const std::size_t first = line.find("\"schema\":") + 9;
  return line.substr(first, line.rfind(',', line.rfind("\"tests\":")) - first);
}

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
  boost::json::parse_options deep;
  deep.max_depth = 512;
  std::size_t instances = 0;
  std::size_t known = 0;
  std::size_t disagreements = 0;
  for (const char* corpus : {"strict.jsonl", "general.jsonl", "test-suite.jsonl"}) {
    for (const std::string& line : read_data_lines(corpus)) {
      const boost::json::value entry = boost::json::parse(line, {}, deep);
      if (entry.at("tests").as_array().empty()) continue;
      const compile_result compiled = try_compile(schema_in(line));
      if (!compiled) continue;
      for (const boost::json::value& instance : entry.at("tests").as_array()) {
        const auto result = parse(*compiled, instance.at("text").as_string());
        ++instances;
        if (result.has_value() == instance.at("valid").as_bool()) continue;
        if (is_known_difference(entry.at("name").as_string(), result.has_value())) {
          ++known;
          continue;
        }
        ++disagreements;
        std::cout << corpus << ' ' << entry.at("name") << ": "
                  << (result ? "taken: " + result.text().substr(0, 200) : result.cause()) << '\n';
      }
    }
  }
  std::cout << instances << " instances, " << known << " known differences from their labels, "
            << disagreements << " new\n";
  return instances != 0 && disagreements == 0;
}

}  // namespace strictly::test
