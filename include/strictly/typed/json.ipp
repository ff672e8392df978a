#pragma once

#include <strictly/typed/json.hpp>

namespace strictly {

STRICTLY_DECL outcome<boost::json::value> parse(const grammar& schema, std::string_view text,
                                                parse_options options) {
  return detail::parse_as<boost::json::value, detail::identity_of<boost::json::value>>(schema, false, text,
                                                                                       options);
}

}  // namespace strictly
