strata_require(nlohmann_json nlohmann_json::nlohmann_json)

strata_add_library(scenario .)
target_link_libraries(strata_scenario PUBLIC strata::strata
  PRIVATE strata::save $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
