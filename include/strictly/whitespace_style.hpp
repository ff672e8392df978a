#pragma once

#include <cstdint>

namespace strictly {

// What a mask allows between the parts of a JSON text; see `decode_options`.
enum class whitespace_style : std::uint8_t {
  flexible,  // any, in runs of at most `max_whitespace` bytes
  compact,   // none
  spaced,    // one space after each comma and colon
};

}  // namespace strictly
