if(MSVC)
  strata_skip_suite(mistakes "it reads the messages of g++ and clang")
  return()
endif()
add_test(NAME mistakes COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER}
  -DINCLUDE=${PROJECT_SOURCE_DIR}/engine/include -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp
  -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
