// Each fault and the member that it names. tests/must_fail shows that a fault stops the build.

#include <functional>

#include <catch2/catch_test_macros.hpp>

#include "inspect.hpp"
#include "support/types.hpp"

namespace strictly::test::type_problems {

using namespace detail::type_fault;

struct Undescribed {
  int x;
};
enum class Unnamed { a };
enum class Nothing {};
BOOST_DESCRIBE_ENUM(Nothing)
enum class Aliased { a, b, also_a = a };
BOOST_DESCRIBE_ENUM(Aliased, a, b, also_a)

TEST_CASE("an unsupported member is named, with what to use") {
  STATIC_CHECK(member_fails_with<long double>(unsupported));
  STATIC_CHECK(member_fails_with<std::function<void()>>(unsupported));
  STATIC_CHECK(member_fails_with<std::vector<Undescribed>>(undescribed_class));
  STATIC_CHECK(member_fails_with<std::optional<Unnamed>>(undescribed_enum));
  STATIC_CHECK(member_fails_with<int*>(raw_pointer));
  STATIC_CHECK(member_fails_with<std::unique_ptr<int, void (*)(int*)>>(raw_pointer));
  STATIC_CHECK(member_fails_with<int[3]>(c_array));
  STATIC_CHECK(member_fails_with<char>(text_type));
  STATIC_CHECK(member_fails_with<const char*>(text_type));
  STATIC_CHECK(member_fails_with<std::string_view>(text_type));
  STATIC_CHECK(member_fails_with<std::wstring>(text_type));
  STATIC_CHECK(member_fails_with<const int>(read_only));
  STATIC_CHECK(member_fails_with<const std::string>(read_only));
  STATIC_CHECK(member_fails_with<const Step>(read_only));
  STATIC_CHECK(member_fails_with<std::chrono::steady_clock::time_point>(chrono_type));
  STATIC_CHECK(member_fails_with<std::chrono::duration<int, std::ratio<1, 3>>>(chrono_type));
  STATIC_CHECK(member_fails_with<std::optional<std::optional<int>>>(null_twice));
  STATIC_CHECK(member_fails_with<std::map<Colour, std::optional<int>>>(null_twice));
  STATIC_CHECK(member_fails_with<std::set<Aliased>>(aliased_enumerators));
  STATIC_CHECK(fails_with<Nothing>(no_enumerators, "Nothing"));
}

struct Hiding : Cat {
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Hiding, (Cat), (name))

struct TwoBases : Cat, Dog {};
BOOST_DESCRIBE_STRUCT(TwoBases, (Cat, Dog), ())

struct Renamed : Cat, Dog {};
BOOST_DESCRIBE_STRUCT(Renamed, (Cat, Dog), ())
STRICTLY_ANNOTATE(Renamed, field<&Dog::name>{.name = "dog"})

struct Secretive : private Cat {};
BOOST_DESCRIBE_STRUCT(Secretive, (Cat), ())

struct OnUndescribed : Undescribed {};
BOOST_DESCRIBE_STRUCT(OnUndescribed, (Undescribed), ())

template <class Last>
struct Forgetful {
  std::optional<int> first;
  std::array<int, 2> second;
  Last last;
  BOOST_DESCRIBE_CLASS(Forgetful, (), (first, second), (), ())
};

struct Baseless : Cat {
  int lives;
};
BOOST_DESCRIBE_STRUCT(Baseless, (), (lives))

struct MixedIn : Empty {
  int count;
};
BOOST_DESCRIBE_STRUCT(MixedIn, (), (count))

struct Cached {
  int key, cache;
};
BOOST_DESCRIBE_STRUCT(Cached, (), (key))
STRICTLY_ANNOTATE(Cached, about{.omits_members = true})

struct Misplaced {
  int key, cache;
};
BOOST_DESCRIBE_STRUCT(Misplaced, (), (key))
STRICTLY_ANNOTATE(Misplaced, about{.omits_members = true}, field<&Misplaced::cache>{.minimum = 0})

template <class... Last>
constexpr bool finds_omitted = ((detail::problem_of<Forgetful<Last>>.cause == omitted_member) && ...);

TEST_CASE("a description that differs from its struct is caught") {
  STATIC_CHECK(fails_with<Hiding>(repeated_name, "Hiding", "name"));
  STATIC_CHECK(fails_with<TwoBases>(repeated_name, "TwoBases", "name"));
  STATIC_CHECK(fails_with<Secretive>(bad_base, "Secretive", "Cat"));
  STATIC_CHECK(fails_with<OnUndescribed>(undescribed_class, "Undescribed"));
  STATIC_CHECK(fails_with<Baseless>(omitted_member, "Baseless"));
  STATIC_CHECK(fails_with<Misplaced>(unlisted_subject, "Misplaced"));
  STATIC_CHECK(finds_omitted<int, std::string, std::vector<int>, std::optional<std::string>, Step,
                             std::variant<int, std::string>, std::unique_ptr<int>>);
  CHECK(part_of(schema<Renamed>, "/required") == R"(["name","dog"])");
  CHECK(part_of(schema<MixedIn>, "/required") == R"(["count"])");
  CHECK(part_of(schema<Cached>, "/required") == R"(["key"])");
}

#define STRICTLY_TEST_FAULT(Name, wanted, Member, ...)       \
  struct Name {                                              \
    Member member;                                           \
  };                                                         \
  BOOST_DESCRIBE_STRUCT(Name, (), (member))                  \
  STRICTLY_ANNOTATE(Name, field<&Name::member>{__VA_ARGS__}) \
  static_assert(detail::problem_of<Name>.cause == wanted &&  \
                (wanted == ok || fails_with<Name>(wanted, #Name, "member")));

STRICTLY_TEST_FAULT(Crossed, unsatisfiable, int, .minimum = 5, .maximum = 4)
STRICTLY_TEST_FAULT(NoInteger, unsatisfiable, int, .minimum = 0.25, .maximum = 0.75)
STRICTLY_TEST_FAULT(PastType, unsatisfiable, std::uint8_t, .minimum = 256)
STRICTLY_TEST_FAULT(NoMultiple, unsatisfiable, int, .minimum = 1, .maximum = 6, .multiple_of = 7)
STRICTLY_TEST_FAULT(ZeroStep, bad_step, double, .multiple_of = 0)
STRICTLY_TEST_FAULT(Infinite, not_finite, double, .maximum = std::numeric_limits<double>::infinity())
STRICTLY_TEST_FAULT(NotANumber, not_finite, double, .maximum = std::numeric_limits<double>::quiet_NaN())
STRICTLY_TEST_FAULT(ShortDate, unsatisfiable, std::string, .format = "date", .max_length = 9)
STRICTLY_TEST_FAULT(InOptional, unsatisfiable, std::optional<std::string>, .min_length = 3, .max_length = 2)
STRICTLY_TEST_FAULT(Unclosed, bad_pattern, std::vector<std::string>, .items = {.pattern = "[a-z"})
STRICTLY_TEST_FAULT(BackReference, bad_pattern, std::string, .pattern = R"((a)\1)")
STRICTLY_TEST_FAULT(Misspelt, bad_format, std::string, .format = "e-mail")
STRICTLY_TEST_FAULT(TwoFormats, stated_twice, std::chrono::year_month_day, .format = "time")
STRICTLY_TEST_FAULT(Counts, unsatisfiable, std::vector<int>, .min_items = 3, .max_items = 2)
STRICTLY_TEST_FAULT(FewColours, unsatisfiable, std::set<Colour>, .min_items = 4)
STRICTLY_TEST_FAULT(AllColours, ok, std::set<Colour>, .min_items = 3)
STRICTLY_TEST_FAULT(FewDigits, unsatisfiable, std::set<int>, .min_items = 4,
                    .items = {.minimum = -1.5, .exclusive_maximum = 2})
STRICTLY_TEST_FAULT(AllDigits, ok, std::set<int>, .min_items = 3,
                    .items = {.minimum = -1.5, .exclusive_maximum = 2})
STRICTLY_TEST_FAULT(Endless, endless, std::vector<Endless>, .min_items = 1)
STRICTLY_TEST_FAULT(Ending, ok, std::vector<std::unique_ptr<Ending>>, .min_items = 1)

#undef STRICTLY_TEST_FAULT

}  // namespace strictly::test::type_problems
