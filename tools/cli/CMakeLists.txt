strata_require(CLI11 CLI11::CLI11)
strata_require(nlohmann_json nlohmann_json::nlohmann_json)
strata_require(pugixml pugixml::pugixml)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(strata_cli ${sources})
add_executable(strata::cli ALIAS strata_cli)
set_target_properties(strata_cli PROPERTIES OUTPUT_NAME strata EXPORT_NAME cli)
strata_compile_options(strata_cli)
set_source_files_properties(main.cpp formats.cpp PROPERTIES
  COMPILE_DEFINITIONS STRATA_VERSION="${PROJECT_VERSION}")
target_link_libraries(strata_cli PRIVATE
  strata::analysis strata::recorder strata::scenario strata_draw strata_inspector
  CLI11::CLI11 nlohmann_json::nlohmann_json pugixml::pugixml ${libuv_target})
strata_link_scripts(strata_cli)
strata_use_utf8(strata_cli)
