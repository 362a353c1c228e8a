// Regions: their order, and the conflicts between their transitions.
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

/// Two regions, with the given transitions on the parallel state and on each first leaf.
std::string two_regions(const std::string& on_p, const std::string& on_a, const std::string& on_x) {
  return R"(<parallel id="P">)" + on_p + R"(<state id="L"><state id="A">)" + on_a +
         R"(</state><state id="B"/></state><state id="R"><state id="X">)" + on_x +
         R"(</state><state id="Y"/></state></parallel><state id="Out"/><state id="Away"/>)";
}

std::string heading_for(const std::string& target, const std::string& label) {
  const std::string attribute = target.empty() ? "" : R"( target=")" + target + '"';
  return R"(<transition event="go")" + attribute + R"(><log label=")" + label +
         R"("/></transition>)";
}

std::string regions_react(const std::string& on_p, const std::string& on_a,
                          const std::string& on_x) {
  Rig rig(two_regions(on_p, on_a, on_x));
  EXPECT_EQ(rig.start(), "+P +L +A +R +X");
  return rig.send("go");
}

TEST(Parallel, RegionsMoveInOneMicrostep) {
  EXPECT_EQ(regions_react("", heading_for("B", "a"), heading_for("Y", "x")), "-X -A a x +B +Y");
}

TEST(Parallel, EarlierRegionWinsAConflict) {
  EXPECT_EQ(regions_react("", heading_for("Out", "a"), heading_for("Away", "x")),
            "-X -R -A -L -P a +Out");
  EXPECT_EQ(regions_react("", heading_for("Out", "a"), heading_for("Y", "x")),
            "-X -R -A -L -P a +Out");
  EXPECT_EQ(regions_react("", heading_for("B", "a"), heading_for("Away", "x")), "-A a +B");
}

TEST(Parallel, DescendantBeatsItsAncestorFromEitherRegion) {
  EXPECT_EQ(regions_react(heading_for("Out", "p"), heading_for("B", "a"), ""), "-A a +B");
  EXPECT_EQ(regions_react(heading_for("Out", "p"), "", heading_for("Y", "x")), "-X x +Y");
}

TEST(Parallel, DepthAloneDoesNotSettleAConflict) {
  Rig rig(R"(
    <parallel id="P">
      <state id="L"><transition event="go" target="Out"/></state>
      <state id="R"><state id="S"><state id="X">
        <transition event="go" target="Away"/>
      </state></state></state>
    </parallel>
    <state id="Out"/><state id="Away"/>)");
  rig.start();
  EXPECT_EQ(rig.send("go"), "-X -S -R -L -P +Out");
}

TEST(Parallel, TargetlessTransitionConflictsWithNothing) {
  EXPECT_EQ(regions_react("", heading_for("Out", "a"), heading_for("", "x")),
            "-X -R -A -L -P a x +Out");
  EXPECT_EQ(regions_react(heading_for("Out", "p"), heading_for("", "a"), ""),
            "-X -R -A -L -P a p +Out");
}

TEST(Parallel, TransitionThatEveryRegionReachesIsTakenOnce) {
  EXPECT_EQ(regions_react(heading_for("", "p"), "", ""), "p");
}

TEST(Parallel, CrossingToAnotherRegionReentersTheWhole) {
  EXPECT_EQ(regions_react("", heading_for("Y", "a"), ""), "-X -R -A -L -P a +P +L +A +R +Y");
}

TEST(Parallel, InternalTransitionOfAParallelStateStillLeavesIt) {
  EXPECT_EQ(regions_react(R"(<transition event="go" type="internal" target="B"/>)", "", ""),
            "-X -R -A -L -P +P +L +B +R +X");
}

TEST(Parallel, SeveralTargetsAreEnteredInDocumentOrder) {
  EXPECT_EQ(regions_react(heading_for("Y B", "p"), "", ""), "-X -R -A -L -P p +P +L +B +R +Y");
  Rig rig(two_regions("", "", ""), R"(initial="Y B")");
  EXPECT_EQ(rig.start(), "+P +L +B +R +Y");
  EXPECT_EQ(rig.leaves(), "B Y");
}

TEST(Parallel, GuardsSeeTheConfigurationBeforeTheMicrostep) {
  EXPECT_EQ(regions_react("", heading_for("B", "a"),
                          R"xml(<transition event="go" cond="In('A')" target="Y"/>)xml"),
            "-X -A a +B +Y");
}

TEST(Parallel, SharedAncestorIsAskedOnce) {
  Rig rig(R"(<datamodel><game:function name="ask" returns="bool"/></datamodel>)" +
          two_regions(R"xml(<transition event="go" cond="ask()" target="Out"/>)xml", "", ""));
  rig.bind.function("ask", [](Actor& actor) { return ++actor.count < 0; });
  rig.start();
  EXPECT_EQ(rig.send("go"), "");
  EXPECT_EQ(rig.actor.count, 1);
}

TEST(Parallel, TwoHundredRegionsWork) {
  std::string regions;
  for (std::size_t region = 0; region < 200; ++region)
    regions += numbered(R"(<state>
      <state id="Off#"><transition event="all e#" target="On#"/></state><state id="On#"/></state>)",
                        region);
  Rig rig("<parallel>" + regions + "</parallel>");
  rig.start();
  EXPECT_EQ(rig.send("e137"), "-Off137 +On137");
  rig.send("all");
  ASSERT_EQ(rig.machine().leaves().size(), 200U);
  for (const std::string_view leaf : rig.machine().leaves()) EXPECT_EQ(leaf.substr(0, 2), "On");
}

}  // namespace
}  // namespace strata::test
