#pragma once

// The little of RFC 3986 that `$id` and `$ref` need. Boost.URL has it too, but would cost users a link step.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <strictly/detail/core/utf8.hpp>

namespace strictly::detail {

// The length of "scheme:" at the start of a URI reference, or 0.
inline std::size_t scheme_size(std::string_view uri) {
  const std::size_t end = uri.find_first_of(":/?");
  return end != std::string_view::npos && uri[end] == ':' ? end + 1 : 0;
}

// Where the path starts, past any scheme and authority.
inline std::size_t path_start(std::string_view uri) {
  const std::size_t scheme = scheme_size(uri);
  if (!uri.substr(scheme).starts_with("//")) return scheme;
  return std::min(uri.find_first_of("/?", scheme + 2), uri.size());
}

inline std::string remove_dot_segments(std::string_view uri) {
  std::size_t root = path_start(uri);
  if (uri.substr(root).starts_with('/')) ++root;
  const std::size_t query = std::min(uri.find('?', root), uri.size());
  std::string out{uri.substr(0, root)};
  for (std::size_t at = root; at < query;) {
    const std::size_t end = std::min(uri.find('/', at), query);
    const std::string_view segment = uri.substr(at, end - at);
    if (segment == "..") {
      if (out.size() > root) out.pop_back();
      while (out.size() > root && out.back() != '/') out.pop_back();
    } else if (segment != ".") {
      out += uri.substr(at, std::min(end + 1, query) - at);
    }
    at = end + 1;
  }
  return out += uri.substr(query);
}

// RFC 3986, section 5.2, for URIs without a fragment. The result only names a part of the document.
inline std::string resolve_uri(std::string_view base, std::string_view reference) {
  if (reference.empty()) return std::string{base};
  const std::string_view path = base.substr(0, base.find('?'));
  std::string joined;
  if (reference.starts_with("//")) {
    joined = base.substr(0, scheme_size(base));
  } else if (reference.starts_with('/')) {
    joined = base.substr(0, path_start(base));
  } else if (reference.starts_with('?')) {
    joined = path;
  } else if (scheme_size(reference) == 0) {
    const bool is_bare_authority = path_start(path) == path.size() && path.size() > scheme_size(path);
    joined = is_bare_authority ? std::string{path} + '/'
                               : path.substr(0, std::max(path.rfind('/') + 1, scheme_size(path)));
  }
  return remove_dot_segments(joined += reference);
}

inline std::string percent_decode(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at != text.size(); ++at) {
    const bool is_escape = text[at] == '%' && text.size() - at > 2 &&
                           std::min(hex_value(text[at + 1]), hex_value(text[at + 2])) >= 0;
    out += is_escape ? static_cast<char>(16 * hex_value(text[at + 1]) + hex_value(text[at + 2])) : text[at];
    if (is_escape) at += 2;
  }
  return out;
}

}  // namespace strictly::detail
