strata_require(nlohmann_json nlohmann_json::nlohmann_json)

strata_add_library(save .)
target_link_libraries(strata_save
  PUBLIC strata::strata
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
