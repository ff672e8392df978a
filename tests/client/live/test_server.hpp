#pragma once

// Drives server.py, whose address with_servers.py puts in the environment.

#include <stdexcept>
#include <string>
#include <utility>

#include <boost/json.hpp>

#include <strictly/chat/curl/client.hpp>

#include "support/data.hpp"

namespace live {

inline std::string address(const char* variable) {
  std::string url = strictly::test::environment(variable);
  if (url.find("://127.0.0.1:") == std::string::npos) {
    throw std::runtime_error{std::string{variable} + " is no loopback address; use with_servers.py"};
  }
  return url;
}

inline const std::string key = "test-key-123";

class test_server {
 public:
  explicit test_server(const boost::json::array& script, const char* variable = "STRICTLY_SERVER")
      : url_(address(variable)),
        control_({.base_url = url_, .ca_file = strictly::test::environment("STRICTLY_CERTIFICATE")}) {
    control_.send({strictly::detail::http_method::post_json, "/script", boost::json::serialize(script)});
  }

  [[nodiscard]] const std::string& url() const { return url_; }

  // The requests so far.
  boost::json::array log() { return boost::json::parse(control_.send({.path = "/log"}).body).as_array(); }

  [[nodiscard]] strictly::client client(strictly::client_options options = {}) const {
    options.base_url = url_ + (options.api == strictly::api::messages ? "" : "/v1/");
    options.api_key = key;
    return strictly::client{std::move(options)};
  }

 private:
  std::string url_;
  strictly::detail::http_client control_;
};

}  // namespace live
