#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <strictly/detail/emit/definitions.hpp>
#include <strictly/detail/reflect/type_name.hpp>
#include <strictly/detail/reflect/type_problem.hpp>
#include <strictly/dialect.hpp>

namespace strictly::detail {

// OpenAI does not say how it counts, so the count is the cautious one: the root and arrays are levels, and a
// character is a byte of UTF-8.
namespace openai_limit {
inline constexpr std::size_t properties = 5000;
inline constexpr std::size_t levels = 10;
inline constexpr std::size_t enum_values = 1000;
inline constexpr std::size_t characters = 120'000;
inline constexpr std::size_t large_enum_values = 250;
inline constexpr std::size_t large_enum_characters = 15'000;
}  // namespace openai_limit

inline constexpr std::size_t anthropic_max_unions = 16;

// Each fault, and what the programmer is told.
#define STRICTLY_DETAIL_LIMITS(limit)                                                                       \
  limit(properties, "OpenAI takes at most 5,000 properties in a schema; split the type") limit(             \
      levels, "OpenAI takes at most 10 levels of nesting, arrays included; flatten the type")               \
      limit(enum_values, "OpenAI takes at most 1,000 enum values in a schema; use std::string") limit(      \
          characters, "OpenAI takes at most 120,000 characters of names and enum values; shorten them")     \
          limit(large_enum,                                                                                 \
                "OpenAI takes at most 15,000 characters in an enum of over 250 values; shorten them")       \
              limit(                                                                                        \
                  name,                                                                                     \
                  "a provider takes a name of at most 64 letters, digits, _ and -; use about{.name = ...}") \
                  limit(any_value,                                                                          \
                        "strict mode has no boost::json::value; use a described type, or decode locally")   \
                      limit(recursion,                                                                      \
                            "Anthropic and Gemini take no recursive type; use a flat list with ids")        \
                          limit(unions, "Anthropic takes at most 16 optional or variant members; use fewer")

#define STRICTLY_DETAIL_FAULT(fault, message) fault,
enum class limit_fault : std::uint8_t { ok, STRICTLY_DETAIL_LIMITS(STRICTLY_DETAIL_FAULT) };
#undef STRICTLY_DETAIL_FAULT

#define STRICTLY_DETAIL_MESSAGE(fault, message) message,
inline constexpr const char* limit_messages[] = {"", STRICTLY_DETAIL_LIMITS(STRICTLY_DETAIL_MESSAGE)};
#undef STRICTLY_DETAIL_MESSAGE

template <limit_fault Fault, class... Culprit>
void report_limit() {
#define STRICTLY_DETAIL_ASSERT(fault, message) \
  static_assert(rule_holds<Fault != limit_fault::fault, Culprit...>, "strictly: " message);
  STRICTLY_DETAIL_LIMITS(STRICTLY_DETAIL_ASSERT)
#undef STRICTLY_DETAIL_ASSERT
}

#undef STRICTLY_DETAIL_LIMITS

struct limit_problem {
  limit_fault fault = limit_fault::ok;
  type_place place{};  // where the limit was passed

  [[nodiscard]] constexpr std::string_view message() const {
    return limit_messages[static_cast<std::size_t>(fault)];
  }
};

// For a format or a tool.
constexpr bool is_valid_name(std::string_view name) {
  for (const char c : name) {
    if (!is_name_character(c)) return false;
  }
  return !name.empty() && name.size() <= max_name_size;
}

// Walks the shape of a type as its schema is written. It indexes pointers, not spans, so that 5,000
// properties fit in Clang's evaluation budget.
class limit_check {
 public:
  constexpr limit_check(const shape& value, dialect target)
      : nodes_(value.nodes.data()),
        edges_(value.edges.data()),
        definitions_(value),
        heights_(static_cast<std::uint32_t>(value.nodes.size())),
        target_(target),
        is_openai_(is_openai(target)) {}

  constexpr limit_problem run(node_id root, std::string_view sent_as) {
    const std::string_view name = nodes_[root].name;
    if (sent_as.empty()) sent_as = name;
    if (!is_valid_name(sent_as) || (target_ == dialect::gemini && sent_as[0] <= '9'))
      fail(limit_fault::name, {sent_as});
    measure(root, 0, {name});
    count(root, {name});
    for (const node_id id : definitions_.nodes()) {
      characters_ += definitions_.name(id).size();
      count(id, {nodes_[id].name});
    }
    return problem_;
  }

 private:
  static constexpr std::uint32_t being_measured = none;

  constexpr void fail(limit_fault fault, const type_place& place) {
    if (problem_.fault == limit_fault::ok) problem_ = {fault, place};
  }

  // Returns the levels in and below the node, which has `above` levels around it. A cycle counts once.
  constexpr std::uint32_t measure(node_id id, std::uint32_t above, const type_place& place) {
    const shape_node& node = nodes_[id];
    if (node.kind < node_kind::array || problem_.fault != limit_fault::ok) return 0;
    if (heights_[id] == being_measured) {
      if (!is_openai_) fail(limit_fault::recursion, place);
      return 0;
    }
    const std::uint32_t own = node.kind == node_kind::object || node.kind == node_kind::array ? 1 : 0;
    const std::uint32_t known = heights_[id];
    if (is_openai_ && above + (known == 0 ? own : known) > openai_limit::levels)
      fail(limit_fault::levels, place);
    if (known != 0) return known;
    heights_[id] = being_measured;
    std::uint32_t below = node.target == none ? 0 : measure(node.target, above + own, place);
    const bool is_named = !node.name.empty();
    for (const shape_edge *edge = edges_ + node.edges.first, *const last = edge + node.edges.size;
         edge != last; ++edge) {
      const std::uint32_t height =
          measure(edge->target, above + own, is_named ? type_place{node.name, edge->name} : place);
      if (height > below) below = height;
    }
    return heights_[id] = below + own;
  }

  constexpr void count_use(node_id id, const type_place& place) {
    if (problem_.fault == limit_fault::ok && !definitions_.has(id)) count(id, place);
  }

  constexpr void count(node_id id, const type_place& place) {
    const shape_node& node = nodes_[id];
    if (node.kind == node_kind::any && target_ != dialect::gemini) fail(limit_fault::any_value, place);
    if (node.kind < node_kind::string_enum) return;
    if (node.kind < node_kind::array) return count_enum(node, place);
    if (node.target != none) count_use(node.target, place);
    const bool is_named = !node.name.empty();
    for (const shape_edge *edge = edges_ + node.edges.first, *const last = edge + node.edges.size;
         edge != last; ++edge) {
      const type_place inner = is_named ? type_place{node.name, edge->name} : place;
      if (node.kind == node_kind::object) count_property(*edge, inner);
      count_use(edge->target, inner);
    }
  }

  constexpr void count_property(const shape_edge& edge, const type_place& place) {
    if (is_openai_) {
      if (++properties_ > openai_limit::properties) fail(limit_fault::properties, place);
      return count_characters(edge.name.size(), place);
    }
    // A description beside a reference takes an `anyOf` too.
    const bool is_union = nodes_[edge.target].kind == node_kind::choice ||
                          (definitions_.has(edge.target) && !edge.description.empty());
    if (target_ == dialect::anthropic && is_union && ++unions_ > anthropic_max_unions)
      fail(limit_fault::unions, place);
  }

  constexpr void count_enum(const shape_node& node, const type_place& place) {
    if (!is_openai_) return;
    enum_values_ += node.edges.size;
    if (enum_values_ > openai_limit::enum_values) return fail(limit_fault::enum_values, place);
    std::size_t size = 0;
    for (std::uint32_t i = 0; i != node.edges.size; ++i) size += edges_[node.edges.first + i].name.size();
    if (node.edges.size > openai_limit::large_enum_values && size > openai_limit::large_enum_characters) {
      fail(limit_fault::large_enum, place);
    }
    count_characters(size, place);
  }

  constexpr void count_characters(std::size_t size, const type_place& place) {
    if ((characters_ += size) > openai_limit::characters) fail(limit_fault::characters, place);
  }

  const shape_node* nodes_;
  const shape_edge* edges_;
  definitions definitions_;
  table<std::uint32_t> heights_;
  dialect target_;
  bool is_openai_;
  limit_problem problem_{};
  std::size_t properties_ = 0;
  std::size_t enum_values_ = 0;
  std::size_t characters_ = 0;
  std::size_t unions_ = 0;
};

// The first reason for which the provider would refuse the schema of a type, sent under this name or
// else its own.
constexpr limit_problem find_limit_problem(const shape& value, dialect target, std::string_view name = {}) {
  if (target == dialect::llama_cpp || target == dialect::standard) return {};
  return limit_check{value, target}.run(value.root, name);
}

}  // namespace strictly::detail
