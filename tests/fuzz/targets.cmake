# Each file here is a libFuzzer target. As a test it runs briefly from a fixed seed, so that it cannot rot.
# Target: fuzzers. Label: fuzz.

option(STRICTLY_BUILD_FUZZERS "Build the libFuzzer targets, which need Clang" OFF)
if(STRICTLY_BUILD_FUZZERS)
  add_custom_target(fuzzers)
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(fuzz_${name} ${source})
    target_include_directories(fuzz_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(fuzz_${name} PRIVATE strictly::compiled)
    target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${name})
    # Random bytes never make a reply, so a fuzzer starts from the files of seeds/NAME.
    file(GLOB seeds ${CMAKE_CURRENT_LIST_DIR}/seeds/${name}/*)
    list(JOIN seeds "," seeds)
    add_test(NAME fuzz.${name} COMMAND fuzz_${name} -seed=1 -runs=2000 -seed_inputs=${seeds})
    set_tests_properties(fuzz.${name} PROPERTIES LABELS fuzz)
  endforeach()
endif()
