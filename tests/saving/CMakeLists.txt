if(TARGET strata::save AND TARGET strata::ecmascript)
  strata_add_tests(saving strata::save strata::ecmascript)
endif()
