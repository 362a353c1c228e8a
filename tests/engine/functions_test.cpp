// C++ functions that expressions call.
#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "support/fixture.hpp"

namespace strata::test {
namespace {

struct Speaker {
  bool loud() const noexcept { return volume > 5; }
  void say(const std::string& text, int times) {
    while (times-- > 0) trace.add(text);
  }
  Trace trace;
  int volume = 6;
};

double halve(Speaker& /*speaker*/, float number) { return number / 2; }

TEST(Functions, EveryKindOfCallableIsBound) {
  const Chart chart = chart_of(R"xml(
    <datamodel>
      <game:function name="loud" returns="bool"/>
      <game:function name="say" params="text:string times:int"/>
      <game:function name="halve" params="number:float" returns="float"/>
      <game:function name="next" returns="int"/>
      <game:function name="wrap" params="text:string" returns="string"/>
      <game:function name="where" returns="string"/>
    </datamodel>
    <state id="A">
      <transition event="go" cond="loud()">
        <script>say('x' + halve(3), next()); say(wrap(wrap('a') + wrap('b')), next()); say(where(), 1)</script>
      </transition>
    </state>)xml");
  Bindings<Speaker> bind;
  bind.function("loud", &Speaker::loud).function("say", &Speaker::say).function("halve", halve);
  bind.function("next", [calls = 0](const Speaker&) mutable { return ++calls; });
  bind.function("wrap",
                [](Speaker&, std::string_view text) { return '(' + std::string(text) + ')'; });
  bind.function("where",
                [](Speaker&, Context& context) { return context.active("A") ? "A" : "?"; });
  Machine<Speaker> machine(value_of(bind.link(chart)));
  Speaker speaker;
  machine.start(speaker);
  machine.send(speaker, "go");
  EXPECT_EQ(speaker.trace.take(), "x1.5 ((a)(b)) ((a)(b)) A");
}

TEST(Functions, ArgumentThatDoesNotFitIsAnErrorAndNoCall) {
  Rig rig(R"(
    <datamodel><game:function name="paint" params="shade:int"/></datamodel>
    <state id="A"><transition event="go"><script>paint(_event.data.shade)</script></transition></state>)");
  rig.bind.function(
      "paint", [](Actor& actor, std::uint8_t shade) { actor.trace.add(std::to_string(shade)); });
  rig.start();
  EXPECT_EQ(rig.send("go", {{"shade", 255}}), "255");
  for (const Value shade : {Value(256), Value(-1), Value(0.5), Value("red")})
    EXPECT_EQ(rig.send("go", {{"shade", shade}}), "!error.execution") << to_string(shade);
}

TEST(Functions, OperandKeepsItsValueWhenALaterCallChangesTheVariable) {
  Rig rig(R"xml(
    <datamodel>
      <data id="name" expr="'a name too long for a short string'"/>
      <game:function name="rename" returns="string"/>
    </datamodel>
    <state id="A"><transition event="go"><log expr="name + rename()"/></transition>
      <transition event="compare"><log expr="name == rename()"/></transition></state>)xml");
  rig.bind.variable("name", &Actor::name);
  rig.bind.function("rename", [](Actor& actor) {
    return std::exchange(actor.name, std::string(actor.name.size() * 2, 'x'));
  });
  rig.start();
  EXPECT_EQ(rig.send("go"), "a name too long for a short stringa name too long for a short string");
  EXPECT_EQ(rig.send("compare"), "true");
}

TEST(Functions, StandInServesWhatIsNotBound) {
  Rig rig(R"xml(
    <datamodel><game:function name="twice" params="n:int" returns="int"/></datamodel>
    <state id="A" game:behaviour="Unbound">
      <onentry><log expr="twice(4)"/><fx:shake xmlns:fx="urn:fx"/></onentry>
    </state>)xml");
  rig.bind.stand_in(
      [](Actor& actor, const FunctionInfo& function, std::span<const Value> arguments) {
        actor.trace.add(function.name);
        return Value(static_cast<int>(arguments[0].number()) * 2);
      },
      [](Actor& actor, const Request& request) { actor.trace.add(request.name); });
  EXPECT_EQ(rig.start(), "twice 8 shake +A");
}

}  // namespace
}  // namespace strata::test
