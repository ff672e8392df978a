# Tests that only run the compiler's front end. Labels: must_fail, docs.

set(include_dirs $<TARGET_PROPERTY:Boost::json,INTERFACE_INCLUDE_DIRECTORIES>)
foreach(component strictly::llama strictly::curl)
  if(TARGET ${component})
    list(APPEND include_dirs $<TARGET_PROPERTY:${component},INTERFACE_INCLUDE_DIRECTORIES>)
  endif()
endforeach()
list(JOIN include_dirs "$<SEMICOLON>" include_dirs)
# Naming /usr/include again would break the standard library's #include_next.
set(system_dirs "$<FILTER:${include_dirs},EXCLUDE,^(/usr/include|${PROJECT_SOURCE_DIR}/include)$>")
separate_arguments(user_flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
# Under separate compilation the headers are quicker to read, and they bring in less that a file might rely on.
set(compile ${CMAKE_CXX_COMPILER} ${user_flags} -std=c++${CMAKE_CXX_STANDARD} ${strictly_warnings}
    -DSTRICTLY_SEPARATE_COMPILATION -I${PROJECT_SOURCE_DIR}/include
    "$<$<BOOL:${system_dirs}>:-isystem$<JOIN:${system_dirs},$<SEMICOLON>-isystem>>")

# Each file in must_fail/ starts with "// expect: TEXT", and the compiler must print that text.
file(GLOB sources CONFIGURE_DEPENDS must_fail/*.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_test(NAME must_fail.${name} COMMAND_EXPAND_LISTS
           COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -P ${CMAKE_CURRENT_SOURCE_DIR}/must_fail/expect.cmake
                   -- ${compile})
  set_tests_properties(must_fail.${name} PROPERTIES LABELS must_fail)
endforeach()

# Each ```cpp block of the manual is a whole translation unit.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  file(READ ${page} rest)
  set(number 0)
  while(rest MATCHES "\n```cpp\n(.*)")
    set(rest "${CMAKE_MATCH_1}")
    string(FIND "${rest}" "\n```" length)
    string(SUBSTRING "${rest}" 0 ${length} sample)
    math(EXPR number "${number} + 1")
    set(source ${CMAKE_CURRENT_BINARY_DIR}/docs/${name}_${number}.cpp)
    file(WRITE ${source} "${sample}\n")
    strictly_libraries_for(libraries ${source})
    if(libraries)
      add_test(NAME docs.${name}_${number} COMMAND_EXPAND_LISTS
               COMMAND ${compile} -Wno-unused -fsyntax-only ${source})
      set_tests_properties(docs.${name}_${number} PROPERTIES LABELS docs)
    endif()
  endwhile()
endforeach()
