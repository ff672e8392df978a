#pragma once

#include <memory>
#include <mutex>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <curl/curl.h>

namespace strictly::detail {

struct curl_deleter {
  void operator()(curl_slist* list) const { curl_slist_free_all(list); }
  void operator()(curl_mime* form) const { curl_mime_free(form); }
  void operator()(CURLU* url) const { curl_url_cleanup(url); }
  void operator()(char* text) const { curl_free(text); }
};

template <class T>
using curl_ptr = std::unique_ptr<T, curl_deleter>;

// These two are both `void` in libcurl's header, so overloading cannot tell them apart.
using easy_handle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;
using multi_handle = std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)>;

template <class T>
T* allocated(T* pointer) {
  if (pointer == nullptr) throw std::bad_alloc{};
  return pointer;
}

// Empty if the address is malformed.
inline std::string url_part(const std::string& address, CURLUPart which) {
  const curl_ptr<CURLU> url{allocated(curl_url())};
  char* text = nullptr;
  if (curl_url_set(url.get(), CURLUPART_URL, address.c_str(), 0) == CURLUE_OK)
    curl_url_get(url.get(), which, &text, CURLU_DEFAULT_PORT);
  const curl_ptr<char> owner{text};
  return text != nullptr ? text : "";
}

// "scheme://host:port" for an HTTP or HTTPS address; empty for anything else.
inline std::string origin_of(const std::string& address) {
  const std::string scheme = url_part(address, CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") return {};
  return scheme + "://" + url_part(address, CURLUPART_HOST) + ':' + url_part(address, CURLUPART_PORT);
}

// Open connections live in multi handles. A request borrows one, so that threads share none.
class connection_pool {
 public:
  connection_pool() {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    if (started != CURLE_OK) throw std::runtime_error{curl_easy_strerror(started)};
  }

  multi_handle take() {
    const std::scoped_lock lock{mutex_};
    if (idle_.empty()) return {allocated(curl_multi_init()), curl_multi_cleanup};
    multi_handle last = std::move(idle_.back());
    idle_.pop_back();
    return last;
  }

  void give_back(multi_handle connections) {
    const std::scoped_lock lock{mutex_};
    idle_.push_back(std::move(connections));
  }

 private:
  std::mutex mutex_;
  std::vector<multi_handle> idle_;
};

}  // namespace strictly::detail
