strata_add_tests(compiler)
# These tests look at the tables that the compiler hands to the runtime.
target_include_directories(compiler_test PRIVATE ${PROJECT_SOURCE_DIR}/engine/src)
