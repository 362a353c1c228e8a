strata_add_tests(platformer platformer_sim strata::imgui)
strata_test_with_cli(platformer)
add_dependencies(platformer_test platformer)
target_compile_definitions(platformer_test PRIVATE PLATFORMER="$<TARGET_FILE:platformer>")
