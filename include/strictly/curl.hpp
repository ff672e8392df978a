#pragma once

// The HTTP client for hosted models. Link libcurl, or the CMake target `strictly::curl`.
#include <strictly/client.hpp>
#include <strictly/curl/client.hpp>
#include <strictly/strictly.hpp>
