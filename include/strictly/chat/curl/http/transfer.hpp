#pragma once

#include <algorithm>
#include <exception>
#include <functional>
#include <stop_token>

#include <strictly/chat/curl/http/handles.hpp>
#include <strictly/chat/curl/options.hpp>
#include <strictly/chat/hosted/reply_reader.hpp>
#include <strictly/chat/hosted/wire/provider_error.hpp>

namespace strictly::detail {

enum class http_method : unsigned char { get, post_json, post_batch_file };

struct http_request {
  http_method method = http_method::get;
  std::string path{};
  std::string_view body{};
  std::stop_token cancel{};
  // If set, takes the body of a success as it arrives.
  std::function<stream_state(std::string_view)> on_bytes{};
};

// The headers with which a server says whether and when to try again.
struct retry_advice {
  std::string should_retry{};
  std::string after{};
  std::string after_ms{};
};

struct http_result {
  int status = 0;
  retry_advice advice{};
  std::string request_id{};
  std::string body{};
  std::string redirect{};
  std::optional<error> failure{};
  bool is_lasting = false;  // another attempt would fail in the same way
  bool is_cancelled = false;
};

// One HTTP exchange, with no retry and no redirect.
class transfer {
 public:
  transfer(CURLM* connections, const client_options& options, const http_request& asked)
      : multi_(connections), options_(&options), asked_(&asked) {}
  transfer(const transfer&) = delete;
  transfer& operator=(const transfer&) = delete;
  ~transfer() { curl_multi_remove_handle(multi_, easy_.get()); }

  void add_header(const std::string& line) {
    curl_slist* const longer = allocated(curl_slist_append(headers_.get(), line.c_str()));
    if (!headers_) headers_.reset(longer);
  }

  http_result run(const std::string& url) && {
    prepare(url);
    const std::stop_callback wake{asked_->cancel, [this] { curl_multi_wakeup(multi_); }};
    CURLMcode state = curl_multi_add_handle(multi_, easy_.get());
    for (int running = 1; state == CURLM_OK;) {
      result_.is_cancelled = asked_->cancel.stop_requested();
      if (result_.is_cancelled) break;
      state = curl_multi_perform(multi_, &running);
      deliver();
      if (state != CURLM_OK) break;
      if (running == 0) {
        finish();
        break;
      }
      const auto patience = time_left();
      if (patience.count() <= 0 && stream_ != stream_state::open) break;
      if (patience.count() <= 0) {
        fail(client_errc::timeout,
             "the server was silent for " + std::to_string(options_->timeout.count()) + " ms");
        break;
      }
      state = curl_multi_poll(multi_, nullptr, 0, static_cast<int>(patience.count()), nullptr);
    }
    if (state != CURLM_OK) fail(client_errc::transport, curl_multi_strerror(state));
    result_.advice = {header("x-should-retry"), header("retry-after"), header("retry-after-ms")};
    result_.request_id = header(header("request-id").empty() ? "x-request-id" : "request-id");
    return std::move(result_);
  }

 private:
  using clock = std::chrono::steady_clock;

  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(easy_.get(), option, value);
  }

  template <class Value>
  [[nodiscard]] Value get(CURLINFO what) const {
    Value value{};
    curl_easy_getinfo(easy_.get(), what, &value);
    return value;
  }

  [[nodiscard]] std::string header(const char* name) const {
    curl_header* found = nullptr;
    return curl_easy_header(easy_.get(), name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value : "";
  }

  void prepare(const std::string& url) {
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_USERAGENT, "strictly");
    set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(options_->connect_timeout.count()));
    set(CURLOPT_ERRORBUFFER, static_cast<char*>(cause_));
    set(CURLOPT_WRITEFUNCTION, &receive);
    set(CURLOPT_WRITEDATA, this);
    if (!options_->ca_file.empty()) {
      set(CURLOPT_CAINFO, options_->ca_file.c_str());
      set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));  // or the system's folder would count too
    }
    if (asked_->method == http_method::post_json) {
      add_header("content-type: application/json");
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(asked_->body.size()));
      set(CURLOPT_POSTFIELDS, asked_->body.data());
    } else if (asked_->method == http_method::post_batch_file) {
      form_.reset(allocated(curl_mime_init(easy_.get())));
      add_form_part("purpose", "batch");
      curl_mime_filename(add_form_part("file", asked_->body), "batch.jsonl");
      set(CURLOPT_MIMEPOST, form_.get());
    }
    add_header("expect:");  // or a large body first waits a second for the server's leave
    set(CURLOPT_HTTPHEADER, headers_.get());
  }

  curl_mimepart* add_form_part(const char* name, std::string_view data) {
    curl_mimepart* const part = allocated(curl_mime_addpart(form_.get()));
    curl_mime_name(part, name);
    curl_mime_data(part, data.data(), data.size());
    return part;
  }

  // libcurl's callback. It only stores: the caller's code runs in `deliver`, where it may throw.
  static std::size_t receive(char* data, std::size_t /*one*/, std::size_t size, void* context) noexcept {
    transfer& self = *static_cast<transfer*>(context);
    self.received_ += size;
    if (self.is_too_large()) return 0;
    try {
      self.result_.body.append(data, size);
      return size;
    } catch (...) {
      self.thrown_ = std::current_exception();
      return 0;
    }
  }

  [[nodiscard]] bool is_too_large() const { return received_ > options_->max_reply_bytes; }

  void deliver() {
    if (thrown_) std::rethrow_exception(thrown_);
    result_.status = static_cast<int>(get<long>(CURLINFO_RESPONSE_CODE));
    if (!asked_->on_bytes || !is_success(result_.status) || result_.body.empty()) return;
    const stream_state before = std::exchange(stream_, asked_->on_bytes(result_.body));
    if (stream_ != before) state_changed_ = clock::now();
    result_.body.clear();
  }

  // Until the silence is too long, but at most a second. A server need not close a stream that is over, so
  // that gets a moment for its counts of tokens, and for the end that lets the connection be used again.
  std::chrono::milliseconds time_left() {
    if (stream_ != stream_state::open) {
      const std::chrono::milliseconds grace{stream_ == stream_state::closed ? 50 : 2000};
      return std::chrono::ceil<std::chrono::milliseconds>(state_changed_ +
                                                          std::min(grace, options_->timeout) - clock::now());
    }
    const std::size_t moved = received_ + static_cast<std::size_t>(get<long>(CURLINFO_HEADER_SIZE) +
                                                                   get<curl_off_t>(CURLINFO_SIZE_UPLOAD_T));
    if (std::exchange(moved_, moved) != moved) last_moved_ = clock::now();
    const auto silence = std::chrono::duration_cast<std::chrono::milliseconds>(clock::now() - last_moved_);
    return std::min(options_->timeout - silence, std::chrono::milliseconds{1000});
  }

  void finish() {
    int left = 0;
    const CURLMsg* const ending = curl_multi_info_read(multi_, &left);
    const CURLcode code = ending != nullptr ? ending->data.result : CURLE_RECV_ERROR;
    result_.is_lasting =
        is_too_large() || code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE;
    if (is_too_large()) {
      fail(client_errc::too_large,
           "the reply is past max_reply_bytes, " + std::to_string(options_->max_reply_bytes));
    } else if (code != CURLE_OK) {
      fail(code == CURLE_OPERATION_TIMEDOUT ? client_errc::timeout : client_errc::transport,
           cause_[0] != 0 ? static_cast<const char*>(cause_) : curl_easy_strerror(code));
    } else if (const char* target = get<char*>(CURLINFO_REDIRECT_URL)) {
      result_.redirect = target;
    }
  }

  void fail(client_errc code, std::string cause) { result_.failure = error{code, {}, std::move(cause)}; }

  CURLM* multi_;
  const client_options* options_;
  const http_request* asked_;
  char cause_[CURL_ERROR_SIZE]{};
  http_result result_;
  std::exception_ptr thrown_;
  std::size_t received_ = 0;
  std::size_t moved_ = 0;
  clock::time_point last_moved_ = clock::now();
  stream_state stream_ = stream_state::open;
  clock::time_point state_changed_;
  curl_ptr<curl_slist> headers_;
  curl_ptr<curl_mime> form_;
  easy_handle easy_{allocated(curl_easy_init()), curl_easy_cleanup};  // last, as it uses the others
};

}  // namespace strictly::detail
