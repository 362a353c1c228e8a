if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json REQUIRED)
endif()

strata_add_library(scenario .)
target_link_libraries(strata_scenario PUBLIC strata::strata PRIVATE nlohmann_json::nlohmann_json)
