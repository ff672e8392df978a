#pragma once

#include <string>

#include <strictly/detail/emit/gbnf_writer.hpp>

namespace strictly::test {

// Runs the writer behind `gbnf<T>` at run time, so that a test can try many shapes.
inline std::string gbnf_of(const detail::shape& value) {
  std::string text;
  detail::gbnf_writer<std::string> writer{text, value};
  for (const detail::gbnf_piece piece : detail::gbnf_pieces(value)) writer.write(piece);
  return text;
}

}  // namespace strictly::test
