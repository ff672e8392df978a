// expect: two tools of a toolbox have the same name
#include <strictly/chat/tools/toolbox.hpp>

const strictly::toolbox tools{strictly::tool<"find">([] {}), strictly::tool<"find">([] {})};
