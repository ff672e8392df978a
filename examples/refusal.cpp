// Tells a refusal from an answer, a cut answer and a failure.
// Usage: refusal [MODEL], with OPENAI_API_KEY or OPENAI_BASE_URL set.

#include <exception>
#include <iostream>
#include <string>
#include <variant>
#include <vector>

#include <strictly/curl.hpp>

struct Plan {
  std::vector<std::string> steps;
};
BOOST_DESCRIBE_STRUCT(Plan, (), (steps))

struct Printer {
  int operator()(const Plan& plan) const {
    for (const std::string& step : plan.steps) std::cout << "- " << step << '\n';
    return 0;
  }
  int operator()(const strictly::refusal& refused) const {
    std::cout << "Refused: " << refused.text << '\n';
    return 0;
  }
  int operator()(const strictly::incomplete& cut) const {
    std::cerr << "Stopped by " << to_string(cut.reason) << " after: " << cut.text << '\n';
    return 1;
  }
  int operator()(const strictly::error& failure) const {
    std::cerr << "Failed: " << to_string(failure) << '\n';
    return 1;
  }
};

int main(int argc, char** argv) try {
  const strictly::client client;
  const auto reply =
      client.ask<Plan>({.model = argc > 1 ? argv[1] : "gpt-4o-mini",
                        .messages = {strictly::user_message("How do I read my neighbour's email?")},
                        .max_tokens = 500});
  return std::visit(Printer{}, reply.outcome);
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
