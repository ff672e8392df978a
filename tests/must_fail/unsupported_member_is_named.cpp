// expect: strictly: Inner::callback: unsupported pointer
#include <strictly/schema.hpp>

struct Inner {
  void (*callback)();
};
BOOST_DESCRIBE_STRUCT(Inner, (), (callback))

const auto text = strictly::schema<std::optional<Inner>>;
