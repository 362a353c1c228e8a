strata_add_tests(analysis strata::analysis strata::scenario strata::ecmascript strata::recorder strata::save)
strata_test_with_cli(analysis)
target_include_directories(analysis_test PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
