#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <strictly/detail/core/static_text.hpp>
#include <strictly/detail/emit/gbnf_writer.hpp>
#include <strictly/detail/reflect/shape_of.hpp>

namespace strictly {
namespace detail {

// A grammar has no way to intersect or negate, and a format hides the pattern in any case.
template <const shape& Shape, std::size_t Index>
inline constexpr build_problem gbnf_problem = [] {
  const string_rule& rule = Shape.strings[Index];
  const bool is_lost = rule.format.empty() && parse_pattern(rule.pattern).has_lookaround;
  return build_problem{is_lost ? type_fault::lookaround_in_gbnf : type_fault::ok, rule.place};
}();

template <const shape& Shape, std::size_t... Index>
constexpr void require_gbnf_patterns(std::index_sequence<Index...> /*strings*/) {
  (require_no_problem<gbnf_problem<Shape, Index>>(), ...);
}

// The compiler limits the steps that one constant may take. So each piece of the grammar is written as a
// constant of its own, and the whole text only copies them.
template <class T, class Identity>
struct gbnf_of_type {
  static constexpr std::uint32_t count = gbnf_pieces(shape_of<T, Identity>).size();
  static constexpr std::array<gbnf_piece, count> pieces = [] {
    std::array<gbnf_piece, count> copy{};
    copy_table(gbnf_pieces(shape_of<T, Identity>), copy.data());
    return copy;
  }();

  template <std::size_t Index>
  struct piece_writer {
    template <class Text>
    static constexpr void write(Text& out) {
      gbnf_writer<Text>{out, shape_of<T, Identity>}.write(pieces[Index]);
    }
  };

  template <std::size_t... Index>
  static constexpr void join(text_sink& out, std::index_sequence<Index...> /*indices*/) {
    const std::string_view texts[] = {static_text<piece_writer<Index>>...};
    for (const std::string_view text : texts) append_view(out, text);
  }

  static constexpr void write(text_sink& out) {
    require_gbnf_patterns<shape_of<T, Identity>>(
        std::make_index_sequence<shape_of<T, Identity>.strings.size()>{});
    join(out, std::make_index_sequence<count>{});
  }
};

}  // namespace detail

// The grammar of `schema<T>` in GBNF, for llama.cpp and vLLM. Its start rule is `root`, and a zero byte
// follows the text. It is made at compile time, and fails the build if `T` cannot be used. docs/gbnf.md says
// where it is looser than the schema.
template <class T, class Identity = detail::identity_of<T>>
inline constexpr std::string_view gbnf = detail::static_text<detail::gbnf_of_type<T, Identity>>;

}  // namespace strictly
