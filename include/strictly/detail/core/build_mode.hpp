#pragma once

// The engine's functions are declared in the public headers and defined in .ipp files, where each is marked
// STRICTLY_DECL. By default every source file that uses them includes those files, and they are inline. With
// STRICTLY_SEPARATE_COMPILATION, only <strictly/src.hpp> does.
//
// A program must not mix the two modes. Every object file therefore defines the variable below, which is
// thread-local in one mode only. Linkers refuse such a mismatch by the variable's name (mold only warns).
namespace strictly::detail {
#ifdef STRICTLY_SEPARATE_COMPILATION
#define STRICTLY_DECL
[[gnu::used]] inline thread_local char define_STRICTLY_SEPARATE_COMPILATION_in_all_files_or_in_none;
#else
#define STRICTLY_DECL inline
[[gnu::used]] inline char define_STRICTLY_SEPARATE_COMPILATION_in_all_files_or_in_none;
#endif
}  // namespace strictly::detail
