strata_require(nlohmann_json nlohmann_json::nlohmann_json)
find_package(Threads REQUIRED)
strata_find_library(httplib cpp-httplib httplib::httplib)

file(GLOB page CONFIGURE_DEPENDS page/*)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
add_custom_command(OUTPUT ${embedded} DEPENDS embed.cmake ${page} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/page -DOUTPUT=${embedded}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(strata_inspector STATIC ${sources} ${embedded})
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
strata_compile_options(strata_inspector)
target_include_directories(strata_inspector PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(strata_inspector
  PUBLIC strata::scenario strata::recorder
  PRIVATE strata::analysis strata_draw nlohmann_json::nlohmann_json ${httplib_target}
    Threads::Threads)
