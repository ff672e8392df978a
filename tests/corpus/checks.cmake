# Each run writes the texts that its walks finish, and the outside judge then reads them.

add_executable(corpus_run ${CMAKE_CURRENT_LIST_DIR}/run/main.cpp)
target_link_libraries(corpus_run PRIVATE strictly_test_support)

function(add_corpus_check corpus)
  set(walks ${CMAKE_CURRENT_BINARY_DIR}/walks-${corpus}.jsonl)
  add_test(NAME corpus.${corpus} COMMAND corpus_run ${corpus} ${walks} ${ARGN})
  if(STRICTLY_PYTHON)
    add_test(NAME corpus.${corpus}.judge COMMAND ${STRICTLY_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/support/judge.py
                                                 ${walks})
    set_tests_properties(corpus.${corpus} PROPERTIES FIXTURES_SETUP walks.${corpus})
    set_tests_properties(corpus.${corpus}.judge PROPERTIES FIXTURES_REQUIRED walks.${corpus})
  endif()
endfunction()

add_corpus_check(random)
if(STRICTLY_DATA_DIR)
  foreach(corpus strict general test-suite real-schemas schemas)
    add_corpus_check(${corpus} ${CMAKE_CURRENT_LIST_DIR}/baselines/${corpus}.tsv)
  endforeach()
endif()
