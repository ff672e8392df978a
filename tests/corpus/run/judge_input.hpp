#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <strictly/detail/json/escapes.hpp>

namespace strictly::test {

// One line for support/judge.py.
inline void write_case(std::ostream& out, std::string_view name, std::string_view schema,
                       const std::vector<std::string>& texts) {
  std::string line = R"({"name":)";
  detail::append_quoted(line, name);
  line.append(R"(,"schema":)").append(schema).append(R"(,"texts":[)");
  for (const std::string& text : texts) {
    if (line.back() != '[') line += ',';
    detail::append_quoted(line, text);
  }
  out << line << "]}\n";
}

}  // namespace strictly::test
