// expect: OpenAI takes at most 10 levels of nesting
#include <strictly/schema.hpp>

// A tuple travels as an object.
template <class T>
using four_levels = std::tuple<std::tuple<std::tuple<std::tuple<T>>>>;

const auto text = strictly::response_format<four_levels<four_levels<four_levels<bool>>>>;
