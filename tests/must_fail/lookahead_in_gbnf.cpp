// expect: strictly: Login::password: GBNF cannot say lookaround
#include <strictly/gbnf.hpp>
#include <strictly/schema.hpp>

struct Login {
  std::string password;
};
BOOST_DESCRIBE_STRUCT(Login, (), (password))
STRICTLY_ANNOTATE(Login, field<&Login::password>{.pattern = "^(?=.*[0-9]).+$"})

const auto text = strictly::gbnf<Login>;
