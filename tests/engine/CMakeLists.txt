find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
strata_add_tests(engine spdlog::spdlog Threads::Threads)
