# The programs that the README and the tutorials show. The suite runs them and checks the pages.
if(WIN32)
  strata_skip_suite(docs "the manual's examples are for a POSIX shell")
  return()
endif()
strata_suite_needs(docs strata::cli)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_executable(quick_start quick_start.cpp)
add_executable(guards enemies/main.cpp)
foreach(program quick_start guards)
  target_link_libraries(${program} PRIVATE strata::strata)
  strata_compile_options(${program})
endforeach()

add_subdirectory(tutorial)
strata_compile_options(hero)

add_subdirectory(suite)
