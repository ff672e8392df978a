#pragma once

#include <strictly/chat/tools/reply.hpp>

STRICTLY_DECL void strictly::detail::withhold_answer(turn& said, incomplete_reason reason) {
  said.outcome = {incomplete{said.outcome.text(), reason}, said.outcome.details()};
}
