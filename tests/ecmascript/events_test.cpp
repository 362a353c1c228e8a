// System variables, <send>, <cancel> and <donedata> under ECMAScript.
#include "ecmascript/script_rig.hpp"

namespace strata::test {
namespace {

/// Runs `actions` on "go", and logs `expression` for every other event.
std::string echo(std::string_view actions, std::string_view expression) {
  return R"(<datamodel><data id="a" expr="1"/><data id="id"/></datamodel>
            <state id="A"><transition event="go">)" +
         std::string(actions) + R"(</transition><transition event="*"><log expr=")" +
         std::string(expression) + R"("/></transition></state>)";
}

std::string echoed(std::string_view actions, std::string_view expression) {
  ScriptRig rig(echo(actions, expression));
  rig.start();
  return rig.send("go");
}

TEST(SystemVariables, DescribeTheSession) {
  ScriptRig rig(R"(<state id="A"/>)", R"(name="Door")");
  rig.start();
  EXPECT_EQ(rig.eval("[_name, typeof _sessionid, typeof _event]"),
            R"(["Door","string","undefined"])");
  EXPECT_EQ(rig.eval("_ioprocessors.scxml.location == '#_scxml_' + _sessionid"), "true");
  EXPECT_EQ(rig.eval("Object.keys(_ioprocessors)"),
            R"(["http://www.w3.org/TR/scxml/#SCXMLEventProcessor","scxml"])");
}

TEST(SystemVariables, CannotBeChangedByAssignOrByScript) {
  for (const std::string location :
       {"_event", "_event.name", "_event.data", "_name", "_sessionid", "_ioprocessors",
        "_ioprocessors.scxml", "_ioprocessors.scxml.location"}) {
    EXPECT_EQ(echoed("<assign expr='1' location='" + location + "'/>", "_event.name"),
              "error.execution");
    EXPECT_THAT(echoed(script(location + " = 1"), "_event.data"), HasSubstr("read-only"));
  }
}

TEST(SystemVariables, EventHasEveryField) {
  ScriptRig rig(echo("", "_event"));
  rig.start();
  EXPECT_EQ(rig.send("hit.hard", {{"damage", 3}, {"by", "é"}}),
            R"({"name":"hit.hard","type":"external","data":{"damage":3,"by":"é"},)"
            R"("raw":"hit.hard damage=3 by=é"})");
  EXPECT_EQ(rig.eval("Object.keys(_event).join()"),
            "name,type,sendid,origin,origintype,invokeid,data,raw");
}

TEST(SystemVariables, EventFollowsEventsWithoutAPayloadToo) {
  ScriptRig rig(echo("", "_event.raw"));
  rig.start();
  EXPECT_EQ(rig.send("hit", {{"n", 1}}), "hit n=1");
  EXPECT_EQ(rig.send(rig.chart.event("go")), "");
  EXPECT_EQ(rig.eval("_event.raw"), "go");
}

TEST(SystemVariables, EventTypeTellsWhereItCameFrom) {
  EXPECT_EQ(echoed(R"(<send event="sent"/><raise event="raised"/>
                      <send event="inner" target="#_internal"/><log expr="no.such"/>)",
                   "_event.name + ':' + _event.type"),
            "raised:internal inner:internal error.execution:platform sent:external");
}

TEST(SystemVariables, AnEventThatIsKeptStaysAsItWas) {
  EXPECT_EQ(echoed(R"(<assign location="a" expr="_event"/><log expr="a === _event"/>
                      <raise event="next"/>)",
                   "a.name + _event.name"),
            "true gonext");
}

TEST(ScriptSend, CarriesFieldsOrContent) {
  const auto data_of = [](const std::string& rest) {
    return echoed("<send event='e' " + rest + "</send>", "_event.data");
  };
  EXPECT_EQ(data_of(R"(namelist="a"><param name="b" expr="[a]"/><param name="c" location="a"/>)"),
            R"({"a":1,"b":[1],"c":1})");
  EXPECT_EQ(data_of(R"(><param name="__proto__" expr="2"/>)"), R"({"__proto__":2})");
  EXPECT_EQ(data_of(R"(><content expr="{n: a}"/>)"), R"({"n":1})");
  EXPECT_EQ(data_of("><content>[1, 2]</content>"), "[1,2]");
  EXPECT_EQ(data_of("><content> plain \n text </content>"), "plain text");
  EXPECT_EQ(data_of("><content><b xmlns='u:u'>x</b></content>"), R"(<b xmlns="u:u">x</b>)");
  EXPECT_EQ(echoed("<send event='e'/>", "typeof _event.data"), "undefined");
}

TEST(ScriptSend, RawKeepsFieldsOfOneName) {
  EXPECT_EQ(echoed(R"(<send event="e"><param name="n" expr="1"/><param name="n" expr="2"/></send>)",
                   "_event.data.n + '|' + _event.raw"),
            "1|e n=1 n=2");
}

TEST(ScriptSend, EvaluatesEverythingWhenItIsRun) {
  ScriptRig rig(
      echo(R"(<assign location="a" expr="{n: 1}"/>
      <send eventexpr="'e' + a.n" delayexpr="a.n + 's'" typeexpr="'scxml'" idlocation="id"
            targetexpr="_ioprocessors.scxml.location" namelist="a"/>
      <assign location="a.n" expr="2"/>)",
           "[_event.name, _event.data.a.n, _event.origin == _ioprocessors.scxml.location]"));
  rig.start();
  EXPECT_EQ(rig.send("go"), "");
  EXPECT_EQ(rig.step(0.999), "");
  EXPECT_EQ(rig.step(0.001), R"(["e1",1,true])");
  EXPECT_EQ(rig.eval("_event.origintype"), "http://www.w3.org/TR/scxml/#SCXMLEventProcessor");
}

TEST(ScriptSend, IsCancelledByItsId) {
  ScriptRig rig(echo(R"(<send event="one" delay="1s" idlocation="id"/>
                        <send event="two" delay="1s" id="second"/><cancel sendidexpr="id"/>)",
                     "_event.name + _event.sendid"));
  rig.start();
  rig.send("go");
  EXPECT_EQ(rig.step(2.0), "twosecond");
}

TEST(ScriptSend, FailsWithoutSending) {
  const auto failure = [](const std::string& attributes) {
    return echoed("<send event='e' id='mine' " + attributes + "/>",
                  "_event.name + ':' + _event.sendid");
  };
  for (const char* attributes : {"namelist='nobody'", "target='nowhere'", "typeexpr='\"pigeon\"'",
                                 "delayexpr='\"soon\"'", "targetexpr='no.such'"})
    EXPECT_EQ(failure(attributes), "error.execution:mine") << attributes;
  for (const char* attributes : {"target='#_scxml_nobody'", "target='#_parent'", "target='#_kid'"})
    EXPECT_EQ(failure(attributes), "error.communication:mine") << attributes;
}

TEST(ScriptSend, OverHttpSaysThatItIsNotSupported) {
  EXPECT_THAT(
      echoed(
          R"(<send event="e" typeexpr="'http://www.w3.org/TR/scxml/#BasicHTTPEventProcessor'"/>)",
          "_event.data"),
      HasSubstr("HTTP"));
}

TEST(ScriptDoneData, GoesWithTheDoneEvent) {
  const auto done = [](const std::string& data) {
    return ScriptRig(R"(<state id="A"><transition event="*"><log expr="[_event.name, _event.data]"/>
                        </transition><final id="F"><donedata>)" +
                     data + "</donedata></final></state>")
        .start();
  };
  EXPECT_EQ(done(R"(<param name="n" expr="1 + 1"/>)"), R"(+A +F ["done.state.A",{"n":2}])");
  EXPECT_EQ(done("<content>21</content>"), R"(+A +F ["done.state.A",21])");
  EXPECT_THAT(done(R"(<param name="n" expr="no.such"/>)"),
              testing::MatchesRegex(R"(.*error.execution.* \["done.state.A",null\])"));
}

}  // namespace
}  // namespace strata::test
