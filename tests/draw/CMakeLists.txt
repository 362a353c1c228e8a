strata_suite_needs(draw strata::cli)
find_package(pugixml REQUIRED)
strata_add_tests(draw strata_draw pugixml::pugixml)
strata_test_with_cli(draw)
