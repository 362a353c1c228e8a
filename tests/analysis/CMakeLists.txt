strata_add_tests(analysis strata::analysis strata::scenario strata::ecmascript)
strata_test_with_cli(analysis)
