#pragma once

// All of strictly that needs only Boost. <strictly/llama.hpp> and <strictly/curl.hpp> are opt-in.

#include <strictly/client.hpp>
#include <strictly/core/error.hpp>
#include <strictly/gbnf/gbnf.hpp>
#include <strictly/grammar/bare_text.hpp>
#include <strictly/grammar/compile.hpp>
#include <strictly/grammar/grammar_of.hpp>
#include <strictly/json_schema/provider_check.hpp>
#include <strictly/json_schema/to_strict.hpp>
#include <strictly/mask/batch.hpp>
#include <strictly/mask/matcher.hpp>
#include <strictly/schema.hpp>
#include <strictly/schema/choices.hpp>
#include <strictly/typed/decoder.hpp>
#include <strictly/typed/json.hpp>
#include <strictly/typed/parse.hpp>
#include <strictly/typed/partial.hpp>
#include <strictly/typed/serialize.hpp>
#include <strictly/vocabulary/tiktoken.hpp>
#include <strictly/vocabulary/tokenizer_json.hpp>
