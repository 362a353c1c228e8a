strata_add_tests(whole_game strata::save)
