#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <strictly/detail/number/number_language.hpp>
#include <strictly/detail/reflect/shape_of.hpp>
#include <strictly/engine/json_grammar/lower.hpp>
#include <strictly/engine/json_grammar/tables.hpp>
#include <strictly/grammar.hpp>

namespace strictly {

namespace detail {

struct grammar_sizes {
  std::uint32_t rules, slots, alternatives, members, literals, spellings;
};

constexpr grammar_sizes sizes_of(const grammar_draft& draft) {
  return {draft.rules.size(),   draft.slots.size(),    draft.alternatives.size(),
          draft.members.size(), draft.literals.size(), draft.spellings.size()};
}

// The refusal puts something in each table, so none is empty.
template <grammar_sizes Sizes>
struct grammar_storage {
  grammar_rule rules[Sizes.rules];
  grammar_slot slots[Sizes.slots];
  std::uint32_t alternatives[Sizes.alternatives]{};
  grammar_member members[Sizes.members];
  grammar_literal literals[Sizes.literals];
  char spellings[Sizes.spellings]{};
  std::uint32_t root, root_or_refusal, refusal;

  constexpr explicit grammar_storage(const grammar_draft& draft)
      : root(draft.root), root_or_refusal(draft.root_or_refusal), refusal(draft.refusal) {
    copy_table(draft.rules, rules);
    copy_table(draft.slots, slots);
    copy_table(draft.alternatives, alternatives);
    copy_table(draft.members, members);
    copy_table(draft.literals, literals);
    copy_table(draft.spellings, spellings);
  }

  [[nodiscard]] constexpr grammar_tables view() const {
    return {rules, slots, alternatives, members, literals, spellings, root, root_or_refusal, refusal};
  }
};

template <class T, class Identity>
inline constexpr grammar_sizes grammar_sizes_of = sizes_of(lower(shape_of<T, Identity>));

template <class T, class Identity>
inline constexpr grammar_storage<grammar_sizes_of<T, Identity>> grammar_storage_of{
    lower(shape_of<T, Identity>)};

// The compiler works this out once for each distinct rule.
template <number_rule Rule>
inline constexpr number_language number_language_of{Rule};

template <const shape& Shape, class Indices = std::make_index_sequence<Shape.numbers.size()>>
struct number_languages;

template <const shape& Shape, std::size_t... I>
struct number_languages<Shape, std::index_sequence<I...>> {
  static constexpr number_language list[] = {number_language_of<Shape.numbers[I]>...,
                                             number_language_of<number_rule{}>};
};

template <class T, class Identity>
struct static_grammar {
  static constexpr const shape& source = shape_of<T, Identity>;
  static constexpr bool has_string_rules = !source.strings.empty();

  grammar_tables tables = grammar_storage_of<T, Identity>.view();

  operator const grammar&() const {
    static const grammar& instance =
        make_static_grammar(source, tables, number_languages<shape_of<T, Identity>>::list,
                            has_string_rules ? &make_string_languages : nullptr);
    return instance;
  }
};

}  // namespace detail

// The grammar of `T`, which converts to `grammar`. The compiler makes its tables. The first conversion builds
// the automata of its patterns and formats, and throws `std::invalid_argument` if one is too large.
template <class T, class Identity = detail::identity_of<T>>
inline constexpr detail::static_grammar<T, Identity> grammar_of{};

}  // namespace strictly
