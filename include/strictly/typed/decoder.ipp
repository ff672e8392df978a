#pragma once

#include <strictly/typed/decoder.hpp>

namespace strictly::detail {

inline decode_options refusing_by_default(decode_options options, bool allowed) {
  options.allow_refusal = options.allow_refusal.value_or(allowed);
  return options;
}

STRICTLY_COLD STRICTLY_DECL decoder_base::decoder_base(const grammar& answer, const vocabulary& tokens,
                                                       const decode_options& options, bool may_refuse,
                                                       bool is_wrapped)
    : matcher(answer, tokens, refusing_by_default(options, may_refuse)), is_wrapped_(is_wrapped) {}

STRICTLY_DECL const decode_options& default_decode_options() {
  static const decode_options defaults;
  return defaults;
}

}  // namespace strictly::detail
