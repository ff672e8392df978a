// A set or a map never gets a repeat under the mask.

#include <cstdint>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <strictly/annotate.hpp>
#include <strictly/typed/decoder.hpp>
#include <strictly/typed/parse.hpp>

#include <support/mask_oracle.hpp>

namespace set_tests {

using namespace strictly;
using namespace strictly::test;

struct Seat {
  bool is_window = false;
  std::uint8_t row = 0;

  friend auto operator<=>(const Seat&, const Seat&) = default;
};
BOOST_DESCRIBE_STRUCT(Seat, (), (is_window, row))
STRICTLY_ANNOTATE(Seat, field<&Seat::row>{.maximum = 1})

struct Cabin {
  std::set<Seat> seats;
  std::map<std::string, int> meals;
  std::map<std::uint8_t, bool> doors;
  std::set<float> weights;
  std::set<std::set<bool>> groups;
};
BOOST_DESCRIBE_STRUCT(Cabin, (), (seats, meals, doors, weights, groups))
STRICTLY_ANNOTATE(Cabin, field<&Cabin::seats>{.min_items = 3}, field<&Cabin::meals>{.min_items = 2},
                  field<&Cabin::doors>{.min_items = 11}, field<&Cabin::weights>{.min_items = 2},
                  field<&Cabin::groups>{.min_items = 4})

template <class T>
struct Just {
  T values;
  BOOST_DESCRIBE_CLASS(Just, (), (values), (), ())
};

template <class T>
bool takes(const std::string& values) {
  return passes(decoder<Just<T>>{byte_vocabulary()}, R"({"values":)" + values + '}');
}

TEST_CASE("a map's key is refused where it repeats") {
  decoder<Just<std::map<std::string, int>>> decoding{byte_vocabulary()};
  REQUIRE(feed(decoding, R"({"values":[{"key":"a","value":1},{"key":"a)"));
  CHECK_FALSE(in_mask(decoding.mask(), '"'));
  CHECK(passes(decoding, R"(b","value":1}]})"));
  CHECK(takes<std::multimap<std::string, int>>(R"([{"key":"a","value":1},{"key":"a","value":1}])"));
}

TEST_CASE("elements that are stored alike are repeats") {
  CHECK(takes<std::set<double>>("[0.1,0.10000000001]"));
  CHECK_FALSE(takes<std::set<float>>("[0.1,0.10000000001]"));
  CHECK_FALSE(takes<std::set<float>>("[0,1e-60]"));
  CHECK_FALSE(takes<std::set<double>>("[9007199254740992,9007199254740993]"));
  CHECK(takes<std::set<std::int64_t>>("[9007199254740992,9007199254740993]"));
  CHECK(takes<std::set<std::vector<int>>>("[[1,2],[2,1]]"));
  CHECK_FALSE(takes<std::set<std::set<int>>>("[[1,2],[2,1]]"));
  CHECK_FALSE(takes<std::set<std::multiset<int>>>("[[1,2,1],[2,1,1]]"));
}

TEST_CASE("walks fill each set and map, under any budget that can") {
  std::mt19937 random{1};
  std::size_t least = 1;
  while (decoder<Cabin>{byte_vocabulary(), {.max_tokens = least, .wind_down = true}}.is_finished()) ++least;
  for (std::size_t run = 0; run != 30; ++run) {
    const decode_options options{.allow_refusal = false,
                                 .max_tokens = least + run * run / 3,
                                 .wind_down = true,
                                 .keys = run % 2 == 0 ? key_order::any : key_order::required_in_order};
    decoder<Cabin> decoding{byte_vocabulary(), options};
    while (!decoding.is_finished()) {
      if (run < 4) REQUIRE(oracle_objection(decoding).value_or("") == "");
      REQUIRE(decoding.accept(biased_token(decoding, random)));
    }
    CAPTURE(decoding.text());
    CHECK(parse<Cabin>(decoding.text()).value().groups.size() == 4);
  }
}

}  // namespace set_tests
