#pragma once

// Each documented header includes this one first, so that an old toolchain's first error says what to change.

#include <version>

#include <boost/version.hpp>

#if defined(__clang__) ? __clang_major__ < 22 : defined(__GNUC__) && __GNUC__ < 16
#error "strictly needs GCC 16, Clang 22 or a later release"
#elif __cplusplus < 202302L
#error "strictly needs C++23: compile with -std=c++23"
#elif defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE < 16
#error "strictly needs the standard library of GCC 16 or later: give Clang its folder with --gcc-install-dir"
#elif BOOST_VERSION < 109100
#error "strictly needs Boost 1.91 or a later release"
#endif
