// game:enum.
#include "whole_game/charts.hpp"

namespace strata::test {
namespace {

enum class Mood : std::uint8_t { angry = 40, calm = 7, wary = 9, unused = 1 };

struct Guard {
  Mood mood = Mood::unused;
  Mood heard = Mood::unused;
  std::vector<Value> log;
};

const std::string moods = R"(<game:enum name="Mood" values="calm wary angry"/>)";
const std::string guard_chart =
    datamodel(moods + R"(<data id="mood" expr="Mood.wary"/><data id="own" game:type="Mood"/>
  <game:event name="feel" params="how:Mood"/><game:event name="later"/>
  <game:function name="worse" params="than:Mood" returns="Mood"/>)") +
    R"x(
  <state id="Watch">
    <transition event="feel"><script>own = _event.data.how; mood = worse(own)</script></transition>
    <transition event="later"><send event="feel" delay="1s"><param name="how" expr="Mood.wary"/></send></transition>
    <transition cond="mood == Mood.angry" target="Charge"/>
  </state>
  <state id="Charge"/>)x";

Bindings<Guard> guard_bindings() {
  Bindings<Guard> bind;
  bind.enumeration("Mood", {{"calm", Mood::calm},
                            {"wary", Mood::wary},
                            {"angry", Mood::angry},
                            {"unused", Mood::unused}});
  bind.variable("mood", &Guard::mood)
      .function("worse", [](Guard& guard, Mood than, Context& context) {
        EXPECT_EQ(context.event()["how"], than);
        guard.heard = than;
        return than == Mood::calm ? Mood::wary : Mood::angry;
      });
  return bind;
}

TEST(Enums, HaveTheNumbersOfCppInMembersPayloadsAndCalls) {
  for (const Value how : {Value(Mood::wary), Value("wary"), Value("Mood.wary")}) {
    Machine<Guard> machine(value_of(guard_bindings().link(chart_of(guard_chart))));
    Guard guard;
    machine.start(guard);
    EXPECT_EQ(guard.mood, Mood::wary);
    EXPECT_EQ(machine.get(guard, "own"), Mood::calm);
    EXPECT_EQ(machine.send(guard, "feel", {{"how", how}}), Outcome::ok);
    EXPECT_EQ(guard.heard, Mood::wary);
    EXPECT_EQ(guard.mood, Mood::angry);
    EXPECT_EQ(machine.get(guard, "mood"), "angry");
    EXPECT_TRUE(machine.active("Charge"));
  }
}

TEST(Enums, RefuseWhatIsNoneOfTheirValues) {
  CapturedLog log;
  Machine<Guard> machine(
      value_of(guard_bindings().link(chart_of(guard_chart), {.log = log.sink()})));
  Guard guard;
  EXPECT_EQ(machine.start(guard, {{"own", 3}}), Outcome::refused);
  machine.start(guard, {{"own", Mood::angry}});
  for (const Value wrong : {Value(Mood::unused), Value("angy"), Value(9.0), Value(true)}) {
    EXPECT_EQ(machine.send(guard, "feel", {{"how", wrong}}), Outcome::refused) << to_string(wrong);
    EXPECT_EQ(machine.set(guard, "own", wrong), Outcome::refused) << to_string(wrong);
  }
  EXPECT_EQ(machine.get(guard, "own"), "angry");
  EXPECT_THAT(log.text(), HasSubstr("no value 'angy'; did you mean 'angry'?"));
}

TEST(Enums, ThatAreNotBoundCrossOnlyByName) {
  const Chart chart =
      chart_of(datamodel(moods + R"(<data id="count" expr="Mood.calm"/>)") + "<state/>");
  EXPECT_THAT(Bindings<Actor>().variable("count", &Actor::count).link(chart).report(),
              HasSubstr("[unbound-enum]"));
  Rig rig(chart);
  rig.start();
  EXPECT_EQ(rig.set("count", 1), "!misuse (refused)");
  EXPECT_EQ(rig.set("count", "angry"), "");
  EXPECT_EQ(rig.get("count"), "angry");
}

TEST(Enums, MustFitWhatTheyAreBoundTo) {
  const Chart chart =
      chart_of(datamodel(moods + R"(<data id="mood" expr="Mood.calm"/>)") + "<state/>");
  const auto report = [&](Payload values) {
    return Bindings<Guard>()
        .variable("mood", &Guard::mood)
        .enumeration("Mood", values)
        .link(chart)
        .report();
  };
  EXPECT_THAT(report({{"calm", 0}, {"wary", 1}}), HasSubstr("'Mood.angry' has no value in C++"));
  EXPECT_THAT(report({{"calm", 0}, {"wary", 1}, {"angry", 1}}), HasSubstr("same number"));
  EXPECT_THAT(report({{"calm", 0}, {"wary", 1}, {"angry", 300}}), HasSubstr("too small"));
  EXPECT_THAT(Bindings<Actor>().variable("mood", &Actor::speed).link(chart).report(),
              HasSubstr("[binding-type]"));
}

TEST(Enums, MixWithNothingElse) {
  const std::string declared = datamodel(moods + R"(<game:enum name="Side" values="left right"/>
    <data id="mood" expr="Mood.calm"/><data id="n" expr="0"/><data id="b" expr="false"/>)");
  for (const auto& [script, cause] : std::map<std::string, std::string>{
           {"mood = 1", "must be a value of 'Mood', not an int"},
           {"mood = 'calm'", "after the enum's name"},
           {"mood = Side.left", "not a value of 'Side'"},
           {"mood = calm", "did you mean 'Mood.calm'?"},
           {"mood = Mood.clam", "no value 'clam'; did you mean 'calm'?"},
           {"n = mood", "must be an int"},
           {"n = mood + 1", "must be a number"},
           {"b = mood &lt; Mood.wary", "must be a number"},
           {"b = mood == Side.left", "cannot compare"},
           {"Mood.calm = mood", "cannot be assigned to"}})
    EXPECT_THAT(load_with(declared + on_go(script)).report(), HasSubstr(cause)) << script;
}

TEST(Enums, AreDeclaredWithCare) {
  for (const auto& [attributes, code] :
       std::map<std::string, std::string>{{"name='E' values=''", "bad-declaration"},
                                          {"name='E' values='a a'", "bad-declaration"},
                                          {"name='E' values='a, b'", "bad-name"},
                                          {"name='E' values='2nd'", "bad-name"},
                                          {"name='int' values='a'", "bad-name"},
                                          {"name='Mood' values='a'", "duplicate-id"}})
    EXPECT_THAT(
        load_with(datamodel(replaced(moods + "<game:enum #/>", "#", attributes)) + "<state/>")
            .report(),
        HasSubstr(code))
        << attributes;
  EXPECT_THAT(load_with(datamodel(moods) + "<state/>", {}, "datamodel='ecmascript'").report(),
              HasSubstr("needs-game-datamodel"));
}

TEST(Enums, ShowTheirNamesInLogsAndText) {
  Rig rig(datamodel(moods + R"(<data id="mood" expr="Mood.wary"/>)") + R"x(<state id="A">
    <game:modify location="mood" set="Mood.angry"/>
    <onentry><log label="is" expr="mood"/><log expr="'very_' + mood"/></onentry>
    <transition event="go" target="B"/></state><state id="B"/>)x");
  EXPECT_EQ(rig.start(), "is=angry very_angry +A");
  rig.send("go");
  EXPECT_EQ(rig.get("mood"), "wary");
}

TEST(Enums, OutlastAReorderingInSavesReloadsAndSnapshots) {
  const Chart reordered = chart_of(replaced(guard_chart, "calm wary angry", "angry calm wary"));
  Machine<Guard> machine(value_of(guard_bindings().link(chart_of(guard_chart))));
  Guard guard;
  machine.start(guard, {{"own", "angry"}});
  machine.send(guard, "later");
  const std::string text = value_of(save_to_text(machine, guard));
  EXPECT_THAT(text, AllOf(HasSubstr(R"("own": "angry")"), HasSubstr(R"("value": "wary")")));
  std::vector<std::byte> bytes;
  snapshot(machine, bytes);

  Machine<Guard> loaded(value_of(guard_bindings().link(reordered)));
  Machine<Guard> restored(value_of(guard_bindings().link(reordered)));
  EXPECT_EQ(load_from_text(loaded, guard, text).report(), "");
  EXPECT_EQ(restore(restored, guard, bytes), Outcome::ok);
  EXPECT_EQ(reload(machine, guard, reordered).report(), "");
  for (Machine<Guard>* const next : {&machine, &loaded, &restored}) {
    Guard own = guard;
    EXPECT_EQ(next->get(own, "own"), Mood::angry);
    next->step(own, 1.0);
    EXPECT_EQ(own.heard, Mood::wary);
  }
}

TEST(Enums, ThatAreEditedKeepWhatTheyCan) {
  const std::string body =
      datamodel(moods + R"(<data id="a" game:type="Mood"/><data id="b" game:type="Mood"/>)") +
      "<state id='A'/>";
  Rig rig(body);
  rig.machine().start(rig.actor, {{"a", "wary"}, {"b", "angry"}});
  const auto edited = reload(rig.machine(), rig.actor,
                             chart_of(replaced(body, "calm wary angry", "bored calm wary")));
  EXPECT_THAT(edited.report(),
              HasSubstr("variable 'b' is of the enum 'Mood', which has no value 'angry'"));
  EXPECT_EQ(rig.get("a") + ' ' + rig.get("b"), "wary bored");
}

}  // namespace
}  // namespace strata::test
