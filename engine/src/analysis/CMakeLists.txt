strata_add_library(analysis .)
target_link_libraries(strata_analysis PUBLIC strata::strata)
