# cmake -DSOURCE=file.cpp -P expect.cmake -- compiler flags...
# Passes if the build fails with the text that the file's first line names.

file(STRINGS ${SOURCE} first_line LIMIT_COUNT 1 ENCODING UTF-8)
if(NOT first_line MATCHES "^// expect: (.+)$")
  message(FATAL_ERROR "${SOURCE} must start with '// expect: TEXT'")
endif()
string(REPLACE "\\;" ";" expected "${CMAKE_MATCH_1}")

math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE 5 ${last})
  list(APPEND compile "${CMAKE_ARGV${index}}")
endforeach()

execute_process(COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C ${compile} -fsyntax-only ${SOURCE}
                RESULT_VARIABLE status ERROR_VARIABLE output)
string(FIND "${output}" "${expected}" position)
if(status EQUAL 0 OR position EQUAL -1)
  message(FATAL_ERROR "Expected the build to fail with '${expected}'. The compiler said:\n${output}")
endif()
