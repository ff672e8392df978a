#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>

#include <strictly/detail/core/slice.hpp>
#include <strictly/detail/core/static_text.hpp>
#include <strictly/detail/core/table.hpp>
#include <strictly/detail/emit/gbnf_text.hpp>
#include <strictly/detail/emit/number_writer.hpp>
#include <strictly/detail/emit/pattern_writer.hpp>
#include <strictly/detail/regex/format.hpp>
#include <strictly/detail/shape/shape.hpp>

namespace strictly::detail {

// A few rules of a grammar. Each piece can be written in a constant evaluation of its own.
struct gbnf_piece {
  enum class kind : std::uint8_t { root, node, any_value, plain_number, format_part };
  kind what = kind::root;
  std::uint32_t index = 0;  // of the node, in `plain_number_names`, or in `format_parts`
};

// A number with no constraint but its C++ type is "plain", and all of one type share a rule. These names
// are in the order of `number_storage`, and the last is for an integer of any size.
inline constexpr std::string_view plain_number_names[] = {"number", "int8",  "int16",  "int32",
                                                          "int64",  "uint8", "uint16", "uint32",
                                                          "uint64", "float", "double", "integer"};
inline constexpr std::uint32_t plain_integer = std::size(plain_number_names) - 1;

// The index in `plain_number_names`, or `none`.
constexpr std::uint32_t plain_number_of(const number_rule& rule) {
  if (rule.has_constraints()) return none;
  if (!rule.integer || is_integer_storage(rule.storage)) return static_cast<std::uint32_t>(rule.storage);
  return rule.storage == number_storage::any ? plain_integer : none;
}

// The name of the shared rule that matches a node; empty if the node needs its own.
constexpr std::string_view shared_rule_of(const shape& value, const shape_node& node) {
  if (node.kind == node_kind::any) return "value";
  if (node.kind == node_kind::null) return "null";
  if (node.kind == node_kind::boolean) return "boolean";
  if (node.kind == node_kind::string && node.rule == none) return "string";
  const std::uint32_t number =
      node.kind == node_kind::number ? plain_number_of(value.numbers[node.rule]) : none;
  return number == none ? std::string_view{} : plain_number_names[number];
}

// The pieces that the root needs, each once.
constexpr table<gbnf_piece> gbnf_pieces(const shape& value) {
  using kind = gbnf_piece::kind;
  table<gbnf_piece> pieces;
  table<bool> seen[] = {table<bool>(1), table<bool>(static_cast<std::uint32_t>(value.nodes.size())),
                        table<bool>(1), table<bool>(plain_integer + 1), table<bool>(std::size(format_parts))};
  const auto need = [&](kind what, std::uint32_t index) {
    if (!std::exchange(seen[static_cast<int>(what)][index], true)) pieces.add({what, index});
  };
  const auto need_node = [&](node_id id) {
    if (id == none) return;
    const shape_node& node = value.nodes[id];
    if (shared_rule_of(value, node).empty()) return need(kind::node, id);
    if (node.kind == node_kind::any) need(kind::any_value, 0);
    if (node.kind == node_kind::number) need(kind::plain_number, plain_number_of(value.numbers[node.rule]));
  };
  need(kind::root, 0);
  need_node(value.root);
  for (std::uint32_t i = 0; i != pieces.size(); ++i) {
    const kind what = pieces[i].what;
    const std::uint32_t index = pieces[i].index;
    if (what == kind::any_value) need(kind::plain_number, 0);
    if (what == kind::format_part)
      scan_format_part(
          format_parts[index].pattern, [](char) {}, [&](std::uint32_t part) { need(what, part); });
    if (what != kind::node) continue;
    const shape_node& node = value.nodes[index];
    if (node.kind == node_kind::string && !value.strings[node.rule].format.empty()) {
      need(kind::format_part, format_part_index(value.strings[node.rule].format));
    }
    if (node.kind == node_kind::string_enum || node.kind == node_kind::constants) continue;
    for (const shape_edge& edge : value.edges_of(node)) need_node(edge.target);
    need_node(node.target);
  }
  return pieces;
}

// Writes the shape of a type, in which every member is required and all elements of an array are alike.
// Whitespace follows each token inside an array or an object, so no two runs of it meet.
template <class Text>
class gbnf_writer {
 public:
  constexpr gbnf_writer(Text& out, const shape& value) : out_(out), shape_(value) {}

  constexpr void write(gbnf_piece piece) {
    switch (piece.what) {
      case gbnf_piece::kind::root: return root();
      case gbnf_piece::kind::node: return node_rules(name_of(piece.index), shape_.nodes[piece.index]);
      case gbnf_piece::kind::any_value: return any_value();
      case gbnf_piece::kind::plain_number: return plain_number(piece.index);
      case gbnf_piece::kind::format_part: return define_format_part(out_, piece.index);
    }
  }

 private:
  [[nodiscard]] constexpr rule_name name_of(node_id id) const {
    constexpr std::string_view kinds[] = {"",     "",      "",       "number", "string", "enum",
                                          "enum", "array", "object", "choice", "alias"};
    const shape_node& node = shape_.nodes[id];
    if (const std::string_view shared = shared_rule_of(shape_, node); !shared.empty()) return {shared};
    const bool starts_well =
        !node.name.empty() && (node.name[0] | 0x20) >= 'a' && (node.name[0] | 0x20) <= 'z';
    return {starts_well ? node.name : kinds[static_cast<int>(node.kind)], id};
  }

  constexpr void root() {
    out_ << "root ::= ws " << name_of(shape_.root) << R"( ws
ws ::= [ \t\n\r]{0,40}
null ::= "null"
boolean ::= "true" | "false"
string ::= "\"" char* "\""
char ::= [^"\\\x00-\x1F] | "\\" (["\\/bfnrt] | "u" code-point)
code-point ::= [0-9A-CEFa-cef] hex{3} | [Dd] ([0-7] hex{2} | [89ABab] hex{2} "\\u" [Dd] [C-Fc-f] hex{2})
hex ::= [0-9A-Fa-f]
digits ::= [0-9]{0,23}
fraction ::= ("." [0-9] digits)?
zeros ::= "0"{0,23}
zero-fraction ::= (".0" zeros)?
)";
  }

  constexpr void any_value() {
    out_ << R"(value ::= null | boolean | number | string | array | object
array ::= "[" ws (value ws ("," ws value ws)*)? "]"
object ::= "{" ws (string ws ":" ws value ws ("," ws string ws ":" ws value ws)*)? "}"
)";
  }

  constexpr void plain_number(std::uint32_t index) {
    const bool integer = index == plain_integer;
    gbnf_number_writer<Text>{out_}.define(
        {plain_number_names[index]},
        {integer, integer ? number_storage::any : static_cast<number_storage>(index)});
  }

  constexpr void node_rules(const rule_name& name, const shape_node& node) {
    if (node.kind == node_kind::number)
      return gbnf_number_writer<Text>{out_}.define(name, shape_.numbers[node.rule]);
    if (node.kind == node_kind::string) return string(name, shape_.strings[node.rule]);
    if (node.kind == node_kind::array) return array(name, node);
    if (node.kind == node_kind::object) return object(name, shape_.edges_of(node));
    bool first = node.kind != node_kind::reference;
    out_ << name << " ::= ";
    if (!first) out_ << name_of(node.target);
    for (const shape_edge& edge : shape_.edges_of(node)) {
      out_.alternative(first);
      if (node.kind == node_kind::choice) out_ << name_of(edge.target);
      if (node.kind == node_kind::string_enum) out_.json_string(edge.name);
      if (node.kind == node_kind::constants) {
        append_view(out_ << '"', edge.name);
        out_ << '"';
      }
    }
    if (first) out_.nothing();
    out_ << '\n';
  }

  // GBNF cannot intersect: a format hides a pattern, and most patterns hide the lengths.
  constexpr void string(const rule_name& name, const string_rule& rule) {
    if (!rule.format.empty()) {
      out_ << name << R"( ::= "\"" )" << format_rule_name(format_part_index(rule.format)) << R"( "\"")"
           << '\n';
    } else if (!rule.pattern.empty()) {
      define_pattern_string(out_, name, rule.pattern, {rule.min_length, rule.max_length});
    } else {
      out_ << name << R"( ::= "\"" )";
      out_.repeat({"char"}, rule.min_length, rule.max_length, name.sub('b'));
      out_ << R"( "\"")" << '\n';
      if (out_.needs_block(rule.min_length, rule.max_length)) out_.define_block(name.sub('b'), {"char"});
    }
  }

  // Rule -r holds the elements after the first, and rule -m one of them with its comma.
  constexpr void array(const rule_name& name, const shape_node& node) {
    const std::uint32_t min = std::max(node.min_count, 1U) - 1;
    const std::uint32_t max = node.max_count == unbounded ? unbounded : std::max(node.max_count, 1U) - 1;
    out_ << name << R"( ::= "[" ws )";
    if (node.max_count != 0) out_ << '(' << name_of(node.target) << " ws " << name.sub('r') << ')';
    if (node.max_count != 0 && node.min_count == 0) out_ << '?';
    out_ << R"( "]")" << '\n' << name.sub('r') << " ::= ";
    out_.repeat(name.sub('m'), min, max, name.sub('b'));
    out_ << '\n' << name.sub('m') << R"( ::= "," ws )" << name_of(node.target) << " ws\n";
    if (out_.needs_block(min, max)) out_.define_block(name.sub('b'), name.sub('m'));
  }

  constexpr void object(const rule_name& name, slice<shape_edge> members) {
    out_ << name << R"( ::= "{" ws )";
    for (const shape_edge& member : members) {
      if (&member != members.data()) out_ << R"( "," ws )";
      out_.json_string(member.name);
      out_ << R"( ws ":" ws )" << name_of(member.target) << " ws";
    }
    out_ << R"( "}")" << '\n';
  }

  gbnf_text<Text> out_;
  const shape& shape_;
};

}  // namespace strictly::detail
