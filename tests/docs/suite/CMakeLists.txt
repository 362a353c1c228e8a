find_package(spdlog REQUIRED)
strata_add_tests(docs spdlog::spdlog strata::analysis strata::recorder strata::save strata::scenario)
strata_test_with_cli(docs)
add_dependencies(docs_test quick_start hero guards)
target_compile_definitions(docs_test PRIVATE
  QUICK_START_PROGRAM="$<TARGET_FILE:quick_start>" HERO_PROGRAM="$<TARGET_FILE:hero>"
  GUARDS_PROGRAM="$<TARGET_FILE:guards>")
