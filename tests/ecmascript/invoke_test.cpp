// <invoke> under ECMAScript.
#include "ecmascript/script_rig.hpp"

namespace strata::test {
namespace {

/// Finishes after a second, with twice its `n`.
std::string doubler() {
  return scripted(R"(<datamodel><data id="n" expr="1"/></datamodel>
    <state id="Work"><transition game:after="1s" target="End"/></state>
    <final id="End"><donedata><param name="n" expr="n * 2"/></donedata></final>)");
}

/// A chart whose state holds `invoke`, and logs `expression` for each event.
std::string parent_of(const std::string& invoke, std::string_view expression) {
  return R"(<datamodel><data id="n" expr="5"/><data id="id"/><data id="child">)" + doubler() +
         R"(</data></datamodel><state id="A">)" + invoke +
         R"(<transition event="leave" target="B"/><transition event="*"><log expr=")" +
         std::string(expression) + R"("/></transition></state><state id="B"/>)";
}

std::string inline_child(const std::string& body) {
  return "<content>" + scripted(body) + "</content>";
}

TEST(ScriptInvoke, TakesItsChartInEveryForm) {
  for (const std::string& rest :
       {"><content>" + doubler() + "</content>", std::string(R"(src="doubler.scxml">)"),
        std::string(R"(typeexpr="'scxml'" srcexpr="'doubler' + '.scxml'">)"),
        std::string(R"(><content expr="child"/>)")}) {
    ScriptRig rig(parent_of("<invoke id='kid' namelist='n' " + rest + "</invoke>",
                            "[_event.name, _event.invokeid, _event.data]"),
                  "", with_files({{"doubler.scxml", doubler()}}));
    rig.start();
    EXPECT_THAT(rig.step(1.0), testing::EndsWith(R"(["done.invoke.kid","kid",{"n":10}])")) << rest;
  }
}

TEST(ScriptInvoke, PassesCopiesAndOnlyToDeclaredData) {
  ScriptRig rig(parent_of(R"(<invoke idlocation="id"><param name="list" expr="[n]"/>
                             <param name="extra" expr="1"/>)" +
                              inline_child(R"(<datamodel><data id="list"/>
                                <data id="first" expr="typeof _event"/></datamodel><state id="C">
                                <onentry><log expr="[list, typeof extra, typeof n, first]"/></onentry>
                                </state>)") +
                              "</invoke>",
                          "0"));
  EXPECT_EQ(rig.start(), R"(+A [[5],"undefined","undefined","undefined"] +C)");
  EXPECT_THAT(rig.get("id"), testing::StartsWith("A."));
  EXPECT_EQ(rig.send("leave"), "-A -C +B");
}

TEST(ScriptInvoke, FinalizeRunsBeforeTransitions) {
  const auto result = [](const std::string& finalize) {
    ScriptRig rig(parent_of(
        "<invoke namelist='n'><content>" + doubler() + "</content>" + finalize + "</invoke>", "n"));
    rig.start();
    rig.step(1.0);
    return rig.log.text();
  };
  EXPECT_EQ(result(""), "5\n");
  EXPECT_EQ(result("<finalize/>"), "10\n");
  EXPECT_EQ(result(R"(<finalize><assign location="n" expr="_event.data.n + 1"/></finalize>)"),
            "11\n");
}

TEST(ScriptInvoke, ParentAndChildReplyToTheOrigin) {
  ScriptRig rig(parent_of("<invoke>" + inline_child(R"(<state id="C">
        <onentry><send target="#_parent" event="hello"/></onentry>
        <transition event="welcome"><send targetexpr="_event.origin" event="thanks"/></transition>
      </state>)") + R"(</invoke><transition event="hello">
        <send targetexpr="_event.origin" typeexpr="_event.origintype" event="welcome"/></transition>)",
                          "_event.name"));
  EXPECT_EQ(rig.start(), "+A +C thanks");
}

TEST(ScriptInvoke, AutoforwardKeepsThePayload) {
  ScriptRig rig(parent_of("<invoke autoforward='true'>" + inline_child(R"(<state id="C">
      <transition event="hit"><log label="child" expr="_event.data"/></transition></state>)") +
                              "</invoke>",
                          "_event.name"));
  rig.start();
  EXPECT_THAT(rig.send("hit", {{"damage", 3}}), HasSubstr(R"(child={"damage":3})"));
}

TEST(ScriptInvoke, AFailingArgumentStartsNothing) {
  for (const char* attributes : {"src='doubler.scxml' namelist='nobody'", "srcexpr='no.such'",
                                 "srcexpr='\"missing.scxml\"'"}) {
    ScriptRig rig(parent_of(std::string("<invoke ") + attributes + "/>", "_event.name"), "",
                  with_files({{"doubler.scxml", doubler()}}));
    EXPECT_THAT(rig.start(), testing::MatchesRegex("\\+A error\\.\\w+")) << attributes;
    EXPECT_EQ(rig.step(2.0), "");
  }
}

TEST(ScriptInvoke, AChildsScriptMayStopTheWholeMachine) {
  ScriptRig rig(parent_of("<invoke>" + inline_child(R"(<state id="C">
      <onentry><script>quit(); count = 1</script></onentry>
      <onexit><script>count = 2</script></onexit></state>)") +
                              "</invoke>",
                          "0"));
  rig.bind.variable("count", &Actor::count);
  rig.bind.function("quit", [&](Actor& actor) { rig.machine().stop(actor); });
  rig.start();
  EXPECT_EQ(rig.machine().status(), MachineStatus::stopped);
  EXPECT_EQ(rig.actor.count, 2);
}

TEST(ScriptInvoke, ChildMayUseAnotherDataModel) {
  ScriptRig rig(
      parent_of("<invoke namelist='n'><content>" +
                    scxml(R"(<datamodel><data id="n" expr="0"/></datamodel><final id="End">
                                <donedata><param name="n" expr="n + 1"/></donedata></final>)",
                          "datamodel='game'") +
                    "</content></invoke>",
                "_event.data.n"));
  EXPECT_THAT(rig.start(), testing::EndsWith(" 6"));
}

}  // namespace
}  // namespace strata::test
