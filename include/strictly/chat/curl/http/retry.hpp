#pragma once

#include <charconv>
#include <condition_variable>
#include <ctime>

#include <strictly/chat/curl/http/transfer.hpp>

// When to try again, by the rules of OpenAI's Python SDK.
namespace strictly::detail {

using delay = std::chrono::duration<double>;

inline std::optional<double> header_number(std::string_view text) {
  double number = 0;
  const char* const last = text.data() + text.size();
  const auto [end, problem] = std::from_chars(text.data(), last, number);
  return problem == std::errc{} && end == last ? std::optional{number} : std::nullopt;
}

// How long the server asks us to wait; zero if it does not say.
inline delay asked_delay(const http_result& result, std::time_t now) {
  if (const auto milliseconds = header_number(result.advice.after_ms)) return delay{*milliseconds / 1000};
  if (const auto seconds = header_number(result.advice.after)) return delay{*seconds};
  const std::time_t date = curl_getdate(result.advice.after.c_str(), nullptr);
  return delay{date < 0 ? 0 : std::difftime(date, now)};
}

inline bool is_worth_retrying(const http_result& result) {
  if (result.is_cancelled || result.is_lasting) return false;
  if (result.failure) return true;
  if (is_success(result.status)) return false;
  const std::string_view advice = result.advice.should_retry;
  if (advice == "true" || advice == "false") return advice == "true";
  return result.status == 408 || result.status == 409 || result.status == 429 || result.status >= 500;
}

// The wait before the next attempt, if there is to be one. `chance` is from 0 to 1.
inline std::optional<delay> retry_delay(const http_result& result, std::size_t retries_made, double chance,
                                        std::time_t now) {
  const delay asked = asked_delay(result, now);
  if (!is_worth_retrying(result) || asked > delay{120}) return std::nullopt;
  if (asked > delay{0}) return asked;
  const double doubled = 0.5 * (1U << std::min<std::size_t>(retries_made, 4));
  return delay{doubled * (1 - chance / 4)};
}

// False if cancelled first.
inline bool wait_unless_cancelled(delay time, const std::stop_token& cancel) {
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any{}.wait_for(lock, cancel, std::chrono::ceil<std::chrono::milliseconds>(time),
                                         [] { return false; });
  return !cancel.stop_requested();
}

}  // namespace strictly::detail
