// Prints each element of a list as soon as the model has finished it.
// Usage: streaming [MODEL], with OPENAI_API_KEY or OPENAI_BASE_URL set.

#include <cstddef>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include <strictly/curl.hpp>

struct Stop {
  std::string place, reason;
};
BOOST_DESCRIBE_STRUCT(Stop, (), (place, reason))

struct Tour {
  std::vector<Stop> stops;
};
BOOST_DESCRIBE_STRUCT(Tour, (), (stops))
STRICTLY_ANNOTATE(Tour, field<&Tour::stops>{.max_items = 5})

int main(int argc, char** argv) try {
  std::size_t shown = 0;
  const auto show_finished = [&](const strictly::partial<Tour>& tour) {
    for (; shown < tour.final_size(tour->stops); ++shown) {
      std::cout << tour->stops[shown].place << ": " << tour->stops[shown].reason << std::endl;
    }
  };

  const strictly::client client;
  const auto tour = client.stream<Tour>({.model = argc > 1 ? argv[1] : "gpt-4o-mini",
                                         .messages = {strictly::user_message("Plan a day's walk in Lisbon.")},
                                         .max_tokens = 1000},
                                        {.on_partial = show_finished});
  std::cout << tour->stops.size() << " stops, " << tour.usage.total_tokens() << " tokens\n";
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
