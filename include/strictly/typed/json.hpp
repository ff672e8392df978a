#pragma once

// Run-time schemas, whose values are `boost::json::value`s.

#include <memory>
#include <mutex>
#include <string_view>

#include <boost/json/value.hpp>

#include <strictly/detail/shape/json_binding.hpp>
#include <strictly/grammar.hpp>
#include <strictly/typed/decoder.hpp>
#include <strictly/typed/parse.hpp>
#include <strictly/typed/partial.hpp>

namespace strictly {
namespace detail {

template <class Grammar>
expectation expectation_of_grammar(const Grammar& schema) {
  const auto owner = std::make_shared<const grammar>(schema);
  const grammar_data& data = owner->data();
  std::call_once(data.reader_once, [&] {
    data.reader_tables = std::make_shared<const prepared_shape>(data.source, parts_for<true, true>());
  });
  return {static_cast<const prepared_shape*>(data.reader_tables.get()), false, data.is_bare, owner};
}

}  // namespace detail

// Reads text in any valid spelling and checks it against a grammar's schema.
template <class Value = boost::json::value>
outcome<Value> parse(const grammar& schema, std::string_view text, parse_options options = {}) {
  return detail::parse_as<Value, detail::identity_of<Value>>(detail::expectation_of_grammar(schema), text,
                                                             options);
}

decoder(const grammar&, const vocabulary&, const decode_options& = {}) -> decoder<boost::json::value>;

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
