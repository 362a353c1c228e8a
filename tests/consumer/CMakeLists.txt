# Stands for somebody's game. .ci/packaging copies it elsewhere and builds it by each ROUTE; with no
# route it is part of Strata's own build.
cmake_minimum_required(VERSION 3.22)
project(game CXX)

if(ROUTE STREQUAL "package")
  find_package(strata 0.1 REQUIRED)
elseif(ROUTE STREQUAL "subdirectory")
  # This game brings its own pugixml and spdlog, so looking for them again is an error.
  find_package(pugixml REQUIRED)
  find_package(spdlog REQUIRED)
  set(CMAKE_DISABLE_FIND_PACKAGE_pugixml ON)
  set(CMAKE_DISABLE_FIND_PACKAGE_spdlog ON)
  add_subdirectory(strata)
elseif(ROUTE STREQUAL "fetch")
  set(STRATA_BUILD_CLI ON)
  set(STRATA_WITH_IMGUI ON)
  include(FetchContent)
  FetchContent_Declare(strata GIT_REPOSITORY ${STRATA_URL} GIT_TAG ${STRATA_COMMIT})
  FetchContent_MakeAvailable(strata)
endif()

enable_testing()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(game game.cpp)
target_link_libraries(game PRIVATE strata::strata)
add_test(NAME consumer_game COMMAND game WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# Some engines load a game's code as a shared library.
add_library(game_plugin MODULE game.cpp)
target_link_libraries(game_plugin PRIVATE strata::strata)

if(TARGET strata::analysis AND TARGET strata::ecmascript AND TARGET strata::imgui)
  add_executable(game_parts parts.cpp)
  target_link_libraries(game_parts PRIVATE
    strata::analysis strata::ecmascript strata::imgui strata::recorder strata::save strata::scenario)
  add_test(NAME consumer_parts COMMAND game_parts WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()

if(TARGET strata::cli)
  add_executable(game_ids ids.cpp)
  target_link_libraries(game_ids PRIVATE strata::strata)
  strata_add_chart(game_ids lamp.scxml)
  add_test(NAME consumer_ids COMMAND game_ids WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()
