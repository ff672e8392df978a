#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <boost/json.hpp>

#include <strictly/schema.hpp>

namespace strictly::test {

// The compact text of a part of some JSON, by JSON Pointer. Boost.JSON keeps the order of keys.
inline std::string part_of(std::string_view json, std::string_view pointer) {
  return boost::json::serialize(boost::json::parse(json).at_pointer(pointer));
}

template <class T>
struct holder {
  T member;
  BOOST_DESCRIBE_CLASS(holder, (), (member), (), ())
};

// The schema of a member of type `T`, cut from the text so that numbers keep their spelling.
template <class T, dialect Dialect = dialect::openai>
constexpr std::string_view member_schema() {
  constexpr std::string_view head = R"({"type":"object","properties":{"member":)";
  const std::string_view text = schema<holder<T>, Dialect>;
  return text.substr(head.size(), text.rfind(R"(},"required":["member"])") - head.size());
}

// Why `T` would fail the build, asked without failing it.
template <class T>
constexpr bool fails_with(std::string_view fault, std::string_view type, std::string_view member = {}) {
  const detail::build_problem& problem = detail::problem_of<T>;
  return problem.cause == fault && problem.place.type == type && problem.place.member == member;
}

template <class T>
constexpr bool member_fails_with(std::string_view fault) {
  const detail::build_problem& problem = detail::problem_of<holder<T>>;
  return problem.cause == fault && problem.place.member == "member";
}

}  // namespace strictly::test
