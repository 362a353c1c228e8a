// What a recording says, line by line.
#include <gmock/gmock.h>

#include <limits>

#include "recorder/tape.hpp"
#include "support/random_run.hpp"

namespace strata::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

struct Recorded : Tape, Rig {
  using Rig::Rig;

  /// Starts the machine, and drops the lines so far.
  void begin() {
    machine().observe(recorder);
    start();
    take();
  }
};

TEST(RecordedLines, BeginWithTheVersionTheChartAndTheStart) {
  Recorded run(
      R"(<datamodel><data id="hp" expr="3"/></datamodel><state id="A"><state id="B"/></state>)");
  run.machine().observe(run.recorder);
  run.start();
  EXPECT_THAT(
      run.take(),
      ElementsAre(
          R"({"format":"strata-recording","version":2})",
          AllOf(StartsWith(R"({"type":"chart","sources":[{"name":"chart.scxml","text":"<scxml )"),
                HasSubstr(R"(<state id=\"B\"/>)")),
          R"({"type":"state","time":0,"active":[]})",
          R"({"type":"change","time":0,"entered":["A","B"],"status":"running","values":{"hp":3}})"));
}

TEST(RecordedLines, BeginWithTheStateOfAMachineThatIsAlreadyRunning) {
  Recorded run(R"(<state id="A"><transition event="go" target="B"/></state><state id="B"/>)");
  run.start();
  run.send("go");
  run.machine().observe(run.recorder);
  run.send("go");
  EXPECT_THAT(run.take(),
              Contains(R"({"type":"state","time":0,"active":["B"],"status":"running"})"));
}

TEST(RecordedLines, GiveAnEventWithItsPayloadCandidatesLogAndEffects) {
  Recorded run(R"(
    <datamodel><data id="hp" expr="3"/><game:event name="hit" params="damage:int"/></datamodel>
    <state id="A">
      <transition event="hit" cond="hp > 5" target="A"/>
      <transition event="hit" target="B"><script>hp -= _event.data.damage</script><log label="hp" expr="hp"/></transition>
    </state>
    <state id="B"/>)");
  run.begin();
  run.send("hit", {{"damage", 2}});
  EXPECT_THAT(
      run.take(),
      ElementsAre(
          R"({"type":"select","time":0,"event":"hit","game":true,"data":{"damage":2},"call":0,"candidates":[)"
          R"({"transition":"A/0","verdict":"guard_false","readings":{"hp":3}},{"transition":"A/1","verdict":"taken"}]})",
          R"({"type":"log","time":0,"kind":"log","label":"hp","value":1,"file":"chart.scxml","line":5})",
          R"({"type":"change","time":0,"exited":["A"],"entered":["B"],"values":{"hp":1}})"));
}

TEST(RecordedLines, NameWhatPrevailedOverACandidate) {
  Recorded run(R"(
    <parallel id="P">
      <state id="First">
        <transition event="deep"/>
        <transition event="hook"/>
        <state id="A">
          <transition event="deep"/>
          <transition event="eat" game:consume="true"/>
          <transition event="leave" target="Out"/>
        </state>
      </state>
      <state id="Second"><transition event="eat leave" target="Out"/></state>
    </parallel>
    <state id="Out"/>)");
  run.bind.on_handle("A", [](Actor&, const Event&) { return Response::handled; });
  run.begin();
  for (const char* event : {"deep", "hook", "eat", "leave"}) run.send(event);
  EXPECT_THAT(run.take(),
              ElementsAre(HasSubstr(R"({"transition":"First/0","verdict":"shadowed","by":"A/0"})"),
                          HasSubstr(R"({"transition":"First/1","verdict":"handled","by":"A"})"),
                          HasSubstr(R"({"transition":"Second/0","verdict":"consumed","by":"A/1"})"),
                          HasSubstr(R"({"transition":"Second/0","verdict":"conflict","by":"A/2"})"),
                          HasSubstr(R"("entered":["Out"])")));
}

TEST(RecordedLines, SayWhenAWaitEnds) {
  Recorded run(R"(<state id="A"><transition event="dash" game:cooldown="500ms"/></state>)");
  run.begin();
  run.send("dash");
  EXPECT_THAT(
      run.take(),
      Contains(HasSubstr(
          R"("timers":[{"kind":"cooldown","transition":"A/0","due":500000000,"total":500000000}])")));
  run.step(0.05);
  run.send("dash");
  EXPECT_THAT(run.take(), ElementsAre(HasSubstr(R"("verdict":"cooling_down","due":500000000})")));
}

TEST(RecordedLines, TellTheGamesChangesFromAHooks) {
  Recorded run(R"(<datamodel><data id="count" expr="0"/></datamodel><state id="A"/>)");
  run.bind.variable("count", &Actor::count).on_step("A", [](Actor& actor, float) {
    ++actor.count;
  });
  run.begin();
  run.actor.count = 7;
  run.step(0.001);
  EXPECT_THAT(run.take(),
              ElementsAre(R"({"type":"change","time":0,"game":true,"values":{"count":7}})",
                          R"({"type":"change","time":1000000,"values":{"count":8}})"));
}

TEST(RecordedLines, LeaveOutFramesInWhichNothingChanges) {
  Recorded run(R"(
    <datamodel><data id="flag" expr="false"/></datamodel>
    <state id="A"><transition cond="flag" target="B"/><transition game:after="9s" target="B"/></state>
    <state id="B"/>)");
  run.begin();
  for (int frame = 0; frame < 9; ++frame) run.step(0.01);
  EXPECT_THAT(run.take(), IsEmpty());
  run.step(0.01);
  run.step(0.01);
  run.recorder.flush();
  EXPECT_THAT(run.take(), ElementsAre(R"({"type":"change","time":100000000})",
                                      R"({"type":"change","time":110000000})"));
}

TEST(RecordedLines, GiveWhatAHistoryStateRemembers) {
  Recorded run(R"(
    <state id="A"><transition event="go" target="C"/><history id="H"><transition target="B"/></history><state id="B"/></state>
    <state id="C"/>)");
  run.begin();
  run.send("go");
  EXPECT_THAT(run.take(), Contains(HasSubstr(R"("history":{"H":["B"]})")));
}

TEST(RecordedLines, KeepTheFinalStateOfAFinishedChart) {
  Recorded run(R"(<state id="A"><transition event="go" target="End"/></state><final id="End"/>)");
  run.begin();
  run.send("go");
  EXPECT_EQ(run.take().back(),
            R"({"type":"change","time":0,"exited":["A"],"entered":["End"],"status":"finished"})");
}

TEST(RecordedLines, StayJsonWhateverTheValues) {
  Recorded run(
      R"(<datamodel><data id="speed" expr="0.0"/><data id="name" expr="''"/></datamodel><state id="A"/>)");
  run.bind.variable("speed", &Actor::speed).variable("name", &Actor::name);
  run.begin();
  run.actor.speed = -std::numeric_limits<double>::infinity();
  run.actor.name = "a\"\n\xFF";
  run.step(0.0);
  EXPECT_THAT(
      run.take(),
      ElementsAre(HasSubstr(R"({"speed":{"float":"-Infinity"},"name":{"bytes":"61220aff"}})")));
}

// The trace holds each call of a guard, and the guards' answers depend on how often they are asked.
TEST(Recording, ChangesNeitherBehaviourNorTheCallsOfGuards) {
  for (std::uint64_t seed = 0; seed < 25; ++seed) {
    const Chart chart = value_of(load_text(random_chart(seed).xml));
    const auto program =
        value_of(subject_bindings(chart).link(chart, {.log = [](const LogEntry&) {}}));
    Tape tape;
    Subject plain_subject;
    Subject recorded_subject;
    Machine<Subject> plain(program);
    Machine<Subject> recorded(program);
    recorded.seed(0);
    recorded.observe(tape.recorder);
    for (const Input& input : random_inputs(seed, 60)) {
      apply_input(input, plain, plain_subject);
      apply_input(input, recorded, recorded_subject);
      ASSERT_EQ(take_outcome(recorded.view(recorded_subject), recorded_subject),
                take_outcome(plain.view(plain_subject), plain_subject))
          << "seed " << seed;
    }
    EXPECT_THAT(tape.bytes, HasSubstr(R"("type":"select")"));
  }
}

}  // namespace
}  // namespace strata::test
