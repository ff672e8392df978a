#pragma once

// Run-time schemas, whose values are `boost::json::value`s.

#include <memory>
#include <string_view>

#include <boost/json/value.hpp>

#include <strictly/grammar/grammar.hpp>
#include <strictly/typed/json_binding.hpp>
#include <strictly/typed/parse.hpp>
#include <strictly/typed/partial.hpp>

namespace strictly {
namespace detail::typed {

template <class Grammar>
expectation expectation_of_grammar(const Grammar& schema) {
  const auto owner = std::make_shared<const grammar>(schema);
  return {std::make_shared<const prepared_shape>(owner->shape(), owner)};
}

}  // namespace detail::typed

// Reads text in any valid spelling and checks it against a grammar's schema.
template <class Value = boost::json::value>
outcome<Value> parse(const grammar& schema, std::string_view text, parse_options options = {}) {
  return detail::typed::parse_as<Value, detail::identity_of<Value>>(
      detail::typed::expectation_of_grammar(schema), text, options);
}

// The grammar of JSON mode: any object.
inline const grammar& json_object() {
  using detail::node_kind;
  static constexpr detail::shape_node nodes[] = {
      {.kind = node_kind::object, .edges = {0, 1}}, {.kind = node_kind::string}, {.kind = node_kind::any}};
  static constexpr detail::shape_edge members[] = {{.target = 2, .key = 1, .required = false}};
  static const grammar once =
      *detail::make_grammar({nodes, members, {}, {}, 0, R"({"type":"object"})"}, nullptr);
  return once;
}

}  // namespace strictly
