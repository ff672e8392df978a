#pragma once

namespace strictly {

// Specialise this, before the type's first use, to give a type of your own the JSON form of one that the
// library knows:
//
//   template <>
//   struct strictly::travels_as<Uuid> {
//     using type = std::string;
//     static constexpr auto constraints = options<type>{.format = "uuid"};  // may be left out
//     static type to_wire(const Uuid&);
//     static Uuid from_wire(type);  // or std::optional<Uuid>
//   };
//
// `from_wire` gets only values that meet the constraints. If it throws or returns an empty optional, the
// outcome is an error. To be parsed, the type needs a default constructor.
template <class T>
struct travels_as {};

}  // namespace strictly
