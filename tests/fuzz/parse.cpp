// Raw bytes seldom get far into a type, so the input is an edit of a valid text: its first bytes choose the
// type, the place and how much to cut out, and the rest is put in. A cut of 255 replaces the whole text.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>

#include <boost/json/parse.hpp>

#include <strictly/compile.hpp>
#include <strictly/typed/json.hpp>
#include <strictly/typed/serialize.hpp>
#include <support/types.hpp>

namespace {

using namespace strictly;

struct edit {
  std::size_t place, cut, piece_size;
  std::string_view inserted;

  [[nodiscard]] std::string applied_to(std::string text) const {
    return cut == 255 ? std::string{inserted} : text.replace(place % text.size(), cut, inserted);
  }
};

void require(bool holds) {
  if (!holds) std::abort();
}

// A text that comes in pieces ends as it does when whole.
template <class T>
void compare_with_stream(const outcome<T>& whole, partial<T> growing, std::size_t piece_size) {
  const std::string_view text = whole.text();
  for (std::size_t at = 0; at < text.size(); at += piece_size) {
    growing.feed(text.substr(at, piece_size));
    require(growing.is_final(*growing) || !growing.is_complete());
  }
  const outcome<T> streamed = std::move(growing).finish();
  require(whole ? streamed && *streamed == *whole : !streamed);
}

template <class T>
void check_type(const edit& change) {
  static const std::string valid = serialize(test::sample<T>());
  const outcome<T> result = parse<T>(change.applied_to(valid));
  compare_with_stream(result, partial<T>{}, change.piece_size);
  if (result) require(parse<T>(serialize(*result)).value() == *result);
}

void check_schema(const edit& change) {
  static const grammar schema = compile(R"({"anyOf":[
      {"type":"array","prefixItems":[{"enum":[1,"a",[2]]}],"items":{"$ref":"#"},"maxItems":4},
      {"type":"array","items":{"enum":[1,2,null]},"uniqueItems":true},
      {"type":"object","properties":{"a":{"$ref":"#"},"b":{"type":"string"}},"required":["b"]},
      {"type":"object","additionalProperties":{"$ref":"#"}},{"type":"number","multipleOf":0.5}]})");
  static const grammar anything = compile("true");
  const std::string text = change.applied_to(R"([1,{"a":[2,null],"b":"é\n"},{"a":{"c":1.5}},[[2]]])");
  compare_with_stream(parse(schema, text), partial<boost::json::value>{schema}, change.piece_size);

  // Boost.JSON has the last word on syntax. It takes no byte-order mark and no huge exponent.
  const outcome<boost::json::value> ours = parse(anything, text, {.max_depth = 32});
  boost::system::error_code theirs;
  static_cast<void>(boost::json::parse(text, theirs));
  if (theirs == boost::json::error::exponent_overflow || text.starts_with('\xEF')) return;
  const auto* failure = std::get_if<error>(&ours);
  require(failure == nullptr ? !theirs
                             : theirs || failure->code == parse_errc::repeated_member ||
                                   failure->code == parse_errc::bad_number);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 4) return 0;
  using namespace test;
  constexpr void (*checks[])(const edit&) = {
      check_schema,        check_type<Reading>,   check_type<Drawing>, check_type<Household>,
      check_type<Palette>, check_type<Inventory>, check_type<Meeting>, check_type<Folder>};
  checks[data[0] % 8]({data[1], data[2], data[3] + 1U, {reinterpret_cast<const char*>(data) + 4, size - 4}});
  return 0;
}
