// expect: a tool's name has 1 to 64 letters
#include <strictly/chat/tools/tool.hpp>

const auto spaced = strictly::tool<"find order">([] {});
