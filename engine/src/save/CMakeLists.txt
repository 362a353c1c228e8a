if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json REQUIRED)
endif()

strata_add_library(save .)
target_link_libraries(strata_save
  PUBLIC strata::strata
  PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
