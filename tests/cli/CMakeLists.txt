strata_suite_needs(cli strata::cli)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

if(WIN32)
  set(needs_a_pty conversation_test.cpp)
endif()
strata_add_tests(cli nlohmann_json::nlohmann_json pugixml::pugixml EXCEPT ${needs_a_pty})
strata_test_with_cli(cli)
