if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json REQUIRED)
endif()

strata_add_library(recorder .)
target_link_libraries(strata_recorder
  PUBLIC strata::strata
  PRIVATE spdlog::spdlog $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
