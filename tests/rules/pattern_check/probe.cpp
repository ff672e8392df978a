// Answers compare.py. A question is a line of words, each "x" and hexadecimal bytes: a pattern, a format,
// then texts. The answer is "refused" and a cause, or a digit for each text followed by random texts of the
// rule.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include <support/string_walk.hpp>

namespace {

using namespace strictly::detail;

std::vector<std::string> read_words(const std::string& line) {
  std::vector<std::string> words;
  std::istringstream in{line};
  for (std::string word; in >> word;) {
    std::string& bytes = words.emplace_back();
    for (std::size_t i = 1; i < word.size(); i += 2) {
      bytes += static_cast<char>(hex_value(word[i]) * 16 + hex_value(word[i + 1]));
    }
  }
  return words;
}

void write_word(const std::string& bytes) {
  std::cout << " x";
  for (const char c : bytes) std::cout << "0123456789abcdef"[(c >> 4) & 15] << "0123456789abcdef"[c & 15];
}

}  // namespace

int main() {
  std::mt19937 random{1};
  for (std::string line; std::getline(std::cin, line); std::cout << '\n' << std::flush) {
    const std::vector<std::string> words = read_words(line);
    const auto [language, problem] = make_string_language({.pattern = words[0], .format = words[1]});
    if (problem) {
      std::cout << "refused " << problem.cause;
      continue;
    }
    std::cout << '=';
    for (std::size_t i = 2; i != words.size(); ++i) std::cout << (language->matches(words[i]) ? '1' : '0');
    for (std::uint32_t wander = 0; wander != 12 && !language->empty(); ++wander) {
      write_word(strictly::test::random_text(*language, random, words[1].empty() ? wander : wander * wander));
    }
  }
}
