strata_add_tests(scenario strata::scenario)
