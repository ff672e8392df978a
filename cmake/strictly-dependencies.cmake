# Shared by the source tree and the installed package.
# A target that the parent project already has, such as a vendored Boost or llama.cpp, is used as it is.

# Finds Boost and threads. Sets `problem` to a message if one is missing or the compiler is too old, and else
# to nothing. <strictly/detail/core/toolchain.hpp> checks the same versions for builds without CMake.
function(strictly_find_dependencies problem)
  if(NOT TARGET Boost::json)
    find_package(Boost 1.91 CONFIG QUIET COMPONENTS json)
  endif()
  find_package(Threads QUIET)

  set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  if((CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
     OR (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22))
    set(text "strictly needs GCC 16, Clang 22 or later, but ${CMAKE_CXX_COMPILER} is ${compiler}.")
  elseif(NOT TARGET Boost::json)
    set(text "strictly needs Boost 1.91 or later with Boost.JSON. Add its folder to CMAKE_PREFIX_PATH.")
  elseif(NOT TARGET Threads::Threads)
    set(text "strictly needs a thread library, and CMake found none.")
  else()
    set(text "")
  endif()
  set(${problem} "${text}" PARENT_SCOPE)
endfunction()

# Defines strictly::<component> if the library behind it is found. Further arguments go to find_package.
function(strictly_add_component component)
  if(component STREQUAL "llama")
    set(package llama)
    set(library llama)
  elseif(component STREQUAL "curl")
    set(package CURL)
    set(library CURL::libcurl)
  else()
    return()
  endif()
  if(NOT TARGET ${library})
    find_package(${package} ${ARGN})
  endif()
  if(TARGET ${library} AND NOT TARGET strictly::${component})
    add_library(strictly::${component} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(strictly::${component} INTERFACE strictly::strictly ${library})
  endif()
endfunction()
