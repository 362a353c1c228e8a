find_package(GTest REQUIRED)
find_package(Threads REQUIRED)

set(STRATA_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
  "The folder that holds w3c/ and real-charts/; their tests are skipped where it is absent")

# Defines the test program NAME_test from every source in this folder, linked to the given targets.
# The sources after EXCEPT are left out.
function(strata_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" EXCEPT)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(REMOVE_ITEM sources ${arg_EXCEPT})
  add_executable(${name}_test ${sources})
  strata_compile_options(${name}_test)
  # GoogleTest's headers cost more to compile and to lint than any one of our files.
  set_target_properties(${name}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_compile_options(${name}_test PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
  target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_test PRIVATE
    STRATA_SOURCE_DIR="${PROJECT_SOURCE_DIR}" STRATA_SHARED_DIR="${STRATA_SHARED_DIR}")
  target_link_libraries(${name}_test PRIVATE
    strata::strata GTest::gmock GTest::gtest_main ${arg_UNPARSED_ARGUMENTS})
  strata_link_scripts(${name}_test)
  strata_use_utf8(${name}_test)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
endfunction()

# Leaves this folder, and reports the suite NAME as skipped, unless all the targets are built.
macro(strata_suite_needs name)
  foreach(target ${ARGN})
    if(NOT TARGET ${target})
      strata_skip_suite(${name} "${target} is not built")
      return()
    endif()
  endforeach()
endmacro()

function(strata_skip_suite name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
endfunction()

# Lets NAME_test call run_strata of support/process.hpp.
function(strata_test_with_cli name)
  add_dependencies(${name}_test strata_cli)
  target_link_libraries(${name}_test PRIVATE strata_process)
  target_compile_definitions(${name}_test PRIVATE STRATA_CLI="$<TARGET_FILE:strata_cli>")
endfunction()

# One small program in place of the suites, from the files that have a test with such a name.
if(STRATA_TESTS_NAMED)
  strata_add_tests(named strata::save platformer_sim Threads::Threads)
  target_compile_options(named_test PRIVATE -fexceptions)
  file(GLOB all_sources CONFIGURE_DEPENDS */*.cpp)
  foreach(name IN LISTS STRATA_TESTS_NAMED)
    set(sources "")
    foreach(source IN LISTS all_sources)
      file(STRINGS ${source} matches REGEX "^TEST.*${name}")
      if(matches)
        list(APPEND sources ${source})
      endif()
    endforeach()
    if(NOT sources)
      message(FATAL_ERROR "No test has '${name}' in its name")
    endif()
    target_sources(named_test PRIVATE ${sources})
    string(APPEND filter *${name}*:)
  endforeach()
  set_target_properties(named_test PROPERTIES UNITY_BUILD OFF)
  set_tests_properties(named PROPERTIES ENVIRONMENT GTEST_FILTER=${filter})
  return()
endif()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(file IN LISTS suites)
  cmake_path(GET file PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
