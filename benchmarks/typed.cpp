// Times what starts from a C++ type: `decoder<T>`, and `parse<T>` beside Boost.JSON.

#include <boost/json/parse.hpp>
#include <boost/json/value_to.hpp>
#include <boost/mp11/algorithm.hpp>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include <strictly/schema.hpp>
#include <strictly/typed/decoder.hpp>
#include <strictly/typed/parse.hpp>
#include <strictly/typed/serialize.hpp>

#include "harness.hpp"
#include "types.hpp"

namespace {

void print_schemas() {
  boost::mp11::mp_for_each<bench::types>(
      []<class T>(const T&) { std::puts(std::string{strictly::schema<T>}.c_str()); });
}

// The cases are in the order of the schemas.
void replay_types(const std::string& token_path, const std::string& case_path) {
  const auto cases = bench::read_cases(case_path);
  const strictly::vocabulary vocabulary = bench::token_file{token_path}.load();
  std::vector<std::uint32_t> mask(vocabulary.mask_words());
  std::vector<bench::case_times> all;
  boost::mp11::mp_for_each<bench::types>([&]<class T>(const T&) {
    all.push_back(
        bench::replay(cases.at(all.size()), mask, [&] { return strictly::decoder<T>{vocabulary}; }));
  });
  bench::print_times(all);
}

// An order of `size` bytes or a little more.
std::string order_text(std::size_t size) {
  bench::Order order{.id = 48213, .customer = "Harbour Supplies", .items = {}, .total = 1234.5};
  for (std::size_t total = strictly::serialize(order).size(); total < size;) {
    const int index = static_cast<int>(order.items.size());
    order.items.push_back({"Steel bracket, size " + std::to_string(index % 97), 1 + index % 40,
                           (1999 + index % 5000) / 100.0, index % 3 != 0});
    total += strictly::serialize(order.items.back()).size() + 1;
  }
  return strictly::serialize(order);
}

void time_parse(const std::string& label, std::size_t size, int rounds) {
  const std::string text = order_text(size);
  const auto ours = [&] { return strictly::parse<bench::Order>(text); };
  const auto theirs = [&] { return boost::json::value_to<bench::Order>(boost::json::parse(text)); };
  if (ours().value().items.size() != theirs().items.size()) throw std::runtime_error{"the parsers disagree"};
  bench::report("strictly " + label,
                bench::median_time(rounds, [&] { bench::keep(ours().value().items.data()); }));
  bench::report("boost " + label, bench::median_time(rounds, [&] { bench::keep(theirs().items.data()); }));
}

bool dispatch(const bench::arguments& arguments) {
  if (arguments.size() == 3 && arguments[0] == "replay") {
    replay_types(arguments[1], arguments[2]);
  } else if (arguments.size() == 1 && arguments[0] == "schemas") {
    print_schemas();
  } else if (arguments.size() == 1 && arguments[0] == "parse") {
    time_parse("200 bytes", 200, 20'001);
    time_parse("10 MB", 10'000'000, 7);
  } else {
    return false;
  }
  return true;
}

}  // namespace

int main(int count, char** values) {
  return bench::run(count, values, "typed schemas | typed replay TOKENS CASES | typed parse", dispatch);
}
