#pragma once

#include <type_traits>

#include <boost/describe/bases.hpp>
#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>

#include <strictly/detail/core/static_text.hpp>

// These take the arguments of BOOST_DESCRIBE_STRUCT and BOOST_DESCRIBE_ENUM, with up to 1,300 names in place
// of 64. They stand in the namespace of the type.
#define STRICTLY_DESCRIBE_STRUCT(Type, Bases, Members)                                                  \
  [[maybe_unused]] inline ::boost::mp11::mp_list<STRICTLY_DETAIL_UNPACK Bases> strictly_bases(Type**) { \
    return {};                                                                                          \
  }                                                                                                     \
  [[maybe_unused]] inline auto strictly_members(Type**) {                                               \
    return ::boost::mp11::mp_rest<::boost::mp11::mp_list<void STRICTLY_DETAIL_EACH(                     \
        STRICTLY_DETAIL_MEMBER, Type, STRICTLY_DETAIL_UNPACK Members)>>{};                              \
  }

#define STRICTLY_DESCRIBE_ENUM(Type, ...)                                                                    \
  [[maybe_unused]] inline auto strictly_members(Type**) {                                                    \
    return ::boost::mp11::mp_rest<                                                                           \
        ::boost::mp11::mp_list<void STRICTLY_DETAIL_EACH(STRICTLY_DETAIL_ENUMERATOR, Type, __VA_ARGS__)>>{}; \
  }

#define STRICTLY_DETAIL_MEMBER(Type, ...) \
  __VA_OPT__(, ::strictly::detail::listed_member<&Type::__VA_ARGS__, #__VA_ARGS__>)
#define STRICTLY_DETAIL_ENUMERATOR(Type, ...) \
  __VA_OPT__(, ::strictly::detail::listed_enumerator<Type::__VA_ARGS__, #__VA_ARGS__>)

// Applies the macro `each` to every name. The preprocessor has no loops, so the SCAN macros make it read the
// text again and again, and each reading expands the next sixteen names. One name at a time would be slow for
// long lists. The list is padded with empty arguments, for which `each` gives nothing.
#define STRICTLY_DETAIL_EACH(each, Type, ...) \
  STRICTLY_DETAIL_SCAN64(STRICTLY_DETAIL_PAD(each, Type, __VA_ARGS__))
#define STRICTLY_DETAIL_PAD(each, Type, ...) \
  STRICTLY_DETAIL_SIXTEEN(each, Type, __VA_ARGS__, , , , , , , , , , , , , , , , , )
#define STRICTLY_DETAIL_SIXTEEN(each, T, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, next, ...)  \
  each(T, a) each(T, b) each(T, c) each(T, d) each(T, e) each(T, f) each(T, g) each(T, h) each(T, i) \
      each(T, j) each(T, k) each(T, l) each(T, m) each(T, n) each(T, o) each(T, p)                   \
          STRICTLY_DETAIL_MORE((each, T, next, __VA_ARGS__), next)
#define STRICTLY_DETAIL_MORE(rest, ...) __VA_OPT__(STRICTLY_DETAIL_AGAIN STRICTLY_DETAIL_PARENS rest)
#define STRICTLY_DETAIL_AGAIN() STRICTLY_DETAIL_SIXTEEN
#define STRICTLY_DETAIL_PARENS ()
#define STRICTLY_DETAIL_SCAN64(...) \
  STRICTLY_DETAIL_SCAN16(STRICTLY_DETAIL_SCAN16(STRICTLY_DETAIL_SCAN16(STRICTLY_DETAIL_SCAN16(__VA_ARGS__))))
#define STRICTLY_DETAIL_SCAN16(...) \
  STRICTLY_DETAIL_SCAN4(STRICTLY_DETAIL_SCAN4(STRICTLY_DETAIL_SCAN4(STRICTLY_DETAIL_SCAN4(__VA_ARGS__))))
#define STRICTLY_DETAIL_SCAN4(...) \
  STRICTLY_DETAIL_SCAN(STRICTLY_DETAIL_SCAN(STRICTLY_DETAIL_SCAN(STRICTLY_DETAIL_SCAN(__VA_ARGS__))))
#define STRICTLY_DETAIL_SCAN(...) __VA_ARGS__
#define STRICTLY_DETAIL_UNPACK(...) __VA_ARGS__

namespace strictly::detail {

namespace mp11 = boost::mp11;

template <auto Pointer, fixed_string Name>
struct listed_member {
  static constexpr auto pointer = Pointer;
  static constexpr const char* name = Name.text;
};

template <auto Value, fixed_string Name>
struct listed_enumerator {
  static constexpr auto value = Value;
  static constexpr const char* name = Name.text;
};

// Described by one of the macros above.
template <class T>
concept listed = requires(T** type) { strictly_members(type); };

template <class T>
concept described_class =
    std::is_class_v<T> && (listed<T> || boost::describe::has_describe_members<T>::value);

template <class T>
concept described_enum =
    std::is_enum_v<T> && (listed<T> || boost::describe::has_describe_enumerators<T>::value);

template <class Descriptor>
using described_base = typename Descriptor::type;

// The direct bases and own members of `T`, as listed by our macros or by those of Boost.Describe.
template <class T>
struct listing {
  using bases = mp11::mp_list<>;
  using members = mp11::mp_list<>;
};

template <class T>
  requires(described_class<T> && !listed<T>)
struct listing<T> {
  using bases = mp11::mp_rename<
      mp11::mp_transform<described_base, boost::describe::describe_bases<T, boost::describe::mod_any_access>>,
      mp11::mp_list>;
  using members =
      mp11::mp_rename<boost::describe::describe_members<T, boost::describe::mod_any_access>, mp11::mp_list>;
};

template <class T>
  requires(described_class<T> && listed<T>)
struct listing<T> {
  using bases = decltype(strictly_bases(static_cast<T**>(nullptr)));
  using members = decltype(strictly_members(static_cast<T**>(nullptr)));
};

template <class T>
  requires(described_enum<T> && !listed<T>)
struct listing<T> {
  using members = mp11::mp_rename<boost::describe::describe_enumerators<T>, mp11::mp_list>;
};

template <class T>
  requires(described_enum<T> && listed<T>)
struct listing<T> {
  using members = decltype(strictly_members(static_cast<T**>(nullptr)));
};

// `T` and all its bases, bases first. Describe's own `mod_inherited` compares every pair of names in
// templates, which takes seconds for a few hundred members.
template <class T, class Bases = typename listing<T>::bases>
struct lineage;

template <class T>
struct lineage<T, mp11::mp_list<>> {
  using type = mp11::mp_list<T>;
};

template <class T, class... Bases>
struct lineage<T, mp11::mp_list<Bases...>> {
  using type = mp11::mp_unique<mp11::mp_append<typename lineage<Bases>::type..., mp11::mp_list<T>>>;
};

template <class T>
using own_members = typename listing<T>::members;

// Descriptors with `pointer` and `name`, inherited members first.
template <class T>
using members_of =
    mp11::mp_apply<mp11::mp_append, mp11::mp_transform<own_members, typename lineage<T>::type>>;

template <class Pointer>
struct pointer_to_member;

template <class Member, class Class>
struct pointer_to_member<Member Class::*> {
  using type = Member;
};

template <auto Pointer>
using pointee_of = typename pointer_to_member<decltype(Pointer)>::type;

template <class Descriptor>
using member_type = typename pointer_to_member<std::remove_const_t<decltype(Descriptor::pointer)>>::type;

}  // namespace strictly::detail
