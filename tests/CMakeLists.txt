find_package(Catch2 3.16 CONFIG REQUIRED)

add_library(strictly_test_support INTERFACE)
target_include_directories(strictly_test_support INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(strictly_test_support INTERFACE strictly::compiled Catch2::Catch2WithMain)

include(unit_tests.cmake)
include(compile_tests.cmake)
include(fuzz/targets.cmake)

# The long runs: whole corpora, the outside judge, a real model, servers.
add_compile_options(-O2)
file(GLOB check_lists CONFIGURE_DEPENDS */checks.cmake)
foreach(check_list IN LISTS check_lists)
  include(${check_list})
endforeach()

get_directory_property(all_tests TESTS)
foreach(variable STRICTLY_DATA_DIR STRICTLY_MODEL)
  if(${variable})
    set_property(TEST ${all_tests} APPEND PROPERTY ENVIRONMENT ${variable}=${${variable}})
  endif()
endforeach()
