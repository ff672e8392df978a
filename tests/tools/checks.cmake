add_executable(tools_random_turns ${CMAKE_CURRENT_LIST_DIR}/random_turns/dispatch.cpp)
target_link_libraries(tools_random_turns PRIVATE strictly_test_support)
target_compile_options(tools_random_turns PRIVATE -O1)
add_test(NAME tools.random_turns COMMAND tools_random_turns)
