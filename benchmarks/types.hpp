#pragma once

// Ten ordinary structs.

#include <boost/describe.hpp>
#include <boost/mp11/list.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace bench {

BOOST_DEFINE_ENUM_CLASS(Priority, low, normal, high, urgent)
BOOST_DEFINE_ENUM_CLASS(Mood, negative, neutral, positive)

struct Address {
  std::string street, city, postcode;
  std::optional<std::string> region;
};
BOOST_DESCRIBE_STRUCT(Address, (), (street, city, postcode, region))

struct Person {
  std::string name;
  int age = 0;
  std::optional<std::string> email;
  Address address;
};
BOOST_DESCRIBE_STRUCT(Person, (), (name, age, email, address))

struct Item {
  std::string product;
  int quantity = 0;
  double price = 0;
  bool in_stock = false;
};
BOOST_DESCRIBE_STRUCT(Item, (), (product, quantity, price, in_stock))

struct Order {
  std::int64_t id = 0;
  std::string customer;
  std::vector<Item> items;
  double total = 0;
};
BOOST_DESCRIBE_STRUCT(Order, (), (id, customer, items, total))

struct Step {
  std::string explanation, output;
};
BOOST_DESCRIBE_STRUCT(Step, (), (explanation, output))

struct Solution {
  std::vector<Step> steps;
  std::string answer;
};
BOOST_DESCRIBE_STRUCT(Solution, (), (steps, answer))

struct Task {
  std::string description;
  std::optional<std::string> owner;
  Priority priority{};
  bool done = false;
};
BOOST_DESCRIBE_STRUCT(Task, (), (description, owner, priority, done))

struct Meeting {
  std::string title;
  std::vector<std::string> attendees;
  std::vector<Task> tasks;
};
BOOST_DESCRIBE_STRUCT(Meeting, (), (title, attendees, tasks))

struct Review {
  std::string summary;
  Mood mood{};
  float score = 0;
  std::vector<std::string> topics;
};
BOOST_DESCRIBE_STRUCT(Review, (), (summary, mood, score, topics))

struct Series {
  std::string label, unit;
  std::vector<double> values;
  std::optional<int> year;
};
BOOST_DESCRIBE_STRUCT(Series, (), (label, unit, values, year))

using types =
    boost::mp11::mp_list<Address, Person, Item, Order, Step, Solution, Task, Meeting, Review, Series>;

}  // namespace bench
