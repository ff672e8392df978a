// A model of pure noise calls tools under the mask, and every call must dispatch.

#include <algorithm>
#include <array>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <strictly/compile.hpp>
#include <strictly/tools.hpp>

#include <support/types.hpp>
#include <support/walk.hpp>

namespace {

using namespace strictly;
using namespace strictly::test;

template <class Arguments>
any_tool taking(const char* name) {
  return make_tool(name, "", [](const Arguments& /*checked*/) {});
}

class noise {
 public:
  noise() {
    std::uniform_real_distribution<float> logit;
    std::generate(pool_.begin(), pool_.end(), [&] { return logit(random_); });
  }

  // It leans towards closing marks, and stops once it has made enough calls.
  token_id next(const matcher& decoding, std::size_t wanted_calls) {
    const std::size_t size = decoding.get_vocabulary().size();
    const auto first = pool_.begin() + static_cast<std::ptrdiff_t>(random_() % (pool_.size() - size));
    logits_.assign(first, first + static_cast<std::ptrdiff_t>(size));
    for (const char mark : {'"', ']', '}', ',', ':', '{'}) logits_[static_cast<std::size_t>(mark)] *= 1.5F;
    logits_[byte_stop] = decoding.can_stop() && decoding.calls().size() >= wanted_calls ? 2.0F : -1.0F;
    decoding.apply(logits_);
    return static_cast<token_id>(std::max_element(logits_.begin(), logits_.end()) - logits_.begin());
  }

 private:
  std::mt19937 random_{6};
  std::vector<float> pool_ = std::vector<float>(1 << 18);
  std::vector<float> logits_;
};

TEST_CASE("10,000 turns of random logits, with several calls each, all dispatch") {
  const grammar open_schema =
      compile(R"({"type":"object","properties":{"n":{"multipleOf":3,"type":"integer"}},
      "patternProperties":{"^x[a-z]{9}$":{"type":"boolean"}},"additionalProperties":false,"maxProperties":1})");
  const tool_set tools{taking<Contact>("contact"),
                       taking<Reading>("reading"),
                       taking<Tree>("read"),
                       taking<Cat>("cat"),
                       taking<Cat>("cat_2"),
                       taking<Drawing>("draw"),
                       make_tool("now", "", [] {}),
                       make_tool("count", "", open_schema, [](const boost::json::value& /*checked*/) {})};
  const vocabulary tokens = byte_vocabulary_with(
      {"", "", "", "\":", "\":\"", "\"}", "}}", "}\n", "}</", ">{", "; {"},
      {.special_tokens = {{"<tool_call>", 257}, {"</tool_call>", 258}, {"<|python_tag|>", 259}}});
  const std::array formats{call_format::hermes(), call_format::llama3(), call_format::plain_json()};
  const request asked{.tools = tools, .tool_choice = tool_choice::required()};
  std::vector<matcher> starts;
  starts.reserve(formats.size());
  for (const call_format& format : formats)
    starts.emplace_back(json_object(), tokens, decode_options{.calls = calls_for(asked, format)});

  noise model;
  std::vector<std::string> called;
  for (std::size_t turn = 0; turn != 10'000; ++turn) {
    matcher decoding = starts[turn % formats.size()];
    const std::size_t wanted = 2 + turn / formats.size() % 3;
    while (!decoding.is_finished() && decoding.accept(model.next(decoding, wanted))) continue;
    CAPTURE(turn, decoding.raw_text());
    REQUIRE(decoding.status() == match_status::stopped);
    const std::vector<tool_call> calls = read_calls(decoding, formats[turn % formats.size()]);
    REQUIRE(calls.size() >= wanted);
    for (const tool_call& call : calls) {
      REQUIRE(tools.invoke(call).cause() == std::string{});
      if (std::find(called.begin(), called.end(), call.name) == called.end()) called.push_back(call.name);
    }
  }
  CHECK(called.size() == tools.size());
}

}  // namespace
