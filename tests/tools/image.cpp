#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <strictly/chat/tools/message.hpp>

TEST_CASE("an image's bytes become a data URL") {
  const auto encoded = [](std::string_view bytes) { return strictly::image_from_bytes(bytes, "a/b").url; };
  CHECK(encoded("") == "data:a/b;base64,");
  CHECK(encoded("f") == "data:a/b;base64,Zg==");
  CHECK(encoded("fo") == "data:a/b;base64,Zm8=");
  CHECK(encoded("foobar") == "data:a/b;base64,Zm9vYmFy");
  CHECK(encoded({"\xFF\x00\xFE\x80", 4}) == "data:a/b;base64,/wD+gA==");
}

TEST_CASE("an image file's kind is read from its bytes") {
  using Catch::Matchers::ContainsSubstring;
  const std::string name = "strictly-" + std::to_string(std::random_device{}()) + ".jpg";
  const std::string path = (std::filesystem::temp_directory_path() / name).string();
  std::ofstream{path, std::ios::binary} << "\x89PNG\r\n\x1A\n";
  CHECK(strictly::image_from_file(path).url == "data:image/png;base64,iVBORw0KGgo=");
  std::ofstream{path} << "words";
  CHECK_THROWS_WITH(strictly::image_from_file(path), ContainsSubstring(name + " is not a PNG"));
  std::filesystem::remove(path);
  CHECK_THROWS_WITH(strictly::image_from_file(path), ContainsSubstring("cannot open " + path));
}
