// Streams recorded from OpenAI, cut at every byte.

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include <catch2/catch_test_macros.hpp>

#include <strictly/chat/hosted/read_reply.hpp>

#include "support/data.hpp"
#include "tools/shop.hpp"

namespace recorded_tests {

using namespace strictly;

BOOST_DEFINE_ENUM_CLASS(Units, c, f)

struct Weather {
  std::string city;
  double temperature = 0;
  Units units{};
};
BOOST_DESCRIBE_STRUCT(Weather, (), (city, temperature, units))

std::string summary(const outcome<Weather>& result) {
  if (!result) return shop::ending(result) + ' ' + result.text();
  return result->city + ' ' + std::to_string(static_cast<int>(result->temperature));
}

reply<Weather> read(std::string_view first, std::string_view second = {}) {
  reply_stream<Weather> stream{api::chat_completions, {.on_partial = [](const partial<Weather>&) {}}};
  stream.feed(first);
  stream.feed(second);
  return std::move(stream).finish();
}

std::string summary(const reply<Weather>& answer) {
  std::string text = summary(answer.outcome);
  for (const tool_call& call : answer.calls()) text += call.name + call.arguments;
  for (const auto& other : answer.alternatives) text += ", " + summary(other);
  return answer.usage.total_tokens() != 0 ? text : "no usage";
}

void check_recording(const char* name, const std::string& expected) {
  CAPTURE(name);
  const std::string file = test::read_data(name);
  const std::string_view bytes = file;
  // In each recording the first choice is the first to end.
  const std::size_t ended = bytes.find("\n\n", bytes.find(R"("finish_reason":")")) + 2;
  for (std::size_t cut = 0; cut <= bytes.size(); ++cut) {
    CAPTURE(cut);
    REQUIRE(summary(read(bytes.substr(0, cut), bytes.substr(cut))) == expected);
    const auto truncated = read(bytes.substr(0, cut));
    REQUIRE((shop::ending(truncated.outcome) == "cut_stream") == (cut < ended));
    if (cut < ended) REQUIRE(truncated.calls().empty());
  }
}

TEST_CASE("each recorded stream has one outcome wherever it is split, and none before its end",
          "[recorded]") {
  check_recording("value.sse", "San Francisco 61");
  check_recording("three-choices.sse", "San Francisco 65, San Francisco 61, San Francisco 59");
  check_recording("length.sse", "length {\"");
  check_recording("refusal.sse", "refusal I'm sorry, I can't assist with that request.");
  check_recording("tool-call.sse", R"(tool_calls get_weather{"city":"New York City"})");
  check_recording("parallel-tool-calls.sse",
                  R"(tool_calls GetWeatherArgs{"city": "Edinburgh", "country": "GB", "units": "c"})"
                  R"(get_stock_price{"ticker": "AAPL", "exchange": "NASDAQ"})");
  const std::string words = read(test::read_data("prose.sse")).outcome.text();
  CHECK(words.starts_with("I'm unable to provide"));
  CHECK(words.ends_with("or a weather app."));
  check_recording("prose.sse", "error " + words);
}

}  // namespace recorded_tests
