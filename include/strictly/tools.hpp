#pragma once

// Tools, conversations and the agent loop, for hosted and local models alike.
#include <strictly/tools/agent.hpp>
#include <strictly/tools/call_grammar.hpp>
#include <strictly/tools/image.hpp>
#include <strictly/tools/tool_prompt.hpp>
#include <strictly/tools/toolbox.hpp>
