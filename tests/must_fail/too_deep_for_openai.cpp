// expect: strictly: OpenAI takes at most 10 levels of nesting
#include <strictly/schema.hpp>

template <class T>
using two_levels = std::array<std::array<T, 1>, 1>;

const auto text = strictly::response_format<two_levels<two_levels<two_levels<two_levels<two_levels<bool>>>>>>;
