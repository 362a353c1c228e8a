strata_add_tests(saving strata::save)
