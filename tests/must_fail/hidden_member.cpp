// expect: strictly: Derived::id: a name is repeated or hides one in a base
#include <strictly/schema.hpp>

struct Base {
  int id;
};
BOOST_DESCRIBE_STRUCT(Base, (), (id))

struct Derived : Base {
  int id;
};
BOOST_DESCRIBE_STRUCT(Derived, (Base), (id))

const auto text = strictly::schema<Derived>;
