#pragma once

// Requests to hosted models and their replies, without I/O. <strictly/curl.hpp> adds that.

#include <strictly/detail/core/toolchain.hpp>

#include <strictly/chat/hosted/batch.hpp>
#include <strictly/chat/hosted/read_reply.hpp>
#include <strictly/chat/hosted/request_body.hpp>
#include <strictly/tools.hpp>
