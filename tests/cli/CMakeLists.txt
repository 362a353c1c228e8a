find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

strata_add_tests(cli nlohmann_json::nlohmann_json pugixml::pugixml)
strata_test_with_cli(cli)
