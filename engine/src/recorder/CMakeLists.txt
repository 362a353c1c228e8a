strata_require(nlohmann_json nlohmann_json::nlohmann_json)

strata_add_library(recorder .)
target_link_libraries(strata_recorder
  PUBLIC strata::strata
  PRIVATE spdlog::spdlog $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
