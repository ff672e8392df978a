// expect: strictly: Order: BOOST_DESCRIBE_STRUCT leaves out a member
#include <strictly/schema.hpp>

struct Order {
  int id, quantity;
};
BOOST_DESCRIBE_STRUCT(Order, (), (id))

const auto text = strictly::schema<Order>;
