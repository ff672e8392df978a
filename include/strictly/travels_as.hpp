#pragma once

namespace strictly {

// Specialise this to let a type of your own travel as one that the library knows:
//
//   template <>
//   struct strictly::travels_as<Uuid> {
//     using type = std::string;
//     static constexpr auto constraints = options<type>{.format = "uuid"};  // may be left out
//     static type to_wire(const Uuid&);
//     static Uuid from_wire(type);  // or std::optional<Uuid>
//   };
template <class T>
struct travels_as {};

}  // namespace strictly
