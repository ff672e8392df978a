# Shared by the source tree, the installed package and the Conan package.

# Defines strictly::compiled, which builds the engine once, as a static library of the project that uses it. It so
# gets that project's compiler, standard library and flags. Nothing is built unless a target links it.
#
# The arguments name the files to compile, relative to <strictly/>. Each becomes an object. The default is src.hpp,
# which holds them all.
function(strictly_add_compiled)
  if(TARGET strictly::compiled)
    return()
  endif()
  if(NOT ARGN)
    set(ARGN src.hpp)
  endif()

  add_library(strictly_compiled STATIC EXCLUDE_FROM_ALL)
  foreach(file IN LISTS ARGN)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/strictly_compiled/${file}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "#include <strictly/${file}>\n")
    target_sources(strictly_compiled PRIVATE ${source})
  endforeach()
  target_link_libraries(strictly_compiled PUBLIC strictly::strictly)
  target_compile_features(strictly_compiled PUBLIC cxx_std_23)
  target_compile_definitions(strictly_compiled PUBLIC STRICTLY_SEPARATE_COMPILATION)
  # The code can go into a shared library. Without the option, GCC would then not inline one of its functions
  # into another.
  set_target_properties(strictly_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_SCAN_FOR_MODULES OFF)
  target_compile_options(strictly_compiled PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)

  # An imported target, unlike an alias, lets a library that links it export itself.
  add_library(strictly::compiled INTERFACE IMPORTED GLOBAL)
  target_link_libraries(strictly::compiled INTERFACE strictly_compiled)
endfunction()

# A package includes this file after its own targets, and nothing calls the function for it.
if(TARGET strictly::strictly)
  strictly_add_compiled()
endif()
