#pragma once

// Tools, conversations and the agent loop, for hosted and local models alike.

#include <strictly/detail/core/toolchain.hpp>

#include <strictly/chat/tools/agent.hpp>
#include <strictly/chat/tools/call_grammar.hpp>
#include <strictly/chat/tools/stream_events.hpp>
#include <strictly/chat/tools/tool_prompt.hpp>
#include <strictly/chat/tools/toolbox.hpp>
