// expect: strictly: put STRICTLY_ANNOTATE(Order, ...) in the namespace of Order, before
#include <strictly/schema.hpp>

struct Order {
  int quantity;
};
BOOST_DESCRIBE_STRUCT(Order, (), (quantity))

inline std::string_view early() { return strictly::schema<std::optional<Order>>; }

STRICTLY_ANNOTATE(Order, field<&Order::quantity>{.minimum = 1})
