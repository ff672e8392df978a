#pragma once

// Requests to hosted models and their replies, without I/O. <strictly/curl.hpp> adds that.
#include <strictly/client/batch.hpp>
#include <strictly/client/read_reply.hpp>
#include <strictly/client/reply_stream.hpp>
#include <strictly/client/request_body.hpp>
#include <strictly/tools.hpp>
