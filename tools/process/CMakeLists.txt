add_library(strata_process STATIC process.cpp)
strata_compile_options(strata_process)
target_include_directories(strata_process PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(strata_process PRIVATE ${libuv_target})
