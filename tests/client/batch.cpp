#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <strictly/chat/hosted/batch.hpp>

#include "client/wire_samples.hpp"
#include "tools/shop.hpp"

namespace batch_tests {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using namespace shop;
using namespace strictly;
using namespace wire_samples;

std::vector<batch_request> requests(const std::string& ids) {
  std::vector<batch_request> all;
  for (const char id : ids)
    all.push_back({std::string(1, id), {.model = "m", .messages = {user_message("One\nline")}}});
  return all;
}

std::string result(const std::string& id, const std::string& body, const std::string& status = "200") {
  return R"({"error":null,"response":{"body":)" + body + R"(,"request_id":"req_)" + id +
         R"(","status_code":)" + status + R"(},"custom_id":")" + id + "\"}";
}

TEST_CASE("a batch's input has one request a line, and its results are read by that API") {
  const api which = GENERATE(api::chat_completions, api::responses);
  const std::string input = batch_input<Line>(requests("a\""), {which});
  const std::size_t end = input.find('\n');
  CHECK(input.find('\n', end + 1) == input.size() - 1);
  const boost::json::value line = boost::json::parse(input.substr(end));
  CHECK(line.at("custom_id") == "\"");
  CHECK(line.at("method") == "POST");
  CHECK(line.at("url") == (which == api::responses ? "/v1/responses" : "/v1/chat/completions"));
  CHECK(line.at("body") == noted(request_body<Line>(requests("a")[0].request, {which}), which));
  const std::string body =
      which == api::responses ? responses_body(output_message(good_line)) : chat_answer(good_line);
  CHECK(read_batch<Line>({input, result("a", body)}).replies.at(0).reply->qty == 12);
}

TEST_CASE("a batch that the API would refuse is not written") {
  CHECK_THROWS_WITH(batch_input(requests("aba")), "batch request \"a\": its custom_id is taken");
  auto mixed = requests("ab");
  mixed[1].request.model = "n";
  CHECK_THROWS_WITH(batch_input(mixed), "batch request \"b\": a batch has one model");
  CHECK_THROWS_WITH(batch_input({}), ContainsSubstring("from 1 to"));
  CHECK_THROWS_WITH(batch_input(std::vector<batch_request>(50'001)), ContainsSubstring("50,000"));
  CHECK_THROWS_WITH(batch_input(requests("a"), {api::messages}),
                    ContainsSubstring("Chat Completions or Responses"));
}

TEST_CASE("each request gets one outcome, however the files were saved") {
  const std::string end = GENERATE("\n", "\r\n", "\r", "\n \n");
  const std::string start = GENERATE("", "\xEF\xBB\xBF");
  std::string input = start;
  for (const char c : batch_input<Line>(requests("abcdef"))) input += c == '\n' ? end : std::string(1, c);
  const std::string output = start + result("c", chat_answer("{}")) + end +
                             result("a", chat_answer(good_line)) + end +
                             result("b", chat_body(R"("refusal":"No.")"));
  const std::string errors =
      start + R"({"custom_id":"e","response":null,"error":{"code":"batch_expired","message":"Late"}})" + end +
      result("d", R"({"error":{"message":"Bad"}})", "400") + end;
  const auto [replies, problems] = read_batch<Line>({input, output, errors});
  CHECK(problems.empty());
  REQUIRE(replies.size() == 6);
  CHECK(replies[0].custom_id == "a");
  CHECK(replies[0].reply->qty == 12);
  CHECK(replies[0].reply.request_id == "req_a");
  CHECK(replies[0].reply.usage.output_tokens == 4);
  CHECK(ending(replies[1].reply.outcome) == "refusal");
  CHECK(error_of(replies[2].reply.outcome).code == parse_errc::missing_member);
  CHECK(replies[3].reply.outcome.cause() == "HTTP 400: Bad");
  CHECK(replies[4].reply.outcome.cause() == "Late (batch_expired)");
  CHECK(error_of(replies[5].reply.outcome).code == client_errc::no_result);
}

TEST_CASE("results can be read without the input") {
  const std::string body = GENERATE(chat_answer(good_line), responses_body(output_message(good_line)));
  const auto [replies, problems] =
      read_batch<Line>({.output = result("b", body), .errors = result("a", R"({"error":"Bad"})", "400")});
  CHECK(problems.empty());
  REQUIRE(replies.size() == 2);
  CHECK(replies[0].custom_id == "b");
  CHECK(replies[0].reply->qty == 12);
  CHECK(replies[1].reply.outcome.cause() == "HTTP 400: Bad");
}

TEST_CASE("one bad line loses no other") {
  const std::string good = chat_answer(good_line);
  const std::string output = result("a", good).substr(0, 40) + "\r\n{}\r\n" + result("z", good) + "\r\n" +
                             result("b", good) + "\r\n" + result("b", chat_answer("again")) +
                             "\r\n{\"custom_id\":\"a\"}";
  const auto [replies, problems] = read_batch<Line>({batch_input<Line>(requests("ab")), output, "\xFF\xFE{"});
  CHECK(error_of(replies.at(0).reply.outcome).code == client_errc::no_result);
  CHECK(replies.at(1).reply->qty == 12);
  REQUIRE(problems.size() == 6);
  CHECK_THAT(problems[0].message, StartsWith("line 1 of the output file: it is no JSON object"));
  CHECK(problems[1].message == "line 2 of the output file: it has no custom_id");
  CHECK(problems[2].message == "line 3 of the output file: no request has the custom_id \"z\"");
  CHECK(problems[3].message == "line 5 of the output file: it is a second result for \"b\"");
  CHECK(problems[4].message == "line 6 of the output file: it has neither a response nor an error");
  CHECK(problems[5].message == "the error file is UTF-16; save it as UTF-8");
}

}  // namespace batch_tests
