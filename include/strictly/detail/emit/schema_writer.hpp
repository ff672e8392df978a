#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <strictly/detail/core/static_text.hpp>
#include <strictly/detail/emit/definitions.hpp>
#include <strictly/detail/json/escapes.hpp>
#include <strictly/detail/providers/keywords.hpp>
#include <strictly/detail/shape/shape.hpp>
#include <strictly/dialect.hpp>

namespace strictly::detail {

// A prompt names no more choices than a small model's context holds; the mask still knows them all.
inline constexpr std::uint32_t max_prompt_choices = 250;

// Writes the shape of a type as compact JSON Schema.
class schema_writer {
  // A template stands before its callers, or Clang would find it undefined in a constant expression.
  template <std::size_t N>
  constexpr void put(const char (&literal)[N]) {
    out_.append(literal, N - 1);
  }

 public:
  // For a prompt it leaves out what tells a model nothing: that all keys are required and no others allowed.
  constexpr schema_writer(text_sink& out, const shape& value, dialect target, bool for_prompt)
      : out_(out),
        shape_(value),
        nodes_(value.nodes.data()),
        edges_(value.edges.data()),
        definitions_(value),
        written_(static_cast<std::uint32_t>(value.nodes.size())),
        target_(target),
        rules_(rules_of(target)),
        for_prompt_(for_prompt) {}

  constexpr void write() {
    put("{");
    write_keywords(nodes_[shape_.root], {});
    bool is_first = true;
    for (const node_id id : definitions_.nodes()) {
      is_first ? put(R"(,"$defs":{")") : put(",\"");
      is_first = false;
      append_view(out_, definitions_.name(id));
      put("\":{");
      write_keywords(nodes_[id], {});
      put("}");
    }
    is_first ? put("}") : put("}}");
  }

 private:
  // In the order of `node_kind`.
  static constexpr std::string_view type_names[] = {"",       "null", "boolean", "number", "string",
                                                    "string", "",     "array",   "object"};

  struct text_range {
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  // Ends the description with the constraints that the dialect does not take, then writes those that it does.
  template <class Rule>
  constexpr void write_constraints(const Rule& rule) {
    const keyword_set stated = stated_keywords(rule);
    const keyword_set taken = stated == 0 ? 0 : stated & rules_.keywords & ~unfit_keywords(target_, rule);
    for (keyword_set left = stated & ~taken; left != 0; left &= left - 1) {
      left == (stated & ~taken) ? begin_note() : put(", ");
      append_view(out_, keyword_names[std::countr_zero(left)]);
      put(": ");
      write_value(rule, left & ~(left - 1), false);
    }
    end_notes();
    for (keyword_set left = taken; left != 0; left &= left - 1) {
      put(",\"");
      append_view(out_, keyword_names[std::countr_zero(left)]);
      put("\":");
      write_value(rule, left & ~(left - 1), true);
    }
  }

  // `description` is that of the place where the node is used.
  constexpr void write_use(node_id id, std::string_view description) {
    text_range& written = written_[id];
    if (written.size != 0 && description.empty()) return out_.repeat(written.offset, written.size);
    const std::size_t offset = out_.size();
    put("{");
    if (!definitions_.has(id)) {
      write_keywords(nodes_[id], description);
    } else if (description.empty()) {
      put(R"("$ref":"#/$defs/)");
      append_view(out_, definitions_.name(id));
      put("\"");
    } else {
      // Strict mode takes nothing beside a `$ref`.
      put("\"anyOf\":[");
      write_use(id, {});
      put("]");
      add_note(description);
      end_notes();
    }
    put("}");
    if (description.empty()) written = {offset, out_.size() - offset};
  }

  // The type comes first, then the description, then the keywords that narrow the type.
  constexpr void write_keywords(const shape_node& node, std::string_view description) {
    write_type(node);
    add_note(description);
    add_note(node.description);
    switch (node.kind) {
      case node_kind::number: write_constraints(written_form(shape_.numbers[node.rule])); break;
      case node_kind::string:
        if (node.rule != none) write_constraints(shape_.strings[node.rule]);
        break;
      case node_kind::constants:
      case node_kind::string_enum: write_enum(node); break;
      case node_kind::object: write_members(node); break;
      case node_kind::array:
        write_constraints(node);
        put(",\"items\":");
        write_use(node.target, {});
        break;
      default: break;
    }
    end_notes();
  }

  constexpr void write_type(const shape_node& node) {
    if (node.kind == node_kind::any)
      return put(R"("type":["object","array","string","number","boolean","null"])");
    if (node.kind < node_kind::choice) {
      put("\"type\":\"");
      append_view(out_, type_name_of(node));
      return put("\"");
    }
    put("\"anyOf\":[");
    node.kind == node_kind::choice ? write_alternatives(node) : write_use(node.target, {});
    put("]");
  }

  constexpr void write_alternatives(const shape_node& choice) {
    for (std::uint32_t i = choice.edges.first; i != choice.edges.end(); ++i) {
      if (i != choice.edges.first) put(",");
      const shape_node& inner = nodes_[edges_[i].target];
      if (inner.kind == node_kind::choice && inner.description.empty() &&
          !definitions_.has(edges_[i].target)) {
        write_alternatives(inner);
      } else {
        write_use(edges_[i].target, {});
      }
    }
  }

  constexpr void write_members(const shape_node& node) {
    end_notes();
    put(",\"properties\":{");
    const shape_edge* const first = edges_ + node.edges.first;
    for (const shape_edge *edge = first, *const last = first + node.edges.size; edge != last; ++edge) {
      edge == first ? put("\"") : put(",\"");
      append_escaped(out_, edge->name);
      put("\":");
      write_use(edge->target, edge->description);
    }
    if (for_prompt_) return put("}");
    put("},\"required\":");
    write_names(node);
    put(",\"additionalProperties\":false");
  }

  constexpr void write_names(const shape_node& node) {
    const shape_edge* const first = edges_ + node.edges.first;
    for (const shape_edge *edge = first, *const last = first + node.edges.size; edge != last; ++edge) {
      edge == first ? put("[\"") : put("\",\"");
      append_escaped(out_, edge->name);
    }
    node.edges.size == 0 ? put("[]") : put("\"]");
  }

  [[nodiscard]] constexpr std::string_view type_name_of(const shape_node& node) const {
    if (node.kind == node_kind::number && shape_.numbers[node.rule].is_integer()) return "integer";
    if (node.kind != node_kind::constants) return type_names[std::to_underlying(node.kind)];
    // A node's constants are all numbers or all booleans.
    for (const shape_edge& edge : shape_.edges_of(node)) {
      const std::optional<decimal> number = parse_decimal(edge.name);
      if (!number || !number->is_integer()) return number ? "number" : "boolean";
    }
    return "integer";
  }

  constexpr void write_enum(const shape_node& node) {
    for (std::uint32_t i = node.edges.first, end = node.edges.end(); i != end; ++i) {
      if (edges_[i].description.empty()) continue;
      begin_note();
      append_escaped(out_, edges_[i].name);
      put(": ");
      append_escaped(out_, edges_[i].description);
    }
    const bool is_listed = !for_prompt_ || node.edges.size <= max_prompt_choices;
    if (!is_listed) add_note("One of a fixed list");
    end_notes();
    if (!is_listed) return;
    put(",\"enum\":");
    if (node.kind == node_kind::string_enum) return write_names(node);
    for (std::uint32_t i = 0; i != node.edges.size; ++i) {
      i == 0 ? put("[") : put(",");
      append_view(out_, edges_[node.edges.first + i].name);
    }
    put("]");
  }

  [[nodiscard]] constexpr written_number written_form(const number_rule& rule) const {
    // In a prompt, the range of an `int` is only noise.
    const std::uint64_t widest = for_prompt_ ? UINT16_MAX : rules_.widest_stated_range;
    return {rule.is_integer(), written_bound(rule, bound_side::minimum, widest),
            written_bound(rule, bound_side::maximum, widest), rule.multiple_of};
  }

  constexpr void write_value(const string_rule& rule, keyword_set which, bool as_json) {
    if (which == keyword::min_length) return append_unsigned(out_, rule.min_length);
    if (which == keyword::max_length) return append_unsigned(out_, rule.max_length);
    if (!as_json) return append_escaped(out_, which == keyword::format ? rule.format : rule.pattern);
    if (which == keyword::format) return append_quoted(out_, rule.format);
    if (target_ != dialect::llama_cpp) return append_quoted(out_, rule.pattern);
    const table<char> plain = spell_for_llama_cpp(rule.pattern);
    append_quoted(out_, {plain.data(), plain.size()});
  }

  constexpr void write_value(const written_number& rule, keyword_set which, bool /*as_json*/) {
    append_decimal(out_, which == keyword::multiple_of          ? rule.multiple_of
                         : (which & keyword::lower_bounds) != 0 ? rule.minimum.value
                                                                : rule.maximum.value);
  }

  constexpr void write_value(const shape_node& array, keyword_set which, bool /*as_json*/) {
    if (which == keyword::unique_items) return put("true");
    append_unsigned(out_, which == keyword::min_items ? array.min_count : array.max_count);
  }

  // A note is one line of a `description`. The first opens the keyword, and `end_notes` closes it.
  constexpr void begin_note() {
    has_notes_ ? put("\\n") : put(R"(,"description":")");
    has_notes_ = true;
  }

  constexpr void add_note(std::string_view text) {
    if (text.empty()) return;
    begin_note();
    append_escaped(out_, text);
  }

  constexpr void end_notes() {
    if (has_notes_) put("\"");
    has_notes_ = false;
  }

  text_sink& out_;
  const shape& shape_;
  const shape_node* nodes_;
  const shape_edge* edges_;
  definitions definitions_;
  table<text_range> written_;  // by node, where it stands without a description of its place
  dialect target_;
  provider_rules rules_;
  bool for_prompt_;
  bool has_notes_ = false;
};

// A shape read from a JSON Schema can say more than a type can, and keeps its text; that text is its schema.
// `out` takes `append(const char*, size)`.
template <class Text>
constexpr void append_schema(Text& out, const shape& value, dialect target, bool for_prompt = false) {
  if (!value.source.empty()) {
    append_view(out, value.source);
  } else if constexpr (std::is_same_v<Text, text_sink>) {
    schema_writer{out, value, target, for_prompt}.write();
  } else {
    text_sink counter;
    append_schema(counter, value, target, for_prompt);
    table<char> text(static_cast<std::uint32_t>(counter.size()));
    text_sink sink{text.data()};
    append_schema(sink, value, target, for_prompt);
    out.append(text.data(), text.size());
  }
}

}  // namespace strictly::detail
