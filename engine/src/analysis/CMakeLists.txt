strata_add_library(analysis .)
# Counterexamples are confirmed by running them as scenarios.
set(STRATA_WITH_SCENARIO ON PARENT_SCOPE)
target_link_libraries(strata_analysis PUBLIC strata::strata PRIVATE strata::scenario)
