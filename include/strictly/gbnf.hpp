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

// Each piece is a constant of its own, with its own budget of evaluation steps, and the whole only copies
// them.
template <class T, class Id>
struct gbnf_of_type {
  static constexpr std::uint32_t count = gbnf_pieces(shape_of<T, Id>).size();
  static constexpr std::array<gbnf_piece, count> pieces = [] {
    std::array<gbnf_piece, count> copy{};
    std::size_t size = 0;
    for (const gbnf_piece piece : gbnf_pieces(shape_of<T, Id>)) copy[size++] = piece;
    return copy;
  }();

  template <std::size_t Index>
  struct piece_writer {
    static constexpr void write(text_sink& out) {
      gbnf_writer<text_sink>{out, shape_of<T, Id>}.write(pieces[Index]);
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
// follows the text. docs/gbnf.md says where it is looser than the schema.
template <class T, class Id = detail::identity_of<T>>
inline constexpr std::string_view gbnf = detail::static_text<detail::gbnf_of_type<T, Id>>;

}  // namespace strictly
