#pragma once

// The HTTP client for hosted models. Link libcurl, or the CMake target `strictly::curl`.

#include <strictly/detail/core/toolchain.hpp>

#include <strictly/chat/curl/client.hpp>
#include <strictly/client.hpp>
#include <strictly/strictly.hpp>
