# Each folder of Catch2 files is one program built from one translation unit, so that the library's
# inline code is compiled once a folder. Target: unit_tests. Label: unit.

add_library(test_prelude OBJECT support/prelude.cpp)
target_link_libraries(test_prelude PRIVATE strictly_test_support)
target_precompile_headers(test_prelude PRIVATE support/prelude.hpp)

add_custom_target(unit_tests)
file(GLOB areas RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *)
list(REMOVE_ITEM areas fuzz must_fail package support)
foreach(area IN LISTS areas)
  file(GLOB sources CONFIGURE_DEPENDS ${area}/*.cpp)
  strictly_libraries_for(libraries ${sources})
  if(sources AND libraries)
    add_executable(test_${area} ${sources})
    set_target_properties(test_${area} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    target_link_libraries(test_${area} PRIVATE strictly_test_support ${libraries})
    target_precompile_headers(test_${area} REUSE_FROM test_prelude)
    add_dependencies(unit_tests test_${area})
    add_test(NAME unit.${area} COMMAND test_${area})
    set_tests_properties(unit.${area} PROPERTIES LABELS unit SKIP_RETURN_CODE 4)  # 4: all were skipped
  endif()
endforeach()
