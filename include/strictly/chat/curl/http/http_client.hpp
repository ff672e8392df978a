#pragma once

#include <random>

#include <strictly/chat/curl/http/account.hpp>
#include <strictly/chat/curl/http/retry.hpp>

namespace strictly::detail {

// Sends a request to one account's server, with retries and redirects. Threads may share one.
class http_client {
 public:
  explicit http_client(client_options options)
      : options_(std::move(options)), account_(options_), origin_(origin_of(account_.url({}))) {
    if (origin_.empty()) throw std::invalid_argument{"the base URL is no http:// or https:// address"};
  }

  [[nodiscard]] const client_options& options() const { return options_; }
  void hide_keys(std::string& text) const { account_.hide_keys(text); }

  [[nodiscard]] error failure_of(const http_result& refused) const {
    error failure = status_error(refused.status, refused.body);
    if (refused.status == 401) failure.message += account_.note_on_withheld_key();
    return failure;
  }

  http_result send(const http_request& asked) {
    for (std::size_t retries = 0;; ++retries) {
      http_result result = follow_redirects(asked, retries);
      const bool has_streamed = asked.on_bytes && is_success(result.status);
      if (!is_success(result.status)) hide_keys(result.body);
      hide_keys(result.request_id);
      if (result.failure) hide_keys(result.failure->message.insert(0, origin_ + ": "));
      if (has_streamed || retries == options_.max_retries || !is_worth_retrying(result)) return result;
      const double chance = static_cast<double>(std::random_device{}() % 1000) / 1000;
      const std::optional<delay> wait = retry_delay(result, retries, chance, std::time(nullptr));
      if (!wait) return result;
      if (!wait_unless_cancelled(*wait, asked.cancel)) return {.is_cancelled = true};
    }
  }

 private:
  static constexpr int max_redirects = 10;

  // Done here because libcurl would pass on every header but `Authorization`, and Anthropic's key is in
  // another.
  http_result follow_redirects(const http_request& asked, std::size_t retries) {
    std::string url = account_.url(asked.path);
    bool is_trusted = true;
    for (int redirects = 0;; ++redirects) {
      http_result result = attempt(asked, url, is_trusted, retries);
      if (result.redirect.empty()) return result;
      const std::string target = origin_of(result.redirect);
      const char* problem = nullptr;
      if (redirects == max_redirects) problem = "too many redirects";
      if (asked.method != http_method::get && result.status != 307 && result.status != 308) {
        problem = "a redirect would drop the request's body; correct the base URL";
      }
      if (target.empty() || (origin_.starts_with("https") && !target.starts_with("https"))) {
        problem = "a redirect leads to a less safe protocol";
      }
      if (problem != nullptr) {
        return {.status = result.status,
                .failure = error{client_errc::transport, {}, problem},
                .is_lasting = true};
      }
      is_trusted = is_trusted && target == origin_;
      url = std::move(result.redirect);
    }
  }

  http_result attempt(const http_request& asked, const std::string& url, bool is_trusted,
                      std::size_t retries) {
    multi_handle connections = pool_.take();
    http_result result;
    {
      transfer exchange{connections.get(), options_, asked};
      exchange.add_header("x-stainless-retry-count: " + std::to_string(retries));
      if (is_trusted) {
        for (const auto& [name, value] : account_.headers())
          exchange.add_header(std::string{name}.append(": ").append(value));
      }
      result = std::move(exchange).run(url);
    }
    pool_.give_back(std::move(connections));
    return result;
  }

  client_options options_;
  connection_pool pool_;
  account account_;
  std::string origin_;
};

}  // namespace strictly::detail
