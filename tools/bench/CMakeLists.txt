find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(strata-bench ${sources} peers/switch.cpp)
strata_compile_options(strata-bench)
# Each engine is optimised on its own, whatever the others hold.
set_target_properties(strata-bench PROPERTIES UNITY_BUILD OFF)
target_include_directories(strata-bench PRIVATE .)
target_compile_definitions(strata-bench PRIVATE
  STRATA_SOURCE_DIR="${PROJECT_SOURCE_DIR}" STRATA_TOOL="$<TARGET_FILE:strata_cli>")
target_link_libraries(strata-bench PRIVATE
  strata::strata CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
strata_link_scripts(strata-bench)
add_dependencies(strata-bench strata_cli)

# The other libraries are compared against where they are installed.
find_package(Boost QUIET CONFIG)
if(Boost_FOUND)
  # The MSM of Boost 1.74 does not compile as C++20.
  add_library(strata_bench_msm OBJECT peers/boost_msm.cpp)
  set_target_properties(strata_bench_msm PROPERTIES CXX_STANDARD 17)
  target_include_directories(strata_bench_msm PRIVATE .)
  target_link_libraries(strata_bench_msm PRIVATE Boost::headers)
  target_sources(strata-bench PRIVATE peers/boost_statechart.cpp)
  target_link_libraries(strata-bench PRIVATE strata_bench_msm Boost::headers)
  set_property(SOURCE main.cpp APPEND PROPERTY COMPILE_DEFINITIONS STRATA_BENCH_BOOST)
endif()

find_package(Qt6 QUIET COMPONENTS Core Scxml)
if(Qt6Scxml_FOUND)
  target_sources(strata-bench PRIVATE peers/qt_scxml.cpp)
  target_link_libraries(strata-bench PRIVATE Qt6::Core Qt6::Scxml)
  set_property(SOURCE main.cpp APPEND PROPERTY COMPILE_DEFINITIONS STRATA_BENCH_QT)
endif()
