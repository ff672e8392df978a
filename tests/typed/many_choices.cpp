#include <catch2/catch_test_macros.hpp>

#include <string>
#include <vector>

#include <strictly/typed/choices.hpp>
#include <strictly/typed/decoder.hpp>

#include "support/walk.hpp"

namespace many_choices_tests {

struct pick {
  std::string id;
};
BOOST_DESCRIBE_STRUCT(pick, (), (id))

TEST_CASE("the mask holds a member to 10,000 choices") {
  std::vector<std::string> ids;
  for (int i = 0; i != 10'000; ++i) ids.push_back(std::to_string(i * 2));
  const strictly::choices<pick> lists{strictly::one_of<&pick::id>(ids)};
  strictly::decoder<pick> decoding{strictly::test::byte_vocabulary(), lists};
  CHECK(strictly::test::passes(decoding, R"({"id":"0"})"));
  CHECK_FALSE(strictly::test::passes(decoding, R"({"id":"1999"})"));
  CHECK_FALSE(strictly::test::passes(decoding, R"({"id":"20000"})"));
  REQUIRE(strictly::test::feed(decoding, R"({"id":"19998"})"));
  CHECK(decoding.finish().value().id == "19998");
}

}  // namespace many_choices_tests
