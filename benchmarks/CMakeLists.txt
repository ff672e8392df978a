# Built as users build: -O2 and no -march.
add_compile_options(-O2)
add_custom_target(benchmarks)

function(strictly_add_benchmark name)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  strictly_libraries_for(libraries ${ARGN})
  if(libraries)
    add_executable(benchmark_${name} ${ARGN})
    target_include_directories(benchmark_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(benchmark_${name} PRIVATE ${libraries})
    add_dependencies(benchmarks benchmark_${name})
  endif()
endfunction()

strictly_add_benchmark(replay replay.cpp)
strictly_add_benchmark(typed typed.cpp)
strictly_add_benchmark(serving serving.cpp heap.cpp)
strictly_add_benchmark(replies replies.cpp)
strictly_add_benchmark(llama_sampling llama_sampling.cpp)

# It fails if a program or a peer's interface breaks, and never over a time.
if(STRICTLY_DATA_DIR)
  set(options --short --programs ${CMAKE_CURRENT_BINARY_DIR})
  if(STRICTLY_MODEL AND TARGET benchmark_llama_sampling)
    list(APPEND options --model ${STRICTLY_MODEL})
  endif()
  add_test(NAME short_benchmark COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${STRICTLY_DATA_DIR} ${options})
endif()
