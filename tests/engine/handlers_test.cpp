// The game's own action elements, send types and invoke types.
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

using testing::StartsWith;

/// Writes a request to the trace as "verb(name|target|id|fields|content)".
auto record_request(const std::string& verb) {
  return [verb](Actor& actor, const Request& request) {
    Trace fields;
    for (const Field& field : request.fields)
      fields.add(std::string(field.name) + '=' + to_string(field.value));
    actor.trace.add(verb + '(' + std::string(request.name) + '|' + std::string(request.target) +
                    '|' + std::string(request.id) + '|' + fields.take() + '|' +
                    std::string(request.content.text()) + ')');
  };
}

TEST(Handlers, ActionElementIsFoundByNamespaceWhateverItsPrefix) {
  Rig rig(R"(<state id="A"><onentry>
             <a:say to="Bo" loud="yes">hello</a:say><log label="then"/><b:say/>
           </onentry></state>)",
          R"(xmlns:a="urn:speech" xmlns:b="urn:sign")");
  rig.bind.action("urn:speech", "say", record_request("speak"));
  rig.bind.action("urn:sign", "say", record_request("sign"));
  EXPECT_EQ(rig.start(), "speak(say|||to=Bo loud=yes|hello) then sign(say||||) +A");
}

TEST(Handlers, SendTypeDeliversAfterTheDelayUnlessCancelled) {
  Rig rig(R"(
    <datamodel><data id="hp" expr="3"/></datamodel>
    <state id="A">
      <onentry>
        <send type="radio" event="now" target="base" namelist="hp"/>
        <send type="radio" event="later" id="x" delay="1s"><content expr="'over'"/></send>
        <send type="radio" event="never" id="y" delay="1s"/><cancel sendid="y"/>
      </onentry>
      <transition event="*"><log label="wrongly received"/></transition>
    </state>)");
  rig.bind.send_type("radio", record_request("radio"));
  EXPECT_EQ(rig.start(), "radio(now|base||hp=3|) +A");
  EXPECT_EQ(rig.step(1.0), "radio(later||x||over)");
}

class InvokeType : public testing::Test {
 protected:
  InvokeType() {
    const auto start = [this](Actor& actor, const Request& request, Context& context) {
      record_request("start")(actor, request);
      clips.push_back(request.invocation);
      if (actor.flag) context.finish(request.invocation, {{"frames", 0}});
    };
    const auto cancel = [this](Actor& actor, const Request& request) {
      EXPECT_EQ(request.invocation.serial, clips.back().serial);
      actor.trace.add("cancel");
    };
    rig.bind.invoke_type("clip", start, cancel, record_request("receive"));
  }

  std::string finish(Invocation clip) {
    return rig.report(rig.machine().finish(rig.actor, clip, {{"frames", 12}}));
  }

  Rig rig{R"(
    <state id="Swing">
      <invoke type="clip" id="anim" src="swing"><param name="rate" expr="1.5"/></invoke>
      <transition event="done.invoke.anim" target="Idle"><log expr="_event.data.frames"/></transition>
      <transition event="again" target="Swing"/>
      <transition event="hurry"><send event="faster" target="#_anim"/></transition>
    </state>
    <state id="Idle"/>)"};
  std::vector<Invocation> clips;
};

TEST_F(InvokeType, FinishSendsTheDoneEventOnceAndNothingIsCancelled) {
  EXPECT_EQ(rig.start(), "+Swing start(swing||anim|rate=1.5|)");
  EXPECT_EQ(finish(clips.at(0)), "-Swing 12 +Idle");
  EXPECT_EQ(finish(clips.at(0)), "");
}

TEST_F(InvokeType, MayFinishAsItStarts) {
  rig.actor.flag = true;
  EXPECT_EQ(rig.start(), "+Swing start(swing||anim|rate=1.5|) -Swing 0 +Idle");
}

TEST_F(InvokeType, CancelledRunCannotFinishItsSuccessor) {
  rig.start();
  EXPECT_EQ(rig.send("again"), "-Swing cancel +Swing start(swing||anim|rate=1.5|)");
  EXPECT_EQ(finish(clips.at(0)), "");
  EXPECT_EQ(finish(clips.at(1)), "-Swing 12 +Idle");
}

TEST_F(InvokeType, RunFromBeforeARestartCannotFinishItsSuccessor) {
  rig.start();
  EXPECT_EQ(rig.stop(), "-Swing cancel");
  rig.start();
  EXPECT_EQ(finish(clips.at(0)), "");
}

TEST_F(InvokeType, ReceivesWhatTheChartSendsIt) {
  rig.start();
  EXPECT_THAT(rig.send("hurry"), StartsWith("receive(faster|"));
}

}  // namespace
}  // namespace strata::test
