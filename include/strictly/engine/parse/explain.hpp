#pragma once

// The words for what is wrong with a value. None of this runs while a text is right.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include <strictly/detail/json/escapes.hpp>
#include <strictly/detail/json/pointer.hpp>
#include <strictly/detail/number/number_reader.hpp>
#include <strictly/engine/parse/container_check.hpp>
#include <strictly/engine/parse/prepared_shape.hpp>
#include <strictly/parse_options.hpp>

namespace strictly::detail {

struct complaint {
  parse_errc code;
  std::string message;
};

STRICTLY_COLD inline std::string joined(std::initializer_list<std::string_view> pieces) {
  std::string text;
  for (const std::string_view piece : pieces) text += piece;
  return text;
}

// A scalar as JSON, cut short between two characters so that a message stays one readable line.
STRICTLY_COLD inline std::string scalar_excerpt(json_token kind, std::string_view text) {
  std::size_t size = text.size() < 60 ? text.size() : 60;
  while (size != text.size() && (text[size] & 0xC0) == 0x80) --size;
  std::string escaped;
  append_escaped(escaped, {text.data(), size});
  const std::string_view quote = kind == json_token::string ? "\"" : "";
  return joined({quote, escaped, quote, size == text.size() ? "" : "..."});
}

STRICTLY_COLD inline std::string list_names(const prepared_shape& rules, const shape_node& node,
                                            std::uint32_t count) {
  constexpr std::uint32_t most = 12;
  const json_token kind = node.kind == node_kind::constants ? json_token::number : json_token::string;
  std::string list;
  for (std::uint32_t i = 0; i != count && i != most; ++i) {
    list += joined({i == 0 ? "" : ", ", scalar_excerpt(kind, rules.edges_of(node)[i].name)});
  }
  return count > most ? joined({list, " and ", digits_of(count - most), " more"}) : list;
}

STRICTLY_COLD inline std::string count_bound(bool is_minimum, std::size_t count, const char* noun) {
  return joined(
      {"must have at ", is_minimum ? "least " : "most ", digits_of(count), noun, count == 1 ? "" : "s"});
}

// No option of `id` admits a value of this kind, or several do and none takes it.
STRICTLY_COLD inline complaint explain_choice(const prepared_shape& rules, node_id id, json_token found,
                                              std::string_view text) {
  constexpr const char* names[] = {"null", "a boolean", "a number", "a string", "an array", "an object"};
  std::string expected;
  for (unsigned kind = 0; kind != value_kinds; ++kind) {
    bool admitted = false;
    for (const option& tried : rules.options_of(id))
      admitted |= rules.admits(tried.node, static_cast<json_token>(kind));
    if (!admitted) continue;
    if (static_cast<json_token>(kind) == found) {
      return {parse_errc::no_alternative,
              joined({scalar_excerpt(found, text), " fits none of the alternatives"})};
    }
    expected += joined({expected.empty() ? "expected " : " or ", names[kind]});
  }
  if (expected.empty()) return {parse_errc::wrong_type, "the schema allows no value here"};
  return {parse_errc::wrong_type, joined({expected, ", not ", names[static_cast<unsigned>(found)]})};
}

STRICTLY_COLD inline complaint explain_number(const number_rule& rule, number_fault fault,
                                              std::string_view text) {
  return {parse_errc::bad_number,
          joined({scalar_excerpt(json_token::number, text), " ", describe(fault, rule)})};
}

STRICTLY_COLD inline std::string explain_string(const string_rule& rule, const string_language& language,
                                                std::string_view text) {
  const std::size_t length = count_code_points(text);
  const std::uint32_t least = std::max(rule.min_length, language.min_length());
  const std::uint32_t most = std::min(rule.max_length, language.max_length());
  if (length < least || length > most)
    return count_bound(length < least, length < least ? least : most, " character");
  if (rule.format.empty() && rule.pattern.empty()) return "is not a string that the schema allows here";
  const bool has_both = !rule.format.empty() && !rule.pattern.empty();
  return joined({"must ", rule.format.empty() ? "" : "be a valid ", rule.format, has_both ? " and " : "",
                 rule.pattern.empty() ? "" : "match ", rule.pattern});
}

// The option `id` admits this kind of scalar, but not this one.
STRICTLY_COLD inline complaint explain_scalar(const prepared_shape& rules, node_id id, json_token kind,
                                              std::string_view text) {
  const shape_node& node = rules.nodes[id];
  if (node.kind == node_kind::number) {
    return explain_number(rules.numbers[node.rule], check_number(rules.numbers[node.rule], text), text);
  }
  const bool is_listed = node.kind != node_kind::string;
  const std::string demand = is_listed
                                 ? list_names(rules, node, node.edges.size)
                                 : explain_string(rules.strings[node.rule], rules.language_of(node), text);
  return {is_listed ? parse_errc::not_listed : parse_errc::bad_string,
          joined({scalar_excerpt(kind, text), is_listed ? " must be one of " : " ", demand})};
}

STRICTLY_COLD inline complaint explain_container(const prepared_shape& rules, const container_check& check,
                                                 parse_errc code, bool is_closing) {
  if (code == parse_errc::missing_member) return {code, "this required member is missing"};
  if (code == parse_errc::repeated_member) return {code, "this key appears twice"};
  if (code == parse_errc::unknown_member) {
    const std::string declared = list_names(rules, check.node(), rules.declared_members(check.id()));
    return {code,
            joined({"this key is not allowed", declared.empty() ? "" : "; the members are ", declared})};
  }
  const bool is_short = check.count() < check.node().min_count;
  if (const std::uint32_t unmet = check.first_unmet_quota(rules); unmet != none && !is_short && is_closing) {
    const shape_quota& quota = rules.quotas[check.node().quotas.first + unmet];
    const bool lacks = check.counted_for(unmet) < quota.min;
    return {
        code,
        joined({count_bound(lacks, lacks ? quota.min : quota.max, check.is_array() ? " element" : " member"),
                " of the kind that the schema's contains, not, oneOf or if asks for; it has ",
                digits_of(check.counted_for(unmet))})};
  }
  return {code, count_bound(is_short, is_short ? check.node().min_count : check.count(),
                            check.is_array() ? " element" : " member")};
}

}  // namespace strictly::detail
