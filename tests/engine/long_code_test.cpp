// Code that is longer or deeper than what one frame runs in one go, and the order of its effects.
#include <gtest/gtest.h>

#include <string>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

std::string repeated(std::string_view pattern, std::size_t times) {
  std::string text;
  for (std::size_t at = 0; at < times; ++at) text += numbered(pattern, at);
  return text;
}

std::string with_counter(const std::string& states) {
  return R"(<datamodel><data id="count" expr="0"/><data id="name" expr="'n'"/>
    <game:function name="bump" returns="int"/></datamodel>)" +
         states;
}

void bind_counter(Rig& rig) {
  rig.bind.variable("count", &Actor::count).variable("name", &Actor::name);
  rig.bind.function("bump", [](Actor& actor) { return ++actor.count; });
}

TEST(LongCode, ExpressionWithMoreTemporariesThanAFrameHas) {
  const std::string sum = repeated("(count * 2 + ", 50) + "1" + repeated(")", 50);
  Rig rig(with_counter("<state id='A'><transition event='go' cond='" + sum + " == 301'><if cond='" +
                       sum + " > 0'><script>name = name" + repeated(" + #", 40) + "; count = " +
                       sum + "</script></if><log expr='" + sum + "'/></transition></state>"));
  bind_counter(rig);
  rig.start();
  for (int round = 0; round < 2; ++round) {
    rig.actor.name = "n";
    rig.actor.count = 2;
    EXPECT_EQ(rig.send("go"), "");
    rig.actor.count = 3;
    EXPECT_EQ(rig.send("go"), "30101");
    EXPECT_EQ(rig.actor.name, 'n' + repeated("#", 40));
  }
}

// Without pauses, a build that turns no call into a jump would run out of stack.
TEST(LongCode, ManyStatementsBranchesAndGuards) {
  constexpr std::size_t many = 30'000;
  Rig rig(with_counter(
      "<state id='A'><transition event='add'><script>" + repeated("count += 1;", many) +
      "</script></transition><transition event='pick'><if cond='0 > count'>" +
      repeated("<elseif cond='count == #'/><script>count = -#</script>", many + 1) +
      "</if></transition><transition event='ask' cond='count == 1" +
      repeated(" or count == -#", many + 1) + "' target='B'/></state><state id='B'/>"));
  bind_counter(rig);
  for (int round = 0; round < 2; ++round) {
    rig.stop();
    rig.start();
    EXPECT_EQ(rig.send("add"), "");
    EXPECT_EQ(rig.send("ask"), "");
    EXPECT_EQ(rig.send("pick"), "");
    EXPECT_EQ(rig.actor.count, -30'000);
    EXPECT_EQ(rig.send("ask"), "-A +B");
  }
}

TEST(LongCode, VariableIsReadBeforeACallThatChangesIt) {
  Rig rig(with_counter(R"(<state id="A"><transition event="go" cond="count != bump() ">
    <log expr="count + bump() * 10 + count * 100"/></transition></state>)"));
  bind_counter(rig);
  rig.start();
  EXPECT_EQ(rig.send("go"), "221");
  EXPECT_EQ(rig.send("go"), "443");
}

TEST(LongCode, ConditionThatFailsHalfWayIsFalseAndTheListGoesOn) {
  Rig rig(with_counter(R"(<state id="A"><transition event="go">
    <if cond="name + '!' == 'n!' and _event.data.size > bump() "><log label="first"/>
    <elseif cond="count == 0"/><log label="second"/></if><log label="last"/></transition></state>)"));
  bind_counter(rig);
  rig.start();
  EXPECT_EQ(rig.send("go"), "second last !error.execution");
  EXPECT_EQ(rig.send("go", {{"size", 2}}), "first last");
}

TEST(NumberPayload, IsACopyThatHooksSeeWhole) {
  for (const std::string declared : {"", "<game:event name='hit' params='id:int, hard:bool'/>"}) {
    Rig rig("<datamodel>" + declared + R"(</datamodel>
      <state id="A"><transition event="hit" cond="_event.data.hard" target="A">
        <log expr="_event.data.id"/></transition></state>)");
    std::vector<Field> fields;
    rig.bind.on_exit("A", [&](Actor& actor, Context& context) {
      fields.clear();
      for (const Field& field : context.event().fields())
        actor.trace.add(std::string(field.name) + '=' + to_string(context.event()[field.name]));
    });
    rig.start();
    for (int round = 0; round < 2; ++round) {
      fields = {{"hard", true}, {"id", UINT64_MAX}};
      EXPECT_EQ(rig.send("hit", {fields.data(), fields.size()}),
                "-A hard=true id=18446744073709551615 18446744073709551615 +A");
    }
    EXPECT_EQ(rig.send("hit"), "!error.execution");
  }
}

}  // namespace
}  // namespace strata::test
