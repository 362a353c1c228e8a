find_package(nlohmann_json REQUIRED)

# The simulation needs no window, so tests can play it.
file(GLOB sim_sources CONFIGURE_DEPENDS sim/*.cpp)
add_library(platformer_sim STATIC ${sim_sources})
strata_compile_options(platformer_sim)
target_include_directories(platformer_sim PUBLIC .)
target_compile_definitions(platformer_sim PUBLIC
  PLATFORMER_CHARTS="${PROJECT_SOURCE_DIR}/charts/platformer")
target_link_libraries(platformer_sim
  PUBLIC strata::strata PRIVATE strata::save nlohmann_json::nlohmann_json)

if(NOT STRATA_BUILD_PLATFORMER)
  return()
endif()
find_package(CLI11 REQUIRED)
find_package(SDL2 REQUIRED)
file(GLOB app_sources CONFIGURE_DEPENDS app/*.cpp)
add_executable(platformer ${app_sources})
strata_compile_options(platformer)
target_link_libraries(platformer PRIVATE
  platformer_sim strata::imgui strata::recorder CLI11::CLI11 SDL2::SDL2)
