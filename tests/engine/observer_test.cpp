// What an observer is told.
#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

class Narrator : public Observer {
 public:
  void on_exit(const View& view, Index state) override { trace.add("exit:" + name(view, state)); }
  void on_enter(const View& view, Index state) override {
    EXPECT_TRUE(view.active_at(state));
    trace.add("enter:" + name(view, state));
  }
  void on_transition(const View& view, Index transition) override {
    trace.add("take:" + view.chart().transition_info(transition).event);
  }
  void on_finish(const View& /*view*/) override { trace.add("finish"); }
  void on_log(const View& /*view*/, const LogEntry& entry) override { trace.add(word_for(entry)); }
  void on_call(const View& /*view*/) override { trace.add("("); }
  void on_return(const View& /*view*/) override { trace.add(")"); }

  Trace trace;

 private:
  static std::string name(const View& view, Index state) {
    return view.chart().state_info(state).name;
  }
};

TEST(Observers, FollowEachCallToTheEnd) {
  Rig rig(R"(
    <datamodel><data id="n" expr="0"/></datamodel>
    <state id="A"><transition event="go" target="End"><log label="note"/></transition></state>
    <final id="End"/>)");
  Narrator narrator;
  rig.machine().observe(narrator);
  rig.start();
  EXPECT_EQ(narrator.trace.take(), "( enter:A )");
  rig.step(0.1);
  rig.update(0.1);
  rig.set("n", 1);
  EXPECT_EQ(narrator.trace.take(), "( ) ( ) ( )");
  EXPECT_EQ(rig.send("go"), "-A note +End -End");
  EXPECT_EQ(narrator.trace.take(), "( exit:A take:go note enter:End finish exit:End )");
}

TEST(Observers, ComeAndGoAndFollowAMovedMachine) {
  Rig rig(R"(<state id="A"><transition event="go" target="A"/></state>)");
  Narrator first;
  Narrator second;
  rig.start();
  rig.send("go");
  rig.machine().observe(first);
  rig.machine().observe(second);
  Machine<Actor> moved(std::move(rig.machine()));
  moved.send(rig.actor, rig.chart.event("go"));
  moved.unobserve(first);
  moved.stop(rig.actor);
  EXPECT_EQ(first.trace.take(), "( exit:A take:go enter:A )");
  EXPECT_EQ(second.trace.take(), "( exit:A take:go enter:A ) ( exit:A )");
}

TEST(Observers, SeeOnlyTheLogOfAnInvokedChart) {
  Rig rig(R"(<state id="A"><invoke><content>)" +
          scxml(R"(<state id="Kid"><onentry><log label="hello"/></onentry></state>)") +
          "</content></invoke></state>");
  Narrator narrator;
  rig.machine().observe(narrator);
  rig.start();
  EXPECT_EQ(narrator.trace.take(), "( enter:A hello )");
}

/// Keeps the candidates for the event "go", by the line of their transition.
class Jury : public Observer {
 public:
  void on_select(const View& view, const Event& event,
                 std::span<const Candidate> candidates) override {
    if (event.name() != "go") return;
    for (const Candidate& candidate : candidates) {
      const Place place = view.chart().transition_info(candidate.transition).place;
      const std::uint32_t line = view.chart().diagnose(place, Severity::note, "", "").line;
      EXPECT_TRUE(on_line.emplace(line, candidate).second) << "line " << line << " is listed twice";
      for (const Field& field : candidate.readings)
        readings[line].add(std::string(field.name) + '=' + to_string(field.value));
    }
  }

  std::map<std::uint32_t, Candidate> on_line;
  std::map<std::uint32_t, Trace> readings;
};

TEST(Observers, LearnWhyEachTransitionWasOrWasNotTaken) {
  Rig rig(R"(<datamodel><data id="on_floor" expr="false"/></datamodel>
    <parallel id="P"><state id="One"><state id="A">
      <transition event="go" cond="on_floor" target="B"/>
      <transition event="go" cond="_event.data.absent > 1" target="B"/>
      <transition event="go" game:after="3s" target="B"/>
      <transition event="go warm" game:cooldown="5s"/>
      <transition event="go" target="B"/>
      <transition event="go" target="A"/>
      <transition event="other" target="B"/></state><state id="B"/>
      <transition event="go" target="B"/></state>
    <state id="Two"><transition event="go" target="Out"/></state>
    <state id="Three"><transition event="go" target="Out"/><state id="Handler"/></state>
    <state id="Four"><transition event="go" game:consume="true"/></state>
    <state id="Five"><transition event="go"/></state>
    </parallel><state id="Out"/>)");
  rig.bind.on_handle("Handler", [](Actor&, const Event&) { return Response::handled; });
  Jury jury;
  rig.machine().observe(jury);
  rig.start();
  rig.send("warm");
  rig.step(1.0);
  EXPECT_EQ(rig.send("go"), "-A +B");

  std::map<std::uint32_t, Verdict> verdicts;
  for (const auto& [line, candidate] : jury.on_line) verdicts[line] = candidate.verdict;
  const std::map<std::uint32_t, Verdict> expected{
      {3, Verdict::guard_false},  {4, Verdict::guard_failed}, {5, Verdict::too_early},
      {6, Verdict::cooling_down}, {7, Verdict::taken},        {8, Verdict::shadowed},
      {10, Verdict::shadowed},    {11, Verdict::conflict},    {12, Verdict::handled},
      {13, Verdict::taken},       {14, Verdict::consumed}};
  EXPECT_EQ(verdicts, expected);
  EXPECT_EQ(jury.readings[3].take(), "on_floor=false");
  EXPECT_EQ(jury.on_line[5].remaining, Duration(2.0));
  EXPECT_EQ(jury.on_line[6].remaining, Duration(4.0));
  for (const std::uint32_t line : {8U, 10U, 11U})
    EXPECT_EQ(jury.on_line[line].by, jury.on_line[7].transition) << line;
  EXPECT_EQ(jury.on_line[12].by, rig.chart.state("Handler").index());
  EXPECT_EQ(jury.on_line[14].by, jury.on_line[13].transition);
}

}  // namespace
}  // namespace strata::test
