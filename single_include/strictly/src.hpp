// strictly 0.1.0. Generated from include/ by scripts/single_header.py; do not edit.
// Distributed under the Boost Software License, Version 1.0: https://www.boost.org/LICENSE_1_0.txt

#pragma once

// Compiles the engine once for a whole program. Define STRICTLY_SEPARATE_COMPILATION for every source file,
// and include this header in exactly one of them. The CMake target strictly::compiled does both.

#ifndef STRICTLY_SEPARATE_COMPILATION
#error \
    "strictly: define STRICTLY_SEPARATE_COMPILATION in every source file of a program that includes src.hpp"
#endif

#define STRICTLY_SINGLE_HEADER_SOURCE
#include "strictly.hpp"
