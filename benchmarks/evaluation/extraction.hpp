#pragma once

// A generated task with known answers: does the mask change how often a model is right?

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <random>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <boost/json.hpp>

#include <strictly/llama.hpp>

namespace evaluation {

BOOST_DEFINE_ENUM_CLASS(Colour, red, green, blue, black)

struct Order {
  std::string product;
  Colour colour{};
  int quantity = 0;
  std::string city;
};
BOOST_DESCRIBE_STRUCT(Order, (), (product, colour, quantity, city))

struct order_case {
  std::string text;
  boost::json::object answer;
};

inline order_case make_order(std::mt19937& random) {
  const auto pick = [&](const std::vector<std::string>& words) { return words[random() % words.size()]; };
  const std::string product = pick({"chairs", "lamps", "bicycles", "mugs", "jackets", "pencils", "tents"});
  const std::string colour = pick({"red", "green", "blue", "black"});
  const std::string city = pick({"Lisbon", "Osaka", "Nairobi", "Toronto", "Krakow", "Lima", "Perth"});
  const auto quantity = static_cast<std::int64_t>(2 + random() % 98);
  const std::string goods = std::to_string(quantity) + ' ' + colour + ' ' + product;
  const std::string other = std::to_string(100 + random() % 900);
  return {pick({"Please send " + goods + " to " + city + '.',
                "Our shop in " + city + " has sold out, and needs " + goods + '.',
                "Ticket " + other + ": " + goods + " were ordered for the office in " + city + '.',
                "We would like " + goods + ". Deliver them to room " + other + " in " + city + '.'}),
          {{"product", product}, {"colour", colour}, {"quantity", quantity}, {"city", city}}};
}

// The first JSON object in a text, whatever surrounds it; empty if there is none.
inline boost::json::object first_object(std::string_view text) {
  text.remove_prefix(std::min(text.find('{'), text.size()));
  boost::json::stream_parser parser;
  boost::system::error_code failure;
  parser.write_some(text, failure);
  return !failure && parser.done() ? parser.release().as_object() : boost::json::object{};
}

// Blind to case and to quotes, so that "Red" and "12" count as right in a reply that no mask held.
inline std::string plain(const boost::json::value& value) {
  std::string text = boost::json::serialize(value);
  std::erase(text, '"');
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

template <class Reply>
void print_score(const char* label, std::size_t cases, std::uint32_t seed, Reply reply_to) {
  std::mt19937 random{seed};
  std::size_t values = 0;
  std::size_t right_values = 0;
  std::size_t right_records = 0;
  for (std::size_t i = 0; i != cases; ++i) {
    const order_case order = make_order(random);
    const boost::json::object found = first_object(reply_to(order.text));
    std::size_t right = 0;
    for (const auto& [key, value] : order.answer)
      right += found.contains(key) && plain(found.at(key)) == plain(value) ? 1U : 0U;
    values += order.answer.size();
    right_values += right;
    right_records += right == order.answer.size() ? 1U : 0U;
  }
  std::cout << "| " << label << " | " << right_values << " of " << values << " | " << right_records << " of "
            << cases << " |\n"
            << std::flush;
}

inline void print_extraction(strictly::llama::model& local, std::size_t cases, std::uint32_t seed) {
  using strictly::whitespace_style;
  using strictly::llama::generate;
  constexpr std::size_t budget = 96;
  const auto masked = [&](whitespace_style whitespace) {
    return [&local, whitespace](const std::string& text) {
      return generate<Order>(local, text, {.decode = {.max_tokens = budget, .whitespace = whitespace}})
          .text();
    };
  };
  std::cout << "| Extraction | Right values | Right records |\n|---|---:|---:|\n";
  print_score("Without the mask", cases, seed, [&](const std::string& text) {
    const strictly::conversation prompt{strictly::system_message(std::string{strictly::prompt<Order>}),
                                        strictly::user_message(text)};
    return generate<strictly::prose>(local, prompt, {.decode = {.max_tokens = budget}}).text();
  });
  print_score("With the mask", cases, seed, masked(whitespace_style::flexible));
  print_score("With the mask, `spaced`", cases, seed, masked(whitespace_style::spaced));
  print_score("With the mask, `compact`", cases, seed, masked(whitespace_style::compact));
}

}  // namespace evaluation
