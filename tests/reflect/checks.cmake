# Unoptimised, so that no template is inlined away before the linker can confuse two of them.
foreach(file annotated plain)
  add_library(reflect_${file} OBJECT ${CMAKE_CURRENT_LIST_DIR}/link_order/${file}.cpp)
  target_link_libraries(reflect_${file} PRIVATE strictly::strictly)
  target_compile_options(reflect_${file} PRIVATE -O0)
endforeach()
add_executable(reflect_annotated_first $<TARGET_OBJECTS:reflect_annotated> $<TARGET_OBJECTS:reflect_plain>)
add_executable(reflect_plain_first $<TARGET_OBJECTS:reflect_plain> $<TARGET_OBJECTS:reflect_annotated>)
foreach(order annotated_first plain_first)
  target_link_libraries(reflect_${order} PRIVATE strictly::strictly)
  add_test(NAME reflect.${order} COMMAND reflect_${order})
endforeach()

if(STRICTLY_PYTHON AND STRICTLY_DATA_DIR)
  add_executable(reflect_formats ${CMAKE_CURRENT_LIST_DIR}/provider_check/formats.cpp)
  target_link_libraries(reflect_formats PRIVATE strictly_test_support)
  add_test(NAME reflect.openapi
           COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/client/live ${STRICTLY_PYTHON} -B
                   ${CMAKE_CURRENT_LIST_DIR}/provider_check/validate_formats.py $<TARGET_FILE:reflect_formats>)
endif()
