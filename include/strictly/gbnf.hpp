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

  static constexpr void write(text_sink& out) { join(out, std::make_index_sequence<count>{}); }
};

}  // namespace detail

// The grammar of `schema<T>` in GBNF, for llama.cpp and vLLM. Its start rule is `root`, and a zero byte
// follows the text. It is made at compile time, and fails the build if `T` cannot be used. docs/gbnf.md says
// where it is looser than the schema.
template <class T, class Identity = detail::identity_of<T>>
inline constexpr std::string_view gbnf = detail::static_text<detail::gbnf_of_type<T, Identity>>;

}  // namespace strictly
