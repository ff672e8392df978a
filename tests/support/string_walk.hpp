#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include <strictly/detail/regex/string_language.hpp>

namespace strictly::test {

// A random text of a language that is not empty. After `wander` characters it heads for the nearest end.
inline std::string random_text(const detail::string_language& language, std::mt19937& random,
                               std::uint32_t wander) {
  using namespace detail;
  const automaton& dfa = language.dfa() ? *language.dfa() : *any_text();
  const auto ranges = dfa.ranges();
  std::string text;
  std::uint32_t state = 0;
  for (std::uint32_t length = 0;; ++length) {
    const std::uint32_t limit = length < wander ? none : language.shortest_ending(state, length);
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i != ranges.size(); ++i) {
      const std::uint32_t to = dfa.next_by_class(state, ranges[i].class_id);
      if (to != none && language.shortest_ending(to, length + 1) < limit) open.push_back(i);
    }
    if (open.empty()) return text;
    const std::size_t i = open[random() % open.size()];
    const char32_t end = i + 1 == ranges.size() ? last_code_point + 1 : ranges[i + 1].first;
    const char32_t c = ranges[i].first + static_cast<char32_t>(random() % (end - ranges[i].first));
    append_utf8(text, c);
    state = dfa.next(state, c);
  }
}

}  // namespace strictly::test
