#pragma once

// Local models through llama.cpp. Link strictly::llama, or -lllama -lggml -lggml-base -lboost_json.
#include <strictly/llama/generate.hpp>
#include <strictly/llama/sampler.hpp>
#include <strictly/llama/vocabulary.hpp>
#include <strictly/strictly.hpp>
