// expect: a tool takes one described struct
#include <strictly/chat/tools/tool.hpp>

const auto add = strictly::tool<"add">([](int a, int b) { return a + b; });
