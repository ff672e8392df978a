if(STRICTLY_PYTHON)
  add_test(NAME scripts.get_model COMMAND ${STRICTLY_PYTHON} ${CMAKE_CURRENT_LIST_DIR}/test_get_model.py)
endif()
