#pragma once

#include <cerrno>
#include <cstddef>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <strictly/chat/tools/message.hpp>
#include <strictly/detail/core/base64.hpp>

namespace strictly {

namespace detail {

// One of the four kinds that hosted models take, or empty.
inline std::string_view image_media_type(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return "image/png";
  if (bytes.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
  if (bytes.starts_with("GIF8")) return "image/gif";
  if (bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP") return "image/webp";
  return {};
}

}  // namespace detail

[[nodiscard]] inline image image_from_url(std::string url, image_detail level = image_detail::automatic) {
  return {std::move(url), level};
}

[[nodiscard]] inline image image_from_bytes(std::string_view bytes, std::string_view media_type,
                                            image_detail level = image_detail::automatic) {
  std::string url = "data:" + std::string{media_type} + ";base64,";
  detail::append_base64(url, bytes);
  return {std::move(url), level};
}

// Throws if the file cannot be read, or is not a PNG, JPEG, GIF or WebP image.
[[nodiscard]] inline image image_from_file(const std::string& path,
                                           image_detail level = image_detail::automatic) {
  std::ifstream file{path, std::ios::binary};
  if (!file) throw std::system_error{errno, std::generic_category(), "cannot open " + path};
  const std::string bytes{std::istreambuf_iterator<char>{file}, std::istreambuf_iterator<char>{}};
  const std::string_view media_type = detail::image_media_type(bytes);
  if (media_type.empty()) throw std::invalid_argument{path + " is not a PNG, JPEG, GIF or WebP image"};
  return image_from_bytes(bytes, media_type, level);
}

}  // namespace strictly
