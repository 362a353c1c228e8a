strata_add_tests(hard_input strata::recorder strata::scenario)

if(WIN32)
  return()  # the soak test asks POSIX how much memory it took
endif()
add_executable(strata-soak soak/main.cpp)
strata_compile_options(strata-soak)
target_include_directories(strata-soak PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(strata-soak PRIVATE
  STRATA_SOAK_CHART="${CMAKE_CURRENT_SOURCE_DIR}/soak/soak.scxml")
target_link_libraries(strata-soak PRIVATE strata::strata)
add_test(NAME soak COMMAND strata-soak)
