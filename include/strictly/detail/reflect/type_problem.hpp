#pragma once

#include <string_view>

#include <strictly/detail/core/build_problem.hpp>

// Each reason why a type cannot be used, as the programmer is told it.

namespace strictly::detail::type_fault {

inline constexpr std::string_view ok;

inline constexpr std::string_view unsupported =
    "unsupported type; use bool, an integer, float, double, std::string, a standard container or a described "
    "type, or specialise strictly::travels_as";
inline constexpr std::string_view undescribed_class =
    "unsupported type; use BOOST_DESCRIBE_STRUCT on it and its bases, or specialise strictly::travels_as";
inline constexpr std::string_view undescribed_enum = "unsupported enum; use BOOST_DESCRIBE_ENUM on it";
inline constexpr std::string_view raw_pointer =
    "unsupported pointer; use std::unique_ptr with its default deleter, or std::optional";
inline constexpr std::string_view c_array = "unsupported C array; use std::array or std::vector";
inline constexpr std::string_view text_type =
    "unsupported character or text type; use std::string, or std::int8_t for a number";
inline constexpr std::string_view read_only =
    "unsupported const or volatile member, which cannot be filled; use the plain type";
inline constexpr std::string_view chrono_type =
    "unsupported clock or period; use std::chrono::sys_time or a standard duration";

inline constexpr std::string_view bad_base =
    "a base is private, protected or inherited twice; use a member or a virtual base";
inline constexpr std::string_view repeated_name =
    "a name is repeated or hides one in a base; rename one, or use .name";
inline constexpr std::string_view omitted_member =
    "BOOST_DESCRIBE_STRUCT leaves out a member or base; list it, or use about{.omits_members = true}";
inline constexpr std::string_view null_twice =
    "null would have two meanings; use one optional, or put the inner value in a struct";
inline constexpr std::string_view endless =
    "every value of this type must hold another, so none ends; allow an empty container";
inline constexpr std::string_view no_enumerators = "the enum lists no enumerator, so no value can satisfy it";
inline constexpr std::string_view aliased_enumerators =
    "two listed enumerators are one value, so a set or map could repeat it; list one";

inline constexpr std::string_view unlisted_subject =
    "an annotation is for a member or enumerator that this type's description does not list; list it, or "
    "annotate the type that has it";
inline constexpr std::string_view idle_annotation =
    "an option cannot apply to this type and would be lost; remove it, or annotate the type that travels";
inline constexpr std::string_view stated_twice =
    "the value has a pattern or format already, from its type or a base; use one";
inline constexpr std::string_view not_finite = "a bound is not finite; leave it out";
inline constexpr std::string_view bad_step = ".multiple_of must be above zero and have at most 18 digits";
inline constexpr std::string_view unsatisfiable =
    "no value of this type can satisfy its constraints; loosen them";
inline constexpr std::string_view bad_pattern = "bad .pattern; use ECMA-262 syntax without back-references";
inline constexpr std::string_view bad_format =
    "bad .format; use one that JSON Schema defines, such as date-time, email, uuid or uri";
inline constexpr std::string_view lookaround_in_gbnf =
    "GBNF cannot say lookaround, anchors under (?m) or \\b under (?i); rewrite the .pattern, or use "
    "strictly::decoder";

}  // namespace strictly::detail::type_fault
