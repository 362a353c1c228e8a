// Histories that resume timers, and go_to.
#include "whole_game/charts.hpp"

namespace strata::test {
namespace {

const std::string race = R"x(
  <state id="Playing">
    <transition event="pause" target="Paused"/>
    <history id="Resume" type="deep" game:timers="resume"><transition target="Lap"/></history>
    <state id="Lap">
      <transition game:after="10s" target="Over"/>
      <state id="Boost">
        <onentry><log label="age" expr="Elapsed('Boost')"/></onentry>
        <transition game:after="1s"><log label="once"/></transition>
        <transition game:every="3s"><log label="beat"/></transition>
        <transition game:afterexpr="4 + Math.random() * 0" target="Coast"/>
      </state>
      <state id="Coast"/>
    </state>
    <state id="Over"/>
  </state>
  <state id="Paused"><transition event="pause" target="Resume"/><transition event="restart" target="Playing"/></state>)x";

struct Paused : Rig {
  explicit Paused(const std::string& body = race) : Rig(body) {
    start();
    step(2.5);
    send("pause");
    step(100.0);
  }
};

TEST(Resume, GoesOnWithEveryTimeAsItWas) {
  Paused rig;
  EXPECT_EQ(rig.send("pause"), "-Paused +Playing +Lap age=2.5 +Boost");
  EXPECT_EQ(rig.machine().time_in("Playing"), Duration());
  EXPECT_EQ(rig.machine().timer("Lap").remaining, Duration(7.5));
  EXPECT_EQ(rig.machine().timer("Lap").total, Duration(10.0));
  EXPECT_EQ(rig.step(0.499), "");
  EXPECT_EQ(rig.step(0.001), "beat");
  EXPECT_EQ(rig.step(1.0), "-Boost +Coast");
  EXPECT_EQ(rig.step(6.0), "-Coast -Lap +Over");
}

TEST(Resume, ConcernsOnlyWhatTheHistoryRestores) {
  Paused shallow(replaced(race, "deep", "shallow"));
  EXPECT_EQ(shallow.send("pause"), "-Paused +Playing +Lap age=0 +Boost");
  EXPECT_EQ(shallow.machine().time_in("Lap"), Duration(2.5));
  Paused afresh;
  afresh.send("restart");
  EXPECT_EQ(afresh.machine().timer("Lap").remaining, Duration(10.0));
}

TEST(Resume, OutlastsASaveAndAnEdit) {
  Paused rig;
  const std::string text = value_of(save_to_text(rig.machine(), rig.actor));
  const std::string edited = replaced(
      replaced(race, R"(every="3s")", R"(every="1200ms")"), R"(<transition game:after="10s")",
      R"(<transition game:after="1s" cond="true"><log label="new"/></transition><transition game:after="10s")");
  EXPECT_EQ(reload(rig.machine(), rig.actor, chart_of(edited)).report(), "");
  for (int way = 0; way < 2; ++way) {
    rig.send("pause");
    EXPECT_EQ(rig.step(1.5), "new beat -Boost +Coast");
    EXPECT_EQ(load_from_text(rig.machine(), rig.actor, text).report(), "");
  }
  EXPECT_THAT(
      reload(rig.machine(), rig.actor, chart_of(replaced(race, R"("resume")", R"("restart")")))
          .report(),
      HasSubstr("will start afresh"));
}

const std::string regions = R"(
  <parallel id="Hero">
    <state id="Body"><state id="Idle"/>
      <state id="Stunned"><state id="Down"><transition game:after="1s" target="Idle"/></state></state>
      <state id="Passing"><transition target="Idle"/></state></state>
    <state id="Hands"><state id="Empty"/><state id="Armed"/></state>
  </parallel><final id="Dead"/>)";

TEST(GoTo, ExitsAndEntersNoMoreThanItMust) {
  Rig rig(regions);
  const auto go_to = [&](StateRef state) {
    return rig.report(rig.machine().go_to(rig.actor, state));
  };
  EXPECT_EQ(go_to("Idle"), "!misuse (refused)");
  rig.start();
  EXPECT_EQ(go_to("Armed"), "-Empty +Armed");
  EXPECT_EQ(go_to("Stunned"), "-Idle +Stunned +Down");
  rig.step(0.9);
  EXPECT_EQ(go_to("Down"), "-Down +Down");
  EXPECT_EQ(rig.step(0.9), "");
  EXPECT_EQ(rig.step(0.1), "-Down -Stunned +Idle");
  EXPECT_EQ(go_to("Passing"), "-Idle +Passing -Passing +Idle");
  EXPECT_EQ(go_to("Stuned"), "!misuse (refused)");
  go_to("Dead");
  EXPECT_EQ(rig.machine().status(), MachineStatus::finished);
}

TEST(GoTo, FollowsAHistory) {
  Paused rig;
  EXPECT_EQ(rig.report(rig.machine().go_to(rig.actor, "Resume")),
            "-Paused +Playing +Lap age=2.5 +Boost");
}

TEST(GoTo, IsRefusedInTheMachinesOwnCallback) {
  Rig rig(regions);
  rig.bind.on_enter("Empty", [&](Actor& actor) {
    EXPECT_EQ(rig.machine().go_to(actor, "Dead"), Outcome::refused);
  });
  EXPECT_THAT(rig.start(), HasSubstr("!misuse"));
  EXPECT_EQ(rig.leaves(), "Idle Empty");
}

}  // namespace
}  // namespace strata::test
