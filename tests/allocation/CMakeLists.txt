# A program of its own, because it replaces the global operator new.
strata_add_tests(allocation)
