# The client against servers on loopback. The scripts also validate each request body that is built.
if(NOT (STRICTLY_PYTHON AND STRICTLY_DATA_DIR AND TARGET strictly::curl))
  return()
endif()
set(live ${CMAKE_CURRENT_LIST_DIR}/live)
set(run ${STRICTLY_PYTHON} -B ${live}/with_servers.py)

add_executable(client_live ${live}/client.cpp ${live}/llama_server.cpp ${live}/recorded.cpp ${live}/sdk.cpp)
set_target_properties(client_live PROPERTIES UNITY_BUILD ON)
target_link_libraries(client_live PRIVATE strictly_test_support strictly::curl)
target_compile_options(client_live PRIVATE -O0)

add_test(NAME client.requests COMMAND ${run} $<TARGET_FILE:test_client>)
add_test(NAME client.recorded COMMAND client_live [recorded])
add_test(NAME client.server COMMAND ${run} $<TARGET_FILE:client_live> [server])
add_test(NAME client.sdk COMMAND ${STRICTLY_PYTHON} -B ${live}/compare_sdk.py $<TARGET_FILE:client_live>)
if(STRICTLY_BUILD_EXAMPLES)
  add_test(NAME client.examples COMMAND ${STRICTLY_PYTHON} -B ${live}/run_examples.py
                                        $<TARGET_FILE_DIR:example_math_tutor>)
endif()

find_program(STRICTLY_LLAMA_SERVER llama-server)
if(STRICTLY_LLAMA_SERVER AND STRICTLY_MODEL)
  add_test(NAME client.llama_server COMMAND ${run} --llama-server ${STRICTLY_LLAMA_SERVER}
                                            $<TARGET_FILE:client_live> [llama])
endif()
