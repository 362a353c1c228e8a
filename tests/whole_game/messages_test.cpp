// Handles, game:to and offer.
#include "whole_game/charts.hpp"

namespace strata::test {
namespace {

enum class Entity : std::uint32_t { none = UINT32_MAX };

TEST(Handles, HoldAnyIdAndKnowNull) {
  EXPECT_FALSE(Handle());
  EXPECT_FALSE(Handle(Entity::none));
  EXPECT_TRUE(Handle(0));
  EXPECT_EQ(Handle().as<Entity>(), Entity::none);
  EXPECT_EQ(Handle(Entity{7}).as<Entity>(), Entity{7});
  EXPECT_EQ(to_string(Handle(UINT64_MAX - 1)), "18446744073709551614");
}

TEST(Handles, AreStoredComparedAndPassedWithAllTheirBits) {
  struct Hunter {
    Handle prey;
    Handle seen;
  } hunter;
  Bindings<Hunter> bind;
  bind.variable("prey", &Hunter::prey).function("look", [](Hunter& own, Handle at) {
    return own.seen = at;
  });
  Machine<Hunter> machine(value_of(bind.link(
      chart_of(datamodel(R"(<data id="prey" expr="null"/><data id="own" game:type="handle"/>
    <game:event name="go" params="who:handle"/><game:function name="look" params="at:handle" returns="handle"/>)") +
               R"x(
    <state id="A"><transition event="go" cond="_event.data.who != own"><script>prey = own; own = look(_event.data.who)</script></transition></state>)x"))));
  machine.start(hunter);
  EXPECT_EQ(machine.get(hunter, "own"), Handle());
  Handle last;
  for (const Handle next : {Handle(0), Handle(UINT64_MAX - 1), Handle(UINT64_MAX - 2),
                            Handle(INT64_MAX), Handle(INT64_MAX - 1), Handle()}) {
    machine.send(hunter, "go", {{"who", next}});
    EXPECT_EQ(hunter.seen, next);
    EXPECT_EQ(hunter.prey, std::exchange(last, next));
    EXPECT_EQ(load_from_text(machine, hunter, value_of(save_to_text(machine, hunter))).report(),
              "");
    EXPECT_EQ(machine.get(hunter, "own").handle(), next);
  }
}

TEST(Handles, AreOpaque) {
  const std::string declared = datamodel("<data id='h' expr='null'/><data id='b' expr='false'/>");
  for (const char* script : {"h = 1", "h = h + 1", "b = h > h", "b = h == 0", "b = !h"})
    EXPECT_THAT(load_with(declared + on_go(script)).report(), HasSubstr("type-error")) << script;
  EXPECT_THAT(
      Bindings<Actor>().variable("h", &Actor::count).link(chart_of(declared + "<state/>")).report(),
      HasSubstr("is a handle in the chart but an int in C++"));
}

const std::string opening =
    R"(<game:enum name="Way" values="in out"/><game:event name="open" params="way:Way, at:vec2, by:handle"/>)";
const std::string plate =
    datamodel(opening + R"(<data id="door" game:type="handle"/><game:event name="press"/>)") + R"x(
  <state id="Up"><transition event="press">
    <send event="open" game:to="door" id="wait" delay="1s">
      <param name="way" expr="Way.out"/><param name="at" expr="vec2(1, 2)"/><param name="by" expr="null"/></send>
    <script>door = null</script>
  </transition></state>)x";

struct Plate : Rig {
  Plate() : Rig(plate) {
    bind.router([this](Actor& /*from*/, Handle to, Message message) {
      post.emplace_back(to, std::move(message));
    });
    machine().start(actor, {{"door", Handle(7)}});
    actor.trace.take();
  }
  std::vector<std::pair<Handle, Message>> post;
};

TEST(Messages, ReachTheRouterAndAreOfferedByName) {
  Plate sender;
  sender.send("press");
  EXPECT_TRUE(sender.post.empty());
  EXPECT_EQ(load_from_text(sender.machine(), sender.actor,
                           value_of(save_to_text(sender.machine(), sender.actor)))
                .report(),
            "");
  EXPECT_EQ(sender.step(1.0), "");
  ASSERT_EQ(sender.post.size(), 1U);
  EXPECT_EQ(sender.post[0].first, Handle(7));
  const Message message = value_of(load_message(save_to_text(sender.post[0].second)));
  EXPECT_EQ(message, sender.post[0].second);
  EXPECT_EQ(message["at.y"], 2);

  // Its enum has other values, and so other numbers.
  Rig door(datamodel(replaced(opening, "in out", "up ajar out")) + R"x(<state id="Shut">
    <transition event="open" cond="_event.data.way == Way.out and _event.data.by == null"><log expr="length(_event.data.at * 0) + 1"/></transition></state>)x");
  door.start();
  EXPECT_EQ(door.report(door.machine().offer(door.actor, message)), "1");
}

TEST(Messages, ThatAChartLacksAreIgnoredButWrongOnesAreRefused) {
  Rig rig(datamodel("<game:event name='hit' params='damage:int'/>") +
          "<state id='A'><transition event='*'><log label='heard'/></transition></state>");
  rig.start();
  const auto offer = [&](const Message& message) {
    return rig.report(rig.machine().offer(rig.actor, message));
  };
  EXPECT_EQ(offer(Message("open")), "");
  EXPECT_EQ(offer(Message("hit", {{"damage", 1}})), "heard");
  EXPECT_EQ(offer(Message("hit", {{"damage", "much"}})), "!misuse (refused)");

  Crowd<Actor> crowd(value_of(rig.bind.link(rig.chart, rig.options)));
  const Member member = crowd.add({&rig.actor, 1}, 0);
  rig.actor.trace.take();
  EXPECT_EQ(rig.report(crowd.offer({&rig.actor, 1}, member, Message("open"))), "");
  EXPECT_EQ(rig.report(crowd.offer({&rig.actor, 1}, member, Message("hit"))), "heard");
}

TEST(Messages, ToNullAreACommunicationError) {
  Plate sender;
  sender.send("press");
  sender.send("press");
  EXPECT_EQ(sender.step(1.0), "!error.communication");
  EXPECT_EQ(sender.post.size(), 1U);
  EXPECT_THAT(sender.log.text(), HasSubstr("its game:to is null"));
}

TEST(Messages, AreCheckedAtLoadAndLink) {
  EXPECT_THAT(load_with(replaced(plate, R"(send event="open")", R"(send event="opne")")).report(),
              HasSubstr("did you mean 'open'?"));
  EXPECT_THAT(load_with(replaced(plate, R"(name="way")", R"(name="wya")")).report(),
              HasSubstr("unknown-field"));
  EXPECT_THAT(load_with(replaced(plate, R"(to="door")", R"(to="7")")).report(),
              HasSubstr("must be a handle"));
  EXPECT_THAT(load_with(replaced(plate, R"(id="wait")", R"(type="radio")")).report(),
              HasSubstr("conflicting-attributes"));
  EXPECT_THAT(
      load_with(replaced(plate, R"(name="open")", R"(name="open" game:kind="private")")).report(),
      HasSubstr("private-event"));
  EXPECT_THAT(
      load_with("<state><onentry><send event='open' game:to='null'/></onentry></state>").report(),
      HasSubstr("undeclared-event"));
  EXPECT_THAT(Bindings<Actor>().link(chart_of(plate)).report(), HasSubstr("unbound-router"));
}

TEST(Messages, AreNotMistakenForOtherSaves) {
  Plate sender;
  EXPECT_THAT(load_message(value_of(save_to_text(sender.machine(), sender.actor))).report(),
              HasSubstr("foreign-save"));
  EXPECT_THAT(
      load_from_text(sender.machine(), sender.actor, save_to_text(Message("open"))).report(),
      HasSubstr("foreign-save"));
  EXPECT_THAT(load_message("{").report(), HasSubstr("bad-save"));
}

}  // namespace
}  // namespace strata::test
