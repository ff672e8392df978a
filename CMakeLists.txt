cmake_minimum_required(VERSION 4.4)
project(strictly VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Typed, structured output from language models")

option(STRICTLY_WITH_LLAMA "Define strictly::llama, which needs llama.cpp" OFF)
option(STRICTLY_WITH_CURL "Define strictly::curl, which needs libcurl" OFF)
option(STRICTLY_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
option(STRICTLY_BUILD_EXAMPLES "Build the examples" OFF)
option(STRICTLY_BUILD_TESTS "Build the tests, which need Catch2 3" OFF)
option(STRICTLY_BUILD_BENCHMARKS "Build the benchmarks" OFF)

include(GNUInstallDirs)
include(cmake/strictly-dependencies.cmake)
include(cmake/strictly-compiled.cmake)

strictly_find_dependencies(problem)
if(problem)
  message(FATAL_ERROR "${problem}")
endif()

add_library(strictly INTERFACE)
add_library(strictly::strictly ALIAS strictly)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.hpp include/*.ipp)
target_sources(strictly INTERFACE FILE_SET HEADERS BASE_DIRS include FILES ${headers})
target_compile_features(strictly INTERFACE cxx_std_23)
target_link_libraries(strictly INTERFACE Boost::json Threads::Threads)

if(STRICTLY_WITH_LLAMA)
  strictly_add_component(llama REQUIRED)
endif()
if(STRICTLY_WITH_CURL)
  strictly_add_component(curl REQUIRED)
endif()

if(STRICTLY_INSTALL)
  include(cmake/install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/development.cmake)
else()
  strictly_add_compiled()
endif()
