// CMake precompiles prelude.hpp for a target, and a target needs a source file.
