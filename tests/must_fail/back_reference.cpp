// expect: strictly: Login::password: bad .pattern
#include <strictly/schema.hpp>

struct Login {
  std::string password;
};
BOOST_DESCRIBE_STRUCT(Login, (), (password))
STRICTLY_ANNOTATE(Login, field<&Login::password>{.pattern = R"(^(.)\1$)"})

const auto text = strictly::schema<Login>;
