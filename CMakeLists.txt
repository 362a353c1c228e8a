cmake_minimum_required(VERSION 3.22)
project(strata VERSION 0.1.0 DESCRIPTION "A statechart engine for games" LANGUAGES CXX)

set(unity_by_default ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  elseif(CMAKE_BUILD_TYPE STREQUAL Debug)
    # Whoever debugs Strata itself rebuilds it often, a file at a time.
    set(unity_by_default OFF)
  endif()
endif()

option(STRATA_BUILD_TOOLS "The default of the next four options" ${PROJECT_IS_TOP_LEVEL})
option(STRATA_BUILD_CLI "Build the strata command" ${STRATA_BUILD_TOOLS})
option(STRATA_BUILD_PLATFORMER "Build the platformer" ${STRATA_BUILD_TOOLS})
option(STRATA_BUILD_BENCH "Build strata-bench" ${STRATA_BUILD_TOOLS})
option(STRATA_BUILD_TESTS "Build the tests" ${STRATA_BUILD_TOOLS})
set(STRATA_TESTS_NAMED "" CACHE STRING
  "Build only the tests whose names hold one of these words, and which run no other program")

option(STRATA_WITH_ANALYSIS "Build strata::analysis" OFF)
option(STRATA_WITH_ECMASCRIPT "Build strata::ecmascript" OFF)
option(STRATA_WITH_IMGUI "Build strata::imgui" OFF)
option(STRATA_WITH_RECORDER "Build strata::recorder" OFF)
option(STRATA_WITH_SAVE "Build strata::save" OFF)
option(STRATA_WITH_SCENARIO "Build strata::scenario" OFF)

option(STRATA_FETCH_QUICKJS "Fetch quickjs-ng with git where no QuickJS is installed" ON)
option(STRATA_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(STRATA_STRICT "Treat compiler warnings as errors" OFF)
option(STRATA_UNITY "Compile each folder as one unit, which is quicker" ${unity_by_default})

# Turns on the options that an option which is on cannot do without.
macro(strata_option_needs option)
  if(STRATA_${option})
    foreach(needed ${ARGN})
      set(STRATA_${needed} ON)
    endforeach()
  endif()
endmacro()

strata_option_needs(BUILD_TESTS WITH_ANALYSIS WITH_RECORDER)
strata_option_needs(TESTS_NAMED WITH_SAVE)
strata_option_needs(BUILD_BENCH BUILD_CLI)
strata_option_needs(BUILD_CLI WITH_ANALYSIS WITH_RECORDER)
strata_option_needs(BUILD_PLATFORMER WITH_IMGUI WITH_RECORDER WITH_SAVE)
strata_option_needs(WITH_ANALYSIS WITH_SCENARIO)
strata_option_needs(WITH_SCENARIO WITH_SAVE)

include(tools/cmake/StrataCharts.cmake)
include(tools/cmake/StrataTargets.cmake)

# The command and the tests can do without QuickJS, unless it was asked for.
if(STRATA_WITH_ECMASCRIPT OR STRATA_BUILD_CLI OR STRATA_BUILD_TESTS)
  include(tools/cmake/StrataQuickJS.cmake)
endif()

add_subdirectory(engine)
add_subdirectory(tools)
if(STRATA_BUILD_TESTS OR STRATA_TESTS_NAMED)
  enable_testing()
  add_subdirectory(tests)
endif()
if(STRATA_INSTALL)
  include(tools/cmake/StrataInstall.cmake)
endif()
