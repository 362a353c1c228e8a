strata_add_library(analysis .)
# Counterexamples are confirmed by running them as scenarios.
target_link_libraries(strata_analysis PUBLIC strata::strata PRIVATE strata::scenario)
