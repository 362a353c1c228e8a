strata_suite_needs(conformance strata::cli strata::ecmascript)
find_package(nlohmann_json REQUIRED)
strata_add_tests(conformance nlohmann_json::nlohmann_json)
strata_test_with_cli(conformance)
