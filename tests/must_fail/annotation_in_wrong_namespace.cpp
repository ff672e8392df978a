// expect: strictly: put STRICTLY_ANNOTATE(shop::Order, ...) in the namespace of shop::Order
#include <strictly/schema.hpp>

namespace shop {
struct Order {
  int quantity;
};
BOOST_DESCRIBE_STRUCT(Order, (), (quantity))
}  // namespace shop

STRICTLY_ANNOTATE(shop::Order, field<&shop::Order::quantity>{.minimum = 1})
