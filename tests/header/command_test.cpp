#include <gmock/gmock.h>

#include <chrono>

#include "support/fixture.hpp"
#include "support/process.hpp"

namespace strata::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(HeaderCommand, NamesTheNamespaceAfterTheFile) {
  const TempFolder folder;
  const std::string chart = folder.write("2d boss.v2.scxml", scxml("<state id='A'/>"));
  EXPECT_THAT(run_strata({"header", chart}).out, HasSubstr("namespace n2d_boss_v2_chart {"));
  for (const char* name : {"class", "a::", "1a", "a b", "a{"})
    EXPECT_EQ(run_strata({"header", chart, "--namespace", name}).status, 2) << name;
}

TEST(HeaderCommand, RewritesOnlyWhatChanged) {
  const TempFolder folder;
  const std::string header = folder.path("ids.hpp");
  const auto generate = [&](std::string_view body) {
    return run_strata({"header", folder.write("a.scxml", scxml(body)), "-o", header}).status;
  };
  ASSERT_EQ(generate("<state id='A'/>"), 0);
  fs::last_write_time(header, fs::last_write_time(header) - std::chrono::hours(1));
  const auto written = fs::last_write_time(header);
  EXPECT_EQ(generate("<state id='A'><!-- tuned --></state>"), 0);
  EXPECT_EQ(generate("<state id='B' initial='Nowhere'/>"), 1);
  EXPECT_TRUE(fs::last_write_time(header) == written);
  EXPECT_EQ(generate("<state id='B'/>"), 0);
  EXPECT_THAT(folder.read("ids.hpp"), HasSubstr("StateId B{"));
}

TEST(HeaderCommand, WillNotReplaceTheChart) {
  const TempFolder folder;
  const std::string chart = folder.write("a.scxml", scxml("<state id='A'/>"));
  EXPECT_EQ(run_strata({"header", chart, "-o", folder.path("./a.scxml")}).status, 2);
  EXPECT_EQ(folder.read("a.scxml"), scxml("<state id='A'/>"));
}

#ifdef CMAKE_COMMAND
TEST(AddChart, FollowsIncludedFilesAndStopsTheBuildAtAMistake) {
  const TempFolder folder;
  folder.write("CMakeLists.txt", R"(
    cmake_minimum_required(VERSION 3.22)
    project(game NONE)
    add_executable(strata::cli IMPORTED)
    set_target_properties(strata::cli PROPERTIES IMPORTED_LOCATION ")" STRATA_CLI R"(")
    include(")" STRATA_SOURCE_DIR R"(/tools/cmake/StrataCharts.cmake")
    set(CMAKE_C_CREATE_STATIC_LIBRARY "true")  # spares the search for a compiler
    add_library(game STATIC CMakeLists.txt)
    set_target_properties(game PROPERTIES LINKER_LANGUAGE C)
    strata_add_chart(game "my charts/boss.scxml"))");
  folder.write("my charts/boss.scxml",
               scxml("<include xmlns='http://www.w3.org/2001/XInclude' href='phase.xml'/>"));
  const auto build_with = [&](const std::string& attributes) {
    const std::string phase =
        folder.write("my charts/phase.xml",
                     "<state xmlns='http://www.w3.org/2005/07/scxml' " + attributes + "/>");
    // Later than the last build, however coarse the clock.
    fs::last_write_time(phase, fs::last_write_time(phase) + std::chrono::seconds(2));
    return run_program({CMAKE_COMMAND, "--build", folder.path("build")});
  };
  const Finished configured = run_program(
      {CMAKE_COMMAND, "-G", CMAKE_GENERATOR, "-S", folder.path(), "-B", folder.path("build")});
  ASSERT_EQ(configured.status, 0) << configured.err;

  for (const std::string id : {"Calm", "Angry"}) {
    const Finished built = build_with("id='" + id + "'");
    ASSERT_EQ(built.status, 0) << built.out << built.err;
    EXPECT_THAT(folder.read("build/game_charts/boss_chart.hpp"), HasSubstr("StateId " + id));
  }
  const Finished broken = build_with("idd='Calm'");
  EXPECT_NE(broken.status, 0);
  EXPECT_THAT(broken.out + broken.err, HasSubstr("phase.xml:1:"));
}
#endif

}  // namespace
}  // namespace strata::test
