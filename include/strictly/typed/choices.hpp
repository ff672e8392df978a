#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <strictly/detail/emit/api_wrappers.hpp>
#include <strictly/detail/emit/prompt_writer.hpp>
#include <strictly/detail/providers/limit_check.hpp>
#include <strictly/detail/reflect/limited_shape.hpp>
#include <strictly/detail/reflect/shape_of.hpp>
#include <strictly/detail/shape/storage.hpp>
#include <strictly/grammar.hpp>

namespace strictly {
namespace detail {

template <class T>
consteval bool holds_strings() {
  constexpr wire_kind kind = wire_kind_of<T>;
  if constexpr (kind == wire_kind::converted) {
    return holds_strings<typename travels_as<T>::type>();
  } else if constexpr (kind == wire_kind::nullable || kind == wire_kind::sequence || kind == wire_kind::set ||
                       kind == wire_kind::fixed_array) {
    return holds_strings<element_of<T>>();
  } else {
    return kind == wire_kind::string;
  }
}

template <auto Member>
struct member_choices {
  choice_list values;
};

// Writes the edges that stand for a member, which has one in each type that inherits it, and counts them.
constexpr std::size_t find_member_edges(const shape_draft& draft, const char* subject, std::uint32_t* out,
                                        std::size_t room) {
  std::size_t count = 0;
  for (const listed_edges& type : draft.members) {
    for (std::uint32_t i = 0; i != type.edges.size; ++i) {
      if (!same_key(type.subjects[i], subject)) continue;
      if (count < room) out[count] = type.edges.first + i;
      ++count;
    }
  }
  return count;
}

template <class T, auto Member, class Identity>
inline constexpr auto member_edges = [] {
  constexpr std::size_t count = find_member_edges(draft_of<T>(), &subject_key<Member>, nullptr, 0);
  std::array<std::uint32_t, count> edges{};
  find_member_edges(draft_of<T>(), &subject_key<Member>, edges.data(), edges.size());
  return edges;
}();

}  // namespace detail

// Limits a member that is a string, or an optional or container of strings, to `values`: any range of text.
template <auto Member, class Range = std::initializer_list<std::string_view>>
detail::member_choices<Member> one_of(const Range& values) {
  static_assert(detail::holds_strings<detail::pointee_of<Member>>(),
                "strictly: one_of needs a member that is a std::string, or an optional or container of them");
  detail::member_choices<Member> result;
  for (const auto& value : values) result.values.emplace_back(value);
  return result;
}

// The type `T` with some of its strings limited to lists that are known only at run time. A cheap, shareable
// handle. Throws std::invalid_argument for an empty list, or for a value that is no UTF-8 or breaks the
// member's own constraints.
template <class T, class Identity = detail::identity_of<T>>
class choices {
 public:
  template <auto... Members>
  explicit choices(detail::member_choices<Members>... lists) : grammar_(limit(std::move(lists)...)) {}

  // As the constants of the same names. The provider formats throw std::invalid_argument past its limits.
  [[nodiscard]] std::string schema(dialect target = dialect::openai) const {
    return write(target, detail::schema_use::schema);
  }
  [[nodiscard]] std::string response_format(dialect target = dialect::openai) const {
    return write(target, detail::schema_use::response_format);
  }
  [[nodiscard]] std::string text_format(dialect target = dialect::openai) const {
    return write(target, detail::schema_use::text_format);
  }
  [[nodiscard]] std::string tool_definition(dialect target = dialect::openai) const {
    return write(target, detail::schema_use::tool_definition);
  }
  [[nodiscard]] std::string prompt(bool allow_refusal = true) const {
    std::string text;
    detail::append_prompt(text, detail::shape_in(grammar_), allow_refusal);
    return text;
  }

  // The grammar of `T` under these lists, for a `matcher`.
  [[nodiscard]] const grammar& get_grammar() const { return grammar_; }

 private:
  template <auto... Members>
  static grammar limit(detail::member_choices<Members>... lists) {
    static_assert(!Identity::is_supported || (!detail::member_edges<T, Members, Identity>.empty() && ...),
                  "strictly: one_of names a member that is no described part of this type");
    const auto limited = std::make_shared<detail::limited_shape>(detail::shape_of<T, Identity>);
    (limited->limit(detail::member_edges<T, Members, Identity>, std::move(lists.values)), ...);
    detail::shape_storage tables;
    tables.root = tables.add_copy(limited->view());
    const auto made = detail::make_grammar(std::move(tables), limited);
    if (!made) throw std::invalid_argument{"strictly: the lists of choices make too large a grammar"};
    return *made;
  }

  [[nodiscard]] std::string write(dialect target, detail::schema_use use) const {
    if (use != detail::schema_use::schema) detail::throw_unless_accepted(detail::shape_in(grammar_), target);
    std::string text;
    detail::append_for_use(text, detail::shape_in(grammar_), target, use);
    return text;
  }

  grammar grammar_;
};

}  // namespace strictly
