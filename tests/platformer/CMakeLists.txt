if(NOT TARGET platformer OR NOT TARGET strata::cli)
  strata_add_tests(platformer platformer_sim
    EXCEPT controls_test.cpp overlay_test.cpp program_test.cpp)
  return()
endif()
find_package(SDL2 REQUIRED)

strata_add_tests(platformer platformer_sim strata::imgui SDL2::SDL2)
strata_test_with_cli(platformer)
target_sources(platformer_test PRIVATE ${PROJECT_SOURCE_DIR}/tools/platformer/app/controls.cpp)
add_dependencies(platformer_test platformer)
target_compile_definitions(platformer_test PRIVATE PLATFORMER="$<TARGET_FILE:platformer>")
