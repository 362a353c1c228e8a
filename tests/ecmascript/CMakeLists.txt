if(TARGET strata::ecmascript)
  find_package(Threads REQUIRED)
  strata_add_tests(ecmascript strata::ecmascript Threads::Threads)
endif()
