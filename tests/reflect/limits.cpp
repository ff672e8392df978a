#include <catch2/catch_test_macros.hpp>

#include "inspect.hpp"
#include "support/types.hpp"

namespace strictly::test::limits {

template <class T>
constexpr std::string_view cause_of(dialect target = dialect::openai) {
  return detail::find_limit_problem(detail::shape_of<T>, target).cause;
}

// An object of one enum and `count - 1` booleans, built at run time because such types are slow to compile.
std::string_view cause_of_object(std::uint32_t count, std::size_t key_size, std::uint32_t values,
                                 std::size_t value_size) {
  using detail::node_kind;
  const std::string key(key_size, 'k');
  const std::string value(value_size, 'v');
  std::vector<detail::shape_edge> edges(count, {.name = key, .target = 1});
  edges[0].target = 2;
  edges.resize(count + values, {.name = value});
  const detail::shape_node nodes[] = {{.kind = node_kind::object, .edges = {0, count}, .name = "Big"},
                                      {.kind = node_kind::boolean},
                                      {.kind = node_kind::string_enum, .edges = {count, values}}};
  return detail::find_limit_problem({nodes, edges, {}, {}}, dialect::openai).cause;
}

TEST_CASE("OpenAI's totals hold up to the limit and fail one past it") {
  CHECK(cause_of_object(5000, 1, 1, 1).empty());
  CHECK(cause_of_object(5001, 1, 1, 1).contains("5,000 properties"));
  CHECK(cause_of_object(1, 1, 1000, 15).empty());
  CHECK(cause_of_object(1, 1, 1001, 1).contains("1,000 enum values"));
  CHECK(cause_of_object(1, 1, 250, 61).empty());
  CHECK(cause_of_object(1, 1, 251, 60).contains("15,000 characters"));
  CHECK(cause_of_object(1000, 119, 1, 1000).empty());
  CHECK(cause_of_object(1000, 119, 1, 1001).contains("120,000 characters"));
}

// Arrays add no level, and a type that is used twice starts afresh under `$defs`.
template <class T>
using three_levels = holder<std::vector<holder<holder<T>>>>;
using ten_levels = holder<three_levels<three_levels<three_levels<bool>>>>;

struct Reused {
  ten_levels shallow;
  ten_levels deep;
};
BOOST_DESCRIBE_STRUCT(Reused, (), (shallow, deep))

struct Spaced {};
BOOST_DESCRIBE_STRUCT(Spaced, (), ())
STRICTLY_ANNOTATE(Spaced, about{.name = "two words"})

template <std::size_t Count>
using optionals = boost::mp11::mp_repeat_c<std::tuple<std::optional<bool>>, Count>;

TEST_CASE("depth, names and each provider's own limits are checked") {
  STATIC_CHECK(cause_of<ten_levels>().empty());
  STATIC_CHECK(cause_of<Reused>().empty());
  STATIC_CHECK(cause_of<holder<ten_levels>>().contains("10 levels"));
  STATIC_CHECK(cause_of<holder<ten_levels>>(dialect::anthropic).empty());
  STATIC_CHECK(cause_of<Spaced>().contains("a name of"));
  STATIC_CHECK(cause_of<holder<boost::json::value>>().contains("json::value"));
  STATIC_CHECK(cause_of<holder<boost::json::value>>(dialect::llama_cpp).empty());
  STATIC_CHECK(cause_of<Folder>().empty());
  STATIC_CHECK(cause_of<Folder>(dialect::anthropic).contains("recursive"));
  STATIC_CHECK(cause_of<Tree>(dialect::gemini).contains("recursive"));
  STATIC_CHECK(cause_of<optionals<16>>(dialect::anthropic).empty());
  STATIC_CHECK(cause_of<optionals<17>>(dialect::anthropic).contains("16 optional"));
  // A bare schema serves local decoding, which has no such limits.
  CHECK(part_of(schema<holder<ten_levels>>, "/type") == R"("object")");
}

#define STRICTLY_TEST_TEN(p) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7, p##8, p##9
#define STRICTLY_TEST_FIFTY(p)                                                                        \
  STRICTLY_TEST_TEN(p##0), STRICTLY_TEST_TEN(p##1), STRICTLY_TEST_TEN(p##2), STRICTLY_TEST_TEN(p##3), \
      STRICTLY_TEST_TEN(p##4)
#define STRICTLY_TEST_MANY(p)                                                      \
  STRICTLY_TEST_FIFTY(p##0), STRICTLY_TEST_FIFTY(p##1), STRICTLY_TEST_FIFTY(p##2), \
      STRICTLY_TEST_FIFTY(p##3), STRICTLY_TEST_FIFTY(p##4), STRICTLY_TEST_FIFTY(p##5)

enum class Fifty { STRICTLY_TEST_FIFTY(value_) };
STRICTLY_DESCRIBE_ENUM(Fifty, STRICTLY_TEST_FIFTY(value_))

template <class Inner>
struct Level {
  int STRICTLY_TEST_FIFTY(member_);
  Inner inner;
  BOOST_DESCRIBE_CLASS(Level, (), (STRICTLY_TEST_FIFTY(member_), inner), (), ())
};

TEST_CASE("fifty members nested five deep build under the default evaluation limits") {
  constexpr std::string_view text = text_format<Level<Level<Level<Level<Level<Fifty>>>>>>;
  std::string pointer = "/schema";
  for (int i = 0; i != 5; ++i) pointer += "/properties/inner";
  CHECK(part_of(text, pointer + "/enum/49") == R"("value_49")");
}

enum class Many { STRICTLY_TEST_MANY(value_) };
STRICTLY_DESCRIBE_ENUM(Many, STRICTLY_TEST_MANY(value_))
STRICTLY_ANNOTATE(Many, enumerator<Many::value_549>{.name = "last"})

struct Wide : Cat {
  bool STRICTLY_TEST_MANY(member_);
  Many many;
};
STRICTLY_DESCRIBE_STRUCT(Wide, (Cat), (STRICTLY_TEST_MANY(member_), many))

#undef STRICTLY_TEST_MANY
#undef STRICTLY_TEST_FIFTY
#undef STRICTLY_TEST_TEN

TEST_CASE("structs and enums may have more names than Describe takes") {
  const boost::json::value text = boost::json::parse(schema<Wide>);
  CHECK(text.at("required").as_array().size() == 302);
  CHECK(text.at_pointer("/required/300") == "member_549");
  CHECK(text.at_pointer("/properties/many/enum/299") == "last");
}

}  // namespace strictly::test::limits
