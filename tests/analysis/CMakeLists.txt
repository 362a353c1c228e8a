strata_add_tests(analysis strata::analysis strata::scenario)
target_include_directories(analysis_test PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
