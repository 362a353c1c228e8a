add_test(NAME includes COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/includes_test)
