#pragma once

// Local models through llama.cpp. Link strictly::llama, or -lllama -lggml -lggml-base -lboost_json.

#include <strictly/detail/core/toolchain.hpp>

#include <strictly/chat/llama/generate.hpp>
#include <strictly/chat/llama/sampler.hpp>
#include <strictly/chat/llama/vocabulary.hpp>
#include <strictly/strictly.hpp>
