option(STRATA_FUZZ "Build the fuzz_NAME programs; use it with the asan preset" OFF)

file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp)
add_library(strata_fuzz_targets STATIC ${sources})
strata_compile_options(strata_fuzz_targets)
target_compile_options(strata_fuzz_targets PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
target_compile_definitions(strata_fuzz_targets PRIVATE STRATA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(strata_fuzz_targets
  PUBLIC ${PROJECT_SOURCE_DIR}/tests PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
target_link_libraries(strata_fuzz_targets
  PRIVATE strata::analysis strata::ecmascript strata::save strata_inspector)

strata_add_tests(fuzz strata_fuzz_targets)
target_compile_definitions(fuzz_test PRIVATE STRATA_FUZZ_TARGET=chart_target)

if(NOT STRATA_FUZZ)
  return()
endif()
foreach(library strata analysis ecmascript inspector recorder save scenario)
  target_compile_options(strata_${library} PRIVATE -O1 -fsanitize=fuzzer-no-link)
endforeach()
add_custom_target(fuzzers)
foreach(name chart expression scenario save snapshot recording)
  add_executable(fuzz_${name} libfuzzer.cpp)
  strata_compile_options(fuzz_${name})
  target_compile_definitions(fuzz_${name} PRIVATE STRATA_FUZZ_TARGET=${name}_target)
  target_link_libraries(fuzz_${name} PRIVATE strata_fuzz_targets -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
