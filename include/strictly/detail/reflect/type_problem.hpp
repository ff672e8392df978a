#pragma once

#include <cstdint>
#include <string_view>

#include <strictly/detail/core/build_problem.hpp>
#include <strictly/detail/core/static_text.hpp>

namespace strictly::detail {

enum class type_fault : std::uint8_t {
  ok,
  unsupported,
  undescribed_class,
  undescribed_enum,
  raw_pointer,
  c_array,
  text_type,
  read_only,
  chrono_type,
  bad_base,
  repeated_name,
  omitted_member,
  unlisted_subject,
  idle_annotation,
  null_twice,
  stated_twice,
  not_finite,
  bad_step,
  unsatisfiable,
  endless,
  no_enumerators,
  aliased_enumerators,
  bad_pattern,
  bad_format,
};

struct type_problem {
  type_fault fault = type_fault::ok;
  type_place place{};
  std::string_view cause{};  // of a bad pattern or format
};

// Compilers print template arguments, so these put the culprit into the message.
template <fixed_string Type>
struct in_type {};
template <fixed_string Member>
struct at_member {};
template <fixed_string Cause>
struct because {};

template <bool Holds, class... Culprit>
inline constexpr bool rule_holds = Holds;

// Not constexpr, so the compiler instantiates it last and nothing else fails because of it.
template <type_fault Fault, class... Culprit>
void report_type_problem() {
  using enum type_fault;
  static_assert(rule_holds<Fault != unsupported, Culprit...>,
                "strictly: unsupported type; use bool, an integer, float, double, std::string, a standard "
                "container or a described type, or specialise strictly::travels_as");
  static_assert(rule_holds<Fault != undescribed_class, Culprit...>,
                "strictly: unsupported type; use BOOST_DESCRIBE_STRUCT on it and its bases, or specialise "
                "strictly::travels_as");
  static_assert(rule_holds<Fault != undescribed_enum, Culprit...>,
                "strictly: unsupported enum; use BOOST_DESCRIBE_ENUM on it");
  static_assert(
      rule_holds<Fault != raw_pointer, Culprit...>,
      "strictly: unsupported pointer; use std::unique_ptr with its default deleter, or std::optional");
  static_assert(rule_holds<Fault != c_array, Culprit...>,
                "strictly: unsupported C array; use std::array or std::vector");
  static_assert(rule_holds<Fault != text_type, Culprit...>,
                "strictly: unsupported character or text type; use std::string, or std::int8_t for a number");
  static_assert(rule_holds<Fault != read_only, Culprit...>,
                "strictly: unsupported const or volatile member, which cannot be filled; use the plain type");
  static_assert(rule_holds<Fault != chrono_type, Culprit...>,
                "strictly: unsupported clock or period; use std::chrono::sys_time or a standard duration");
  static_assert(rule_holds<Fault != bad_base, Culprit...>,
                "strictly: a base is private, protected or inherited twice; use a member or a virtual base");
  static_assert(rule_holds<Fault != repeated_name, Culprit...>,
                "strictly: a name is repeated or hides one in a base; rename one, or use .name");
  static_assert(rule_holds<Fault != omitted_member, Culprit...>,
                "strictly: BOOST_DESCRIBE_STRUCT leaves out a member or base; list it, or use "
                "about{.omits_members = true}");
  static_assert(rule_holds<Fault != unlisted_subject, Culprit...>,
                "strictly: an annotation is for a member or enumerator that this type's description does not "
                "list; list it, or annotate the type that has it");
  static_assert(rule_holds<Fault != idle_annotation, Culprit...>,
                "strictly: an option cannot apply to this type and would be lost; remove it, or annotate the "
                "type that travels");
  static_assert(
      rule_holds<Fault != null_twice, Culprit...>,
      "strictly: null would have two meanings; use one optional, or put the inner value in a struct");
  static_assert(rule_holds<Fault != stated_twice, Culprit...>,
                "strictly: the value has a pattern or format already, from its type or a base; use one");
  static_assert(rule_holds<Fault != not_finite, Culprit...>, "strictly: a bound is not finite; leave it out");
  static_assert(rule_holds<Fault != bad_step, Culprit...>,
                "strictly: .multiple_of must be above zero and have at most 18 digits");
  static_assert(rule_holds<Fault != unsatisfiable, Culprit...>,
                "strictly: no value of this type can satisfy its constraints; loosen them");
  static_assert(
      rule_holds<Fault != endless, Culprit...>,
      "strictly: every value of this type must hold another, so none ends; allow an empty container");
  static_assert(rule_holds<Fault != no_enumerators, Culprit...>,
                "strictly: the enum lists no enumerator, so no value can satisfy it");
  static_assert(rule_holds<Fault != aliased_enumerators, Culprit...>,
                "strictly: two listed enumerators are one value, so a set or map could repeat it; list one");
  static_assert(rule_holds<Fault != bad_pattern, Culprit...>,
                "strictly: bad .pattern; use ECMA-262 syntax without lookaround or back-references");
  static_assert(
      rule_holds<Fault != bad_format, Culprit...>,
      "strictly: bad .format; use date-time, time, date, duration, email, hostname, ipv4, ipv6, uuid, "
      "uri or uri-reference");
}

// Fails the build, with one message, if `Problem` has a fault.
template <const type_problem& Problem>
constexpr bool require_no_type_problem() {
  if constexpr (Problem.fault != type_fault::ok) {
    using type = in_type<fixed_string<Problem.place.type.size() + 1>{Problem.place.type}>;
    using member = at_member<fixed_string<Problem.place.member.size() + 1>{Problem.place.member}>;
    if constexpr (Problem.cause.empty()) {
      static_cast<void>(&report_type_problem<Problem.fault, type, member>);
    } else {
      using cause = because<fixed_string<Problem.cause.size() + 1>{Problem.cause}>;
      static_cast<void>(&report_type_problem<Problem.fault, type, member, cause>);
    }
  }
  return Problem.fault == type_fault::ok;
}

}  // namespace strictly::detail
