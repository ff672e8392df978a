// A tutor that shows its steps. The model writes members in order, so it reasons before it answers.
// Usage: math_tutor [MODEL], with OPENAI_API_KEY or OPENAI_BASE_URL set.

#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include <strictly/curl.hpp>

struct Step {
  std::string explanation, output;
};
BOOST_DESCRIBE_STRUCT(Step, (), (explanation, output))

struct Solution {
  std::vector<Step> steps;
  std::string answer;
};
BOOST_DESCRIBE_STRUCT(Solution, (), (steps, answer))
STRICTLY_ANNOTATE(Solution, field<&Solution::steps>{.min_items = 1, .max_items = 8})

int main(int argc, char** argv) try {
  const strictly::client client;
  const auto solution = client.ask<Solution>(
      {.model = argc > 1 ? argv[1] : "gpt-4o-mini",
       .messages = {strictly::system_message("You are a maths tutor. Guide the student step by step."),
                    strictly::user_message("Solve 5x - 4 = 31.")},
       .max_tokens = 1000});

  // Without a value, `->` throws with the cause.
  for (const Step& step : solution->steps) std::cout << step.explanation << "\n    " << step.output << '\n';
  std::cout << "Answer: " << solution->answer << '\n';
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
