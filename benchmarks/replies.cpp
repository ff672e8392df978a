// Times the reading of whole and streamed replies, at 1 KB and 1 MB of answer.
// Usage: replies [FOLDER]. With a folder, it also writes each input there for replies.py.

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <strictly/client.hpp>
#include <strictly/detail/json/writer.hpp>

namespace {

struct Step {
  std::string explanation;
  double value = 0;
  bool checked = false;
};
BOOST_DESCRIBE_STRUCT(Step, (), (explanation, value, checked))

struct Solution {
  std::vector<Step> steps;
};
BOOST_DESCRIBE_STRUCT(Solution, (), (steps))

using strictly::detail::json_quoted;

constexpr std::size_t token_size = 4;
constexpr std::size_t read_size = 16384;  // what one read of a socket might give

Solution solution_of_size(std::size_t bytes) {
  Solution solution;
  for (std::size_t size = 0; size < bytes; size += strictly::serialize(solution.steps.back()).size() + 1) {
    const std::size_t number = solution.steps.size();
    solution.steps.push_back({"Move the \"constant\" term " + std::to_string(number) + " to the right side",
                              static_cast<double>(number) / 8, number % 2 == 0});
  }
  return solution;
}

std::string envelope(const std::string& object, const std::string& choice) {
  return R"({"id":"chatcmpl-0123456789abcdefghijklmnopqrs","object":")" + object +
         R"(","created":1700000000,"model":"model-2000-01-01","system_fingerprint":"fp_0123456789",)" +
         R"("choices":[{"index":0,"logprobs":null,)" + choice + "}]}";
}

std::string body_of(std::string_view answer) {
  return envelope("chat.completion", R"("finish_reason":"stop","message":{"role":"assistant","content":)" +
                                         json_quoted(answer) + '}');
}

std::string stream_of(std::string_view answer) {
  std::string bytes;
  const auto add = [&](const std::string& delta, const char* reason) {
    bytes +=
        "data: " + envelope("chat.completion.chunk", "\"delta\":" + delta + ",\"finish_reason\":" + reason) +
        "\n\n";
  };
  add(R"({"role":"assistant"})", "null");
  for (std::size_t at = 0; at < answer.size(); at += token_size) {
    add("{\"content\":" + json_quoted(answer.substr(at, token_size)) + '}', "null");
  }
  add("{}", "\"stop\"");
  return bytes + "data: [DONE]\n\n";
}

// Each gives the number of steps that it read.
std::size_t read_body(std::string_view body) {
  return strictly::read_reply<Solution>({.body = body})->steps.size();
}

std::size_t read_stream(std::string_view bytes) {
  std::size_t finished = 0;
  const auto count = [&](const strictly::partial<Solution>& so_far) {
    finished = so_far.final_size(so_far->steps);
  };
  strictly::reply_stream<Solution> stream{strictly::api::chat_completions, {.on_partial = count}};
  for (std::size_t at = 0; at < bytes.size(); at += read_size) stream.feed(bytes.substr(at, read_size));
  return std::min(finished, std::move(stream).finish()->steps.size());
}

// The mean processor time of the runs that fit in half a second.
double microseconds(std::size_t (*read)(std::string_view), std::string_view input, std::size_t steps) {
  const std::clock_t start = std::clock();
  int runs = 0;
  for (; std::clock() - start < CLOCKS_PER_SEC / 2; ++runs) {
    if (read(input) != steps) throw std::logic_error{"the reply was misread"};
  }
  return static_cast<double>(std::clock() - start) * 1e6 / CLOCKS_PER_SEC / runs;
}

}  // namespace

int main(int argc, char** argv) {
  std::puts("reply\tinput bytes\tmicroseconds\tns per byte of answer");
  for (const auto& [label, size] : {std::pair{"1KB", 1U << 10}, std::pair{"1MB", 1U << 20}}) {
    const Solution solution = solution_of_size(size);
    const std::string answer = strictly::serialize(solution);
    for (const bool is_stream : {false, true}) {
      const std::string name = std::string{is_stream ? "stream-" : "whole-"} + label;
      const std::string input = is_stream ? stream_of(answer) : body_of(answer);
      if (argc > 1) std::ofstream{std::string{argv[1]} + '/' + name, std::ios::binary} << input;
      const double time = microseconds(is_stream ? read_stream : read_body, input, solution.steps.size());
      std::printf("%s\t%zu\t%.1f\t%.1f\n", name.c_str(), input.size(), time,
                  time * 1000 / static_cast<double>(answer.size()));
    }
  }
}
