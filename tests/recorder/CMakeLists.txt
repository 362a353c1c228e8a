strata_add_tests(recorder strata::recorder)
