#include <string>
#include <string_view>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <strictly/detail/json/document.hpp>

namespace document_test {

using namespace strictly::detail;

TEST_CASE("a document keeps each value's spelling, content and place") {
  document json;
  REQUIRE(json.read(R"({"a/\u00e9": [1.50, "x\ny", {"b": null}], "c": true})"));
  const value_id list = json.find(0, "a/é");
  std::vector<std::string_view> raw;
  for (const value_id element : json.children(list)) raw.push_back(json.raw(element));
  CHECK(raw == std::vector<std::string_view>{"1.50", R"("x\ny")", R"({"b": null})"});
  CHECK(json.text(list + 2) == "x\ny");
  CHECK(json.pointer(json.find(list + 3, "b")) == "/a~1é/2/b");
  CHECK(json.is_true(json.find(0, "c")));
  CHECK(json.find(json.find(0, "absent"), "b") == none);
}

TEST_CASE("a document's opaque containers are checked and cost no values") {
  const document_options options{
      .max_values = 3, .is_opaque = [](const document& json, value_id at) { return json.key(at) == "skip"; }};
  document json;
  REQUIRE(json.read(R"({"skip":[0,[0,{"a":0}]],"b":1})", options));
  CHECK(json.raw(json.find(0, "skip")) == R"([0,[0,{"a":0}]])");
  CHECK(json.text(json.find(0, "b")) == "1");
  CHECK_FALSE(json.read(R"({"skip":[0,]})", options).error().is_past_limit);
  CHECK(json.read(R"({"kept":[0,0]})", options).error().cause == "more than 3 JSON values");
  CHECK(json.root() == none);
}

}  // namespace document_test
