#pragma once

#include <cerrno>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <system_error>

#include <strictly/chat/tools/message.hpp>
#include <strictly/detail/core/base64.hpp>
#include <strictly/detail/core/build_mode.hpp>

namespace strictly {

STRICTLY_DECL image image_from_bytes(std::string_view bytes, std::string_view media_type,
                                     image_detail level) {
  std::string url = "data:" + std::string{media_type} + ";base64,";
  detail::append_base64(url, bytes);
  return {std::move(url), level};
}

STRICTLY_DECL image image_from_file(const std::string& path, image_detail level) {
  std::ifstream file{path, std::ios::binary};
  if (!file) throw std::system_error{errno, std::generic_category(), "cannot open " + path};
  const std::string bytes{std::istreambuf_iterator<char>{file}, {}};
  if (bytes.starts_with("\x89PNG")) return image_from_bytes(bytes, "image/png", level);
  if (bytes.starts_with("\xFF\xD8\xFF")) return image_from_bytes(bytes, "image/jpeg", level);
  if (bytes.starts_with("GIF8")) return image_from_bytes(bytes, "image/gif", level);
  if (bytes.starts_with("RIFF") && bytes.find("WEBP", 8) == 8)
    return image_from_bytes(bytes, "image/webp", level);
  throw std::invalid_argument{path + " is not a PNG, JPEG, GIF or WebP image"};
}

}  // namespace strictly
