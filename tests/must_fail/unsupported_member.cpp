// expect: strictly: Order::quantity: unsupported pointer; use std::unique_ptr
#include <strictly/schema.hpp>

struct Order {
  int* quantity;
};
BOOST_DESCRIBE_STRUCT(Order, (), (quantity))

const auto text = strictly::schema<Order>;
