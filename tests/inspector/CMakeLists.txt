strata_suite_needs(inspector strata::cli)
strata_require(nlohmann_json nlohmann_json::nlohmann_json)
strata_add_tests(inspector strata_inspector strata_process nlohmann_json::nlohmann_json)
if(TARGET platformer)
  add_dependencies(inspector_test platformer)
  target_compile_definitions(inspector_test PRIVATE PLATFORMER="$<TARGET_FILE:platformer>")
endif()

find_program(STRATA_NODE NAMES node nodejs)
if(NOT STRATA_NODE OR CMAKE_CROSSCOMPILING)
  strata_skip_suite(inspector_page "it needs Node.js, and a strata for this system")
  return()
endif()
# The script exits with 77 where it finds no Chromium or no playwright-core.
add_test(NAME inspector_page COMMAND ${STRATA_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/page_test.mjs)
set_tests_properties(inspector_page PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
  ENVIRONMENT STRATA_CLI=$<TARGET_FILE:strata_cli>)
