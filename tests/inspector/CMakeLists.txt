strata_add_tests(inspector strata_inspector strata::ecmascript)
add_dependencies(inspector_test platformer)
target_compile_definitions(inspector_test PRIVATE PLATFORMER="$<TARGET_FILE:platformer>")

# The script exits with 77 where it finds no Chromium.
find_program(STRATA_NODE NAMES node nodejs)
if(STRATA_NODE)
  add_test(NAME inspector_page COMMAND ${STRATA_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/page_test.mjs)
else()
  add_test(NAME inspector_page COMMAND sh -c "echo 'Node.js is not installed'; exit 77")
endif()
set_tests_properties(inspector_page PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600
  ENVIRONMENT STRATA_CLI=$<TARGET_FILE:strata_cli>)
