// Fills a struct from text with a model that runs in this process.
// Usage: extract MODEL.gguf [TEXT]

#include <exception>
#include <iostream>
#include <string>

#include <boost/describe/enum_to_string.hpp>

#include <strictly/llama.hpp>

BOOST_DEFINE_ENUM_CLASS(Meal, breakfast, lunch, dinner)

struct Booking {
  std::string restaurant;
  Meal meal;
  int guests;
  std::string date;
};
BOOST_DESCRIBE_STRUCT(Booking, (), (restaurant, meal, guests, date))
STRICTLY_ANNOTATE(Booking, field<&Booking::guests>{.minimum = 1, .maximum = 20},
                  field<&Booking::date>{.description = "As YYYY-MM-DD", .format = "date"})

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 3) {
    std::cerr << "usage: extract MODEL.gguf [TEXT]\n";
    return 2;
  }
  const std::string text = argc > 2 ? argv[2] : "Lunch for two at Casa Verde, on June 3rd 2027, please.";

  strictly::llama::log_errors_only();
  strictly::llama::model model{argv[1]};
  const strictly::outcome<Booking> booking =
      strictly::llama::generate<Booking>(model, text, {.decode = {.max_tokens = 200, .wind_down = true}});

  std::cout << text << "\n\n";
  if (!booking) {
    std::cout << booking.cause() << '\n';
    return 1;
  }
  std::cout << "restaurant: " << booking->restaurant
            << "\nmeal:       " << boost::describe::enum_to_string(booking->meal, "")
            << "\nguests:     " << booking->guests << "\ndate:       " << booking->date << '\n';
} catch (const std::exception& problem) {
  std::cerr << problem.what() << '\n';
  return 1;
}
