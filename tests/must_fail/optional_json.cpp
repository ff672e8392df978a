// expect: strictly: Event::payload: null would have two meanings
#include <optional>

#include <strictly/strictly.hpp>

struct Event {
  std::optional<boost::json::value> payload;
};
BOOST_DESCRIBE_STRUCT(Event, (), (payload))

const auto text = strictly::gbnf<Event>;
