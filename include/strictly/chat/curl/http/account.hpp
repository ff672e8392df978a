#pragma once

#include <cstdlib>
#include <stdexcept>

#include <strictly/chat/curl/http/handles.hpp>
#include <strictly/chat/curl/http/hide_key.hpp>
#include <strictly/chat/curl/options.hpp>
#include <strictly/chat/hosted/wire/event_reader.hpp>

namespace strictly::detail {

inline std::string ascii_lower(std::string_view text) {
  std::string lower{text};
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
  return lower;
}

inline std::string_view trim_blanks(std::string_view text) {
  const std::size_t last = text.find_last_not_of(" \t\r\n");
  if (last == std::string_view::npos) return {};
  return text.substr(0, last + 1).substr(text.find_first_not_of(" \t\r\n"));
}

// A setting pasted from a file often ends in a line break.
inline std::string setting(const std::string& given, const std::string& variable) {
  if (!given.empty()) return std::string{trim_blanks(given)};
  const char* value = std::getenv(variable.c_str());  // NOLINT(concurrency-mt-unsafe): nothing here sets one
  return std::string{trim_blanks(value != nullptr ? value : "")};
}

// Where requests go, and the headers that only that server may see.
class account {
 public:
  explicit account(const client_options& options) {
    const bool is_anthropic = options.api == api::messages;
    const std::string prefix = is_anthropic ? "ANTHROPIC_" : "OPENAI_";
    const std::string own_url = is_anthropic ? "https://api.anthropic.com" : "https://api.openai.com/v1";
    const std::string shared_url = setting({}, prefix + "BASE_URL");
    base_url_ = setting(options.base_url, prefix + "BASE_URL");
    const bool has_base_url = !base_url_.empty();
    if (!has_base_url) base_url_ = own_url;

    // The environment's credentials are meant for its own server, and not for any that the program names.
    const bool is_theirs =
        shared_url.empty() ? origin_of(base_url_) == origin_of(own_url) : is_within(base_url_, shared_url);
    const auto credential = [&](const std::string& given, const std::string& variable) {
      return is_theirs || !given.empty() ? setting(given, variable) : "";
    };
    const std::string key = credential(options.api_key, prefix + "API_KEY");
    std::string token = is_anthropic ? "" : key;
    if (is_anthropic && options.api_key.empty()) token = credential({}, "ANTHROPIC_AUTH_TOKEN");
    if (!has_base_url && key.empty() && token.empty()) {
      throw std::invalid_argument{"set " + prefix + "API_KEY, or " + prefix + "BASE_URL for another server"};
    }
    for (const std::string& variable :
         {prefix + "API_KEY", prefix + (is_anthropic ? "AUTH_TOKEN" : "API_KEY")}) {
      if (key.empty() && token.empty() && !setting({}, variable).empty()) withheld_ = variable;
    }
    query_ = base_url_.substr(std::min(base_url_.find('?'), base_url_.size()));
    base_url_.resize(base_url_.size() - query_.size());
    while (base_url_.ends_with('/')) base_url_.pop_back();

    if (!token.empty()) set("authorization", "Bearer " + token);
    if (is_anthropic) {
      set("x-api-key", key);
      set("anthropic-version", "2023-06-01");
    } else {
      set("openai-organization", credential(options.organization, "OPENAI_ORG_ID"));
      set("openai-project", credential(options.project, "OPENAI_PROJECT_ID"));
    }
    const std::string custom = credential({}, prefix + "CUSTOM_HEADERS");
    for (std::string_view rest = custom; !rest.empty();) {
      const std::string_view line = take_line(rest);
      const std::size_t colon = line.find(':');
      if (colon != std::string_view::npos)
        set(trim_blanks(line.substr(0, colon)), trim_blanks(line.substr(colon + 1)));
    }
    for (const http_header& header : options.headers) set(header.name, header.value);
  }

  [[nodiscard]] std::string url(const std::string& path) const { return base_url_ + path + query_; }
  [[nodiscard]] const std::vector<http_header>& headers() const { return headers_; }

  // What to add to the message of a 401.
  [[nodiscard]] std::string note_on_withheld_key() const {
    if (withheld_.empty()) return {};
    return " (" + withheld_ +
           " was withheld, since the environment does not name this base URL; set api_key to send a key)";
  }

  // Some servers repeat the key in their error.
  void hide_keys(std::string& text) const {
    for (const http_header& header : headers_) {
      if (header.name == "authorization" || header.name.ends_with("api-key"))
        hide_key(text, std::string_view{header.value}.substr(header.value.rfind(' ') + 1));
    }
  }

 private:
  // Whether an address is `base`, or lies below it.
  static bool is_within(const std::string& address, const std::string& base) {
    const auto folder_of = [](const std::string& url) {
      const std::string path = url_part(url, CURLUPART_PATH);
      return origin_of(url) + path.substr(0, path.find_last_not_of('/') + 1) + '/';
    };
    return folder_of(address).starts_with(folder_of(base));
  }

  // An empty value leaves the header out.
  void set(std::string_view given_name, std::string_view value) {
    const std::string name = ascii_lower(given_name);
    if (name.empty() ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789!#$%&'*+-.^_`|~") != std::string::npos) {
      throw std::invalid_argument{"a header's name is empty, or has a character that HTTP does not allow"};
    }
    if (value.find_first_of(std::string_view{"\r\n\0", 3}) != std::string::npos) {
      throw std::invalid_argument{"the value of the header " + name + " holds a line break or a zero byte"};
    }
    std::erase_if(headers_, [&](const http_header& header) { return header.name == name; });
    if (!value.empty()) headers_.push_back({name, std::string{value}});
  }

  std::string base_url_;
  std::string query_;     // such as Azure's "?api-version="
  std::string withheld_;  // the variable that has a key which is not sent
  std::vector<http_header> headers_;
};

}  // namespace strictly::detail
