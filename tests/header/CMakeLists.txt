strata_suite_needs(header strata::cli)
strata_add_tests(header)
strata_test_with_cli(header)
if(NOT CMAKE_CROSSCOMPILING)
  target_compile_definitions(header_test PRIVATE CMAKE_COMMAND="${CMAKE_COMMAND}"
    CMAKE_GENERATOR="${CMAKE_GENERATOR}")
endif()

strata_add_chart(header_test door.scxml STRICT)
strata_add_chart(header_test awkward.scxml HEADER ids/awkward.hpp NAMESPACE game::awkward)
