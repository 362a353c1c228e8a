strata_suite_needs(ecmascript strata::ecmascript)
strata_add_tests(ecmascript Threads::Threads)
target_include_directories(ecmascript_test PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
