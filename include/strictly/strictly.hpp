#pragma once

// All of strictly that needs only Boost. <strictly/llama.hpp> and <strictly/curl.hpp> are opt-in.

#include <strictly/choices.hpp>
#include <strictly/client.hpp>
#include <strictly/decoder.hpp>
#include <strictly/engine/json_grammar/bare_text.hpp>
#include <strictly/engine/json_grammar/compile.hpp>
#include <strictly/engine/json_schema/provider_check.hpp>
#include <strictly/engine/json_schema/to_strict.hpp>
#include <strictly/engine/matcher/batch.hpp>
#include <strictly/engine/tokenizer/tiktoken.hpp>
#include <strictly/engine/tokenizer/tokenizer_json.hpp>
#include <strictly/error.hpp>
#include <strictly/gbnf.hpp>
#include <strictly/grammar_of.hpp>
#include <strictly/json.hpp>
#include <strictly/matcher.hpp>
#include <strictly/parse.hpp>
#include <strictly/partial.hpp>
#include <strictly/schema.hpp>
#include <strictly/serialize.hpp>
