include(${CMAKE_CURRENT_LIST_DIR}/strictly-dependencies.cmake)

strictly_find_dependencies(QUIET)
if(NOT TARGET Boost::json OR NOT TARGET Threads::Threads)
  set(strictly_FOUND FALSE)
  set(strictly_NOT_FOUND_MESSAGE "strictly needs threads and Boost 1.81 or later with Boost.JSON.")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/strictly-targets.cmake)

foreach(strictly_component IN LISTS strictly_FIND_COMPONENTS)
  strictly_add_component(${strictly_component} QUIET)
  if(TARGET strictly::${strictly_component})
    set(strictly_${strictly_component}_FOUND TRUE)
  elseif(strictly_FIND_REQUIRED_${strictly_component})
    set(strictly_FOUND FALSE)
    set(strictly_NOT_FOUND_MESSAGE
        "No component '${strictly_component}': 'llama' needs llama.cpp and 'curl' needs libcurl.")
  endif()
endforeach()
