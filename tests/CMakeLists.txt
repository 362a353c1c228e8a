find_package(GTest REQUIRED)

set(STRATA_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
  "The folder that holds w3c/ and real-charts/; their tests are skipped where it is absent")

# Defines the test program NAME_test from every source in this folder, linked to the given targets.
function(strata_add_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  strata_compile_options(${name}_test)
  # GoogleTest's headers cost more to compile and to lint than any one of our files.
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_compile_options(${name}_test PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_test PRIVATE
    STRATA_SOURCE_DIR="${PROJECT_SOURCE_DIR}" STRATA_SHARED_DIR="${STRATA_SHARED_DIR}")
  target_link_libraries(${name}_test PRIVATE strata::strata GTest::gmock GTest::gtest_main ${ARGN})
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
endfunction()

# Lets NAME_test call run_strata of support/process.hpp.
function(strata_test_with_cli name)
  add_dependencies(${name}_test strata_cli)
  target_compile_definitions(${name}_test PRIVATE STRATA_CLI="$<TARGET_FILE:strata_cli>")
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(file IN LISTS suites)
  cmake_path(GET file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
