find_package(Threads REQUIRED)
strata_add_tests(crowd Threads::Threads)
