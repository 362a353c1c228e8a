find_package(EnTT QUIET)
strata_suite_needs(entt EnTT::EnTT)
strata_add_tests(entt EnTT::EnTT)
