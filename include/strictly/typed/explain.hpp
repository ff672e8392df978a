#pragma once

// The words for what is wrong with a value. None of this runs while a text is right.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <strictly/core/json_string.hpp>
#include <strictly/rules/number_reader.hpp>
#include <strictly/typed/container_check.hpp>
#include <strictly/typed/parse_error.hpp>
#include <strictly/typed/prepared_shape.hpp>

namespace strictly::detail::typed {

struct complaint {
  parse_errc code;
  std::string message;
};

// A scalar as JSON, cut short between two characters so that a message stays one readable line.
inline std::string excerpt(token kind, std::string_view text) {
  std::size_t size = text.size() < 60 ? text.size() : 60;
  while (size != text.size() && (text[size] & 0xC0) == 0x80) --size;
  std::string shown;
  if (kind == token::string) {
    append_quoted(shown, text.substr(0, size));
  } else {
    shown = text.substr(0, size);
  }
  return size == text.size() ? shown : shown.append("...");
}

inline std::string list_names(const prepared_shape& rules, const shape_node& node, std::uint32_t count) {
  constexpr std::uint32_t most = 12;
  std::string list;
  for (std::uint32_t i = 0; i != count && i != most; ++i) {
    const token kind = node.kind == node_kind::constants ? token::number : token::string;
    list.append(i == 0 ? "" : ", ").append(excerpt(kind, rules.edges_of(node)[i].name));
  }
  return count > most ? list.append(" and ").append(std::to_string(count - most)).append(" more") : list;
}

inline std::string count_bound(const char* side, std::size_t count, const char* noun) {
  return std::string{"must have "}
      .append(side)
      .append(std::to_string(count))
      .append(noun)
      .append(count == 1 ? "" : "s");
}

// No option of `id` admits a value of this kind, or several do and none takes it.
inline complaint explain_choice(const prepared_shape& rules, node_id id, token found, std::string_view text) {
  constexpr const char* names[] = {"null", "a boolean", "a number", "a string", "an array", "an object"};
  std::string expected;
  for (unsigned kind = 0; kind != value_kinds; ++kind) {
    bool admitted = false;
    for (const option& tried : rules.options_of(id))
      admitted |= rules.admits(tried.node, static_cast<token>(kind));
    if (!admitted) continue;
    if (static_cast<token>(kind) == found) {
      return {parse_errc::no_alternative, excerpt(found, text).append(" fits none of the alternatives")};
    }
    expected.append(expected.empty() ? "expected " : " or ").append(names[kind]);
  }
  if (expected.empty()) return {parse_errc::wrong_type, "the schema allows no value here"};
  return {parse_errc::wrong_type, expected.append(", not ").append(names[static_cast<unsigned>(found)])};
}

inline complaint explain_number(const number_rule& rule, number_fault fault, std::string_view text) {
  return {parse_errc::bad_number, excerpt(token::number, text).append(" ").append(describe(fault, rule))};
}

inline std::string explain_string(const string_rule& rule, const string_language& language,
                                  std::string_view text) {
  const std::size_t length = count_code_points(text);
  if (length < language.min_length()) return count_bound("at least ", language.min_length(), " character");
  if (length > language.max_length()) return count_bound("at most ", language.max_length(), " character");
  if (length < rule.min_length) return count_bound("at least ", rule.min_length, " character");
  if (length > rule.max_length) return count_bound("at most ", rule.max_length, " character");
  std::string demand;
  if (!rule.format.empty()) demand.append("must be a valid ").append(rule.format);
  if (!rule.pattern.empty())
    demand.append(demand.empty() ? "must" : " and").append(" match ").append(rule.pattern);
  return demand.empty() ? "is not a string that the schema allows here" : demand;
}

// The option `id` admits this kind of scalar, but not this one.
inline complaint explain_scalar(const prepared_shape& rules, node_id id, token kind, std::string_view text) {
  const shape_node& node = rules.nodes[id];
  if (node.kind == node_kind::number) {
    return explain_number(rules.numbers[node.rule], check_number(rules.numbers[node.rule], text), text);
  }
  std::string message = excerpt(kind, text).append(" ");
  if (node.kind == node_kind::string) {
    return {parse_errc::bad_string,
            message.append(explain_string(rules.strings[node.rule], rules.language_of(node), text))};
  }
  return {parse_errc::not_listed,
          message.append("must be one of ").append(list_names(rules, node, node.edges.size))};
}

inline complaint explain_container(const prepared_shape& rules, const container_check& check,
                                   parse_errc code) {
  if (code == parse_errc::missing_member) return {code, "this required member is missing"};
  if (code == parse_errc::repeated_member) return {code, "this key appears twice"};
  if (code == parse_errc::unknown_member) {
    const std::string declared = list_names(rules, check.node(), rules.declared_members(check.id()));
    return {code, std::string{"this key is not allowed"}
                      .append(declared.empty() ? "" : "; the members are ")
                      .append(declared)};
  }
  const char* const noun = check.is_array() ? " element" : " member";
  return {code, check.count() < check.node().min_count
                    ? count_bound("at least ", check.node().min_count, noun)
                    : count_bound("at most ", check.count(), noun)};
}

}  // namespace strictly::detail::typed
