#pragma once

#include <strictly/chat/hosted/wire_options.hpp>
#include <strictly/chat/tools/answer.hpp>

namespace strictly {

namespace detail {

std::string write_request(const request& asked, const answer_format& format, const wire_options& wire);

}  // namespace detail

// The JSON to post to `endpoint(wire.api)`, on one line. Throws `std::invalid_argument` for a request that
// the API is known to refuse.
template <class T = prose, class Identity = detail::identity_of<T>>
[[nodiscard]] std::string request_body(const request& asked, const wire_options& wire = {},
                                       const answer_options<T, Identity>& options = {}) {
  return detail::write_request(asked, detail::format_of(options), wire);
}

}  // namespace strictly

#ifndef STRICTLY_SEPARATE_COMPILATION
#include <strictly/chat/hosted/request_body.ipp>
#endif
