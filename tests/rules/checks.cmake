if(STRICTLY_PYTHON)
  add_executable(rules_pattern_probe ${CMAKE_CURRENT_LIST_DIR}/pattern_check/probe.cpp)
  target_link_libraries(rules_pattern_probe PRIVATE strictly_test_support)
  add_test(NAME rules.patterns COMMAND ${STRICTLY_PYTHON} ${CMAKE_CURRENT_LIST_DIR}/pattern_check/compare.py
                                       $<TARGET_FILE:rules_pattern_probe> ${STRICTLY_DATA_DIR})
endif()
