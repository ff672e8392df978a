#include <catch2/catch_test_macros.hpp>

#include <clocale>
#include <cstdlib>
#include <locale>
#include <string>

#include <strictly/typed/parse.hpp>
#include <strictly/typed/serialize.hpp>

namespace locale_tests {

struct reading {
  double value = 0;
};
BOOST_DESCRIBE_STRUCT(reading, (), (value))

struct decimal_comma : std::numpunct<char> {
  [[nodiscard]] char do_decimal_point() const override { return ','; }
};

TEST_CASE("numbers ignore a locale with a decimal comma") {
  // Streams follow the first, and the C library follows the second.
  const std::locale before = std::locale::global(std::locale{std::locale::classic(), new decimal_comma});
  if (std::setlocale(LC_NUMERIC, "de_DE.UTF-8") == nullptr) {
    std::locale::global(before);
    // The build makes the locale where it can, and then says where it is.
    REQUIRE(std::getenv("LOCPATH") == nullptr);
    SKIP("the system has no German locale, and cannot make one");
  }
  CHECK(std::string{std::localeconv()->decimal_point} == ",");
  const auto parsed = strictly::parse<reading>(R"({"value":2.5})");
  const std::string text = strictly::serialize(reading{2.5});
  std::locale::global(before);
  CHECK(parsed.value().value == 2.5);
  CHECK(text == R"({"value":2.5})");
}

}  // namespace locale_tests
