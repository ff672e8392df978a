#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <strictly/typed/parse.hpp>
#include <strictly/typed/partial.hpp>
#include <strictly/typed/serialize.hpp>

namespace nested_class_tests {

// These members ask the standard traits about `Inner` while its initialiser cannot yet be used.
struct Outer {
  struct Inner {
    bool on = true;
  };
  using pair = std::pair<bool, Inner>;

  std::optional<Inner> maybe;
  std::variant<bool, Inner> either;
  pair both{true, Inner{false}};
  std::map<std::string, Inner> named;
  std::map<bool, pair> keyed;
  std::vector<std::variant<Inner, bool>> many;
  std::unique_ptr<pair> owned;
};
BOOST_DESCRIBE_STRUCT(Outer::Inner, (), (on))
BOOST_DESCRIBE_STRUCT(Outer, (), (maybe, either, both, named, keyed, many, owned))

TEST_CASE("a nested class with member initialisers is read wherever it stands") {
  const std::string inner = R"({"on":false})";
  const std::string pair = R"({"first":false,"second":)" + inner + '}';
  const std::string text = R"({"maybe":)" + inner + R"(,"either":)" + inner + R"(,"both":)" + pair +
                           R"(,"named":[{"key":"a","value":)" + inner +
                           R"(}],"keyed":{"false":null,"true":)" + pair + R"(},"many":[true,)" + inner +
                           R"(],"owned":)" + pair + '}';
  CHECK(strictly::serialize(*strictly::parse<Outer>(text)) == text);
  CHECK_FALSE(strictly::parse<Outer::Inner>(inner)->on);
  strictly::partial<Outer::Inner> growing;
  CHECK(growing.feed(inner));
  CHECK_FALSE(growing->on);
}

}  // namespace nested_class_tests
