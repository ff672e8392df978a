# A user's project. run.sh copies it out of the checkout, beside the README's first program.
cmake_minimum_required(VERSION 3.21)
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
target_link_libraries(first PRIVATE strictly::strictly)

if(COMPONENTS)
  add_executable(components components.cpp)
  target_link_libraries(components PRIVATE strictly::llama strictly::curl)
endif()

enable_testing()
