# A user's project. run.sh copies it out of the checkout, beside the README's first program.
cmake_minimum_required(VERSION 4.4)
project(consumer CXX)

if(ROUTE STREQUAL "fetch_content")
  include(FetchContent)
  FetchContent_Declare(strictly GIT_REPOSITORY ${STRICTLY_SOURCE} GIT_TAG HEAD)
  FetchContent_MakeAvailable(strictly)
elseif(ROUTE STREQUAL "subdirectory")
  add_subdirectory(${STRICTLY_SOURCE} strictly)
else()
  find_package(strictly 0.2 CONFIG QUIET)
  if(strictly_FOUND)
    message(FATAL_ERROR "Version ${strictly_VERSION} was taken for 0.2")
  endif()
  find_package(strictly 0.1 CONFIG REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(first first.cpp)
target_link_libraries(first PRIVATE strictly::${MODE})

# This one must not link: first.cpp is header-only, and the engine's own source is not.
add_library(header_only OBJECT EXCLUDE_FROM_ALL first.cpp)
target_link_libraries(header_only PRIVATE strictly::strictly)
file(WRITE ${CMAKE_BINARY_DIR}/separate.cpp "#include <strictly/grammar.hpp>")
add_executable(mixed EXCLUDE_FROM_ALL $<TARGET_OBJECTS:header_only> ${CMAKE_BINARY_DIR}/separate.cpp)
target_link_libraries(mixed PRIVATE strictly::compiled)

if(COMPONENTS)
  add_executable(components components.cpp)
  target_link_libraries(components PRIVATE strictly::llama strictly::curl)
endif()

enable_testing()
