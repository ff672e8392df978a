#pragma once

// Precompiled for the unit tests. It holds nothing of strictly, so that it outlasts edits to the library. It
// only saves time: each test still includes what it uses.

#include <fstream>
#include <map>
#include <random>
#include <set>
#include <sstream>
#include <thread>

#include <boost/json.hpp>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
