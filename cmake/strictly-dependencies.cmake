# Shared by the source tree and the installed package. Further arguments go to find_package.
# A target that the parent project already has, such as a vendored Boost or llama.cpp, is used as it is.

macro(strictly_find_dependencies)
  if(NOT TARGET Boost::json)
    find_package(Boost 1.81 CONFIG ${ARGN} COMPONENTS json)
  endif()
  find_package(Threads ${ARGN})
endmacro()

# Defines strictly::<component> if the library behind it is found.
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
