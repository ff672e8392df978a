#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include <strictly/chat/hosted/api.hpp>
#include <strictly/dialect.hpp>

namespace strictly {

struct http_header {
  std::string name;
  std::string value;
};

// An empty string is taken from the environment variable that the provider's SDK reads.
struct client_options {
  strictly::api api = strictly::api::chat_completions;
  std::optional<strictly::dialect> dialect{};  // that of the API's own provider if empty
  std::string base_url{};
  std::string api_key{};
  std::string organization{};
  std::string project{};
  std::vector<http_header> headers{};  // each replaces one of the same name
  std::size_t max_retries = 2;
  std::chrono::milliseconds connect_timeout = std::chrono::seconds{5};
  std::chrono::milliseconds timeout = std::chrono::minutes{10};  // for each silence, not for the whole
  std::size_t max_reply_bytes = std::size_t{256} << 20;
  std::string ca_file{};  // certificates to trust instead of the system's
};

}  // namespace strictly
