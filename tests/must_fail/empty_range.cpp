// expect: strictly: Order::quantity: no value of this type can satisfy its constraints
#include <strictly/schema.hpp>

struct Order {
  int quantity;
};
BOOST_DESCRIBE_STRUCT(Order, (), (quantity))
STRICTLY_ANNOTATE(Order, field<&Order::quantity>{.exclusive_minimum = 1, .exclusive_maximum = 2})

const auto text = strictly::schema<Order>;
