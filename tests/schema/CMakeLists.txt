find_program(XMLLINT xmllint REQUIRED)
strata_add_tests(schema)
target_compile_definitions(schema_test PRIVATE XMLLINT="${XMLLINT}")
