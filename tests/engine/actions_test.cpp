// Executable content, and what an error in it does.
#include <gtest/gtest.h>

#include <string>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

/// What `actions` do when they run on entry, in a state that logs each event it gets.
std::string run_actions(const std::string& actions) {
  Rig rig(R"(
    <datamodel><data id="n" expr="1"/><data id="x" expr="0.5"/><data id="s" expr="'a'"/></datamodel>
    <state id="A">
      <onentry>)" +
          actions + R"(</onentry>
      <transition event="*"><log label="got" expr="_event.name"/></transition>
    </state>)");
  return rig.start();
}

TEST(Actions, SurroundTheHooks) {
  Rig rig(R"(
    <state id="A">
      <onentry><log label="in1"/></onentry><onentry><log label="in2"/></onentry>
      <onexit><log label="out1"/></onexit><onexit><log label="out2"/></onexit>
      <transition event="go" target="A"><log label="between"/></transition>
    </state>)");
  rig.start();
  EXPECT_EQ(rig.send("go"), "-A out1 out2 between in1 in2 +A");
}

TEST(Actions, AssignAndScriptChangeVariablesInOrder) {
  EXPECT_EQ(run_actions(R"(
    <assign location="n" expr="n + 2"/>
    <script>n *= 4; n -= 2; x += n; s += '!'; s = s + n</script>
    <log expr="n"/><log expr="x"/><log expr="s"/>)"),
            "10 10.5 a!10 +A");
}

TEST(Actions, IfTakesTheFirstTrueBranch) {
  const std::string choice = R"(
    <if cond="n == 1"><log label="one"/>
    <elseif cond="n &lt; 3"/><if cond="x > 0"><log label="two"/></if><log label="few"/>
    <else/><log label="many"/></if>
    <script>n += 1</script>)";
  EXPECT_EQ(run_actions(choice + choice + choice), "one two few many +A");
}

TEST(Actions, RaisedEventsGoBeforeSentOnes) {
  EXPECT_EQ(run_actions(R"(<send event="c"/><raise event="a"/><send event="b" target="#_internal"/>
                           <send eventexpr="s + '.d'"/>)"),
            "+A got=a got=b got=c got=a.d");
}

TEST(Actions, ErrorSkipsTheRestOfItsBlockOnly) {
  EXPECT_EQ(run_actions(R"(
    <if cond="true"><assign location="n" expr="n % 0"/><log label="skipped"/></if>
    <log label="skipped"/></onentry><onentry><log label="n" expr="n"/>)"),
            "n=1 +A got=error.execution");
}

TEST(Actions, SendToNowhereIsAnError) {
  EXPECT_EQ(run_actions(R"(<send event="e" target="#_parent"/>)"), "+A got=error.communication");
  EXPECT_EQ(run_actions(R"(<send event="e" targetexpr="s"/>)"), "+A got=error.execution");
  EXPECT_EQ(run_actions(R"(<send event="e" typeexpr="s"/>)"), "+A got=error.execution");
  EXPECT_EQ(run_actions(R"(<send event="e" delayexpr="s"/>)"), "+A got=error.execution");
}

TEST(Actions, FailingGuardIsFalseAndRaisesAnError) {
  Rig rig(R"(
    <state id="A">
      <transition event="hit" cond="_event.data.damage > 1" target="Hurt"/>
      <transition event="hit" target="B"/>
    </state>
    <state id="B"><transition event="error.execution" target="C"/></state>
    <state id="C"/><state id="Hurt"/>)");
  rig.start();
  EXPECT_EQ(rig.send("hit"), "-A +B -B +C");
}

TEST(Actions, InFollowsEachExitAndEntry) {
  const std::string where = R"xml(<log expr="'' + In('P') + ',' + In('A') + ',' + In('B')"/>)xml";
  Rig rig(R"(<state id="P"><onexit>)" + where + R"(</onexit>
             <state id="A"><onexit>)" +
          where + R"(</onexit>
               <transition event="go" target="B">)" +
          where + R"(</transition>
             </state>
           </state>
           <state id="B"><onentry>)" +
          where + "</onentry></state>");
  rig.start();
  EXPECT_EQ(rig.send("go"),
            "-A true,true,false -P true,false,false false,false,false false,false,true +B");
}

TEST(Actions, LateBindingInitialisesOnTheFirstEntryOnly) {
  Rig rig(R"(
    <datamodel><data id="seed" expr="1"/></datamodel>
    <state id="A"><transition event="go" target="B"/></state>
    <state id="B">
      <datamodel><data id="late" expr="seed * 10"/></datamodel>
      <onentry><log expr="late"/><script>late += 1</script></onentry>
      <transition event="go" target="B"/>
    </state>)",
          R"(binding="late")");
  rig.start();
  rig.set("seed", 2);
  EXPECT_EQ(rig.send("go"), "-A 20 +B");
  EXPECT_EQ(rig.send("go"), "-B 21 +B");
}

}  // namespace
}  // namespace strata::test
