// The input is a format's number, two lengths, a pattern, a zero byte and a text.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <string>
#include <string_view>

#include <strictly/detail/regex/string_check.hpp>
#include <strictly/detail/regex/string_language.hpp>
#include <support/gbnf.hpp>

namespace {

using namespace strictly::detail;

void expect(bool holds) {
  if (!holds) std::abort();
}

// Counts lifted into lengths must mean what the unrolled pattern does.
void compare_with_unrolled(const string_rule& rule, const string_language& language, std::string_view text) {
  const pattern tree = parse_pattern(rule.pattern);
  if (!rule.format.empty() || !is_valid_utf8(text) || unrolled_size(tree) > 300) return;
  const automaton_ptr unrolled = determinise(tree).dfa;
  if (!unrolled) return;
  const std::size_t length = count_code_points(text);
  expect(language.matches(text) ==
         (unrolled->matches(text) && length >= rule.min_length && length <= rule.max_length));
}

// Whatever a mask writes of a format must be judged valid.
void judge(std::string_view format, std::string_view text) {
  if (format.empty() || !is_valid_utf8(text)) return;
  expect(judge_format(format_index(format), text) == format_verdict::valid ||
         !format_automaton(format)->matches(text) || count_code_points(text) > lengths_of_format(format).max);
}

void write_gbnf(const string_rule& rule) {
  const shape_node node{.kind = node_kind::string, .rule = 0};
  const std::string text =
      strictly::test::gbnf_of(shape{.nodes = {&node, 1}, .edges = {}, .numbers = {}, .strings = {&rule, 1}});
  expect(text.find('\0') == std::string::npos);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 3) return 0;
  const std::string input(data + 3, data + size);
  const std::size_t split = input.find('\0');
  const std::string text = split == std::string::npos ? "" : input.substr(split + 1);
  const string_rule rule{.pattern = std::string_view{input}.substr(0, split),
                         .format = data[0] < std::size(enforced_formats) ? enforced_formats[data[0]] : "",
                         .min_length = data[1] < 32 ? data[1] : 0U,
                         .max_length = data[2] < 32 ? data[2] : unbounded};
  judge(rule.format, text);
  const string_problem checked = check_string_rule(rule);
  const auto [language, problem] = make_string_language(rule);
  expect((language == nullptr) == static_cast<bool>(problem));
  if (!language) return 0;
  expect(!checked || (checked.fault == string_fault::unsatisfiable && language->empty()));
  compare_with_unrolled(rule, *language, text);
  if (!language->empty() && !parse_pattern(rule.pattern).has_lookaround) write_gbnf(rule);
  return 0;
}
