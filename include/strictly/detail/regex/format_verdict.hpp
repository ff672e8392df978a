#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include <strictly/detail/regex/format.hpp>
#include <strictly/detail/regex/format_automaton.hpp>
#include <strictly/detail/regex/idn_hostname.hpp>
#include <strictly/detail/regex/pattern_parser.hpp>
#include <strictly/detail/regex/pattern_syntax.hpp>

// Judges whole values of a format. Of a partial format, some can be neither taken nor ruled out.

namespace strictly::detail {

// In this order, the least of several verdicts is that of them all.
enum class format_verdict : std::uint8_t { invalid, unknown, valid };

// Whether each back-reference has its group. ECMA-262 lets two groups share a name only in different
// alternatives, which this does not work out.
inline format_verdict judge_references(std::string_view text) {
  std::size_t groups = 0;
  std::vector<std::string_view> names;
  std::vector<std::string_view> references;
  scan_syntax(text, [&](const syntax_use& use) {
    if (use.what == syntax::group) ++groups;
    if (!use.name.empty()) (use.what == syntax::group ? names : references).push_back(use.name);
  });
  std::ranges::sort(names);
  const auto has_group = [&](std::string_view name) {
    std::size_t number = 0;
    return std::from_chars(name.data(), name.data() + name.size(), number).ec == std::errc{}
               ? number <= groups
               : std::ranges::binary_search(names, name);
  };
  if (!std::ranges::all_of(references, has_group)) return format_verdict::invalid;
  return std::ranges::adjacent_find(names) == names.end() ? format_verdict::valid : format_verdict::unknown;
}

inline format_verdict judge_regex(std::string_view text) {
  const string_fault fault = parse_pattern(text).problem.fault;
  if (fault == string_fault::too_large) return format_verdict::unknown;
  const syntax_set used = syntax_of(text);
  if ((used & syntax::foreign) != 0) return format_verdict::invalid;
  if ((used & syntax::posix_class) != 0 || fault == string_fault::unsupported_syntax)
    return format_verdict::unknown;
  return fault == string_fault::bad_syntax ? format_verdict::invalid : judge_references(text);
}

inline format_verdict judge_idn_hostname(std::string_view name) {
  if (is_sure_idn_hostname(name)) return format_verdict::valid;
  const bool is_ascii = count_code_points(name) == name.size();
  const bool may_be_valid =
      format_automaton(is_ascii ? "hostname" : "idn-hostname", format_values::with_rare)->matches(name);
  return may_be_valid ? format_verdict::unknown : format_verdict::invalid;
}

// The mask's automaton is exact for the local part, and for a domain in ASCII.
inline format_verdict judge_idn_email(std::string_view address) {
  const automaton& masked = *format_automaton("idn-email");
  if (masked.matches(address)) return format_verdict::valid;
  const std::size_t at = address.rfind('@');
  if (at == std::string_view::npos || !masked.matches(std::string{address.substr(0, at)} + "@a"))
    return format_verdict::invalid;
  return judge_idn_hostname(address.substr(at + 1));
}

// The verdict on a text for the enforced format with this index, apart from `lengths_of_format`.
inline format_verdict judge_format(std::uint32_t index, std::string_view text) {
  const std::string_view name = enforced_formats[index];
  if (name == "regex") return judge_regex(text);
  if (name == "idn-hostname") return judge_idn_hostname(text);
  if (name == "idn-email") return judge_idn_email(text);
  return format_automaton(name, format_values::with_rare)->matches(text) ? format_verdict::valid
                                                                         : format_verdict::invalid;
}

}  // namespace strictly::detail
