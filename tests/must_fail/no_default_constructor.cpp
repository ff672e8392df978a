// expect: strictly: a type that is parsed needs a default constructor
#include <strictly/typed/parse.hpp>

struct Id {
  explicit Id(int given) : number(given) {}
  int number;
};
BOOST_DESCRIBE_STRUCT(Id, (), (number))

const auto ids = strictly::parse<std::vector<Id>>("");
