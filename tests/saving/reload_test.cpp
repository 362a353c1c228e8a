// Hot reload.
#include <memory>

#include "saving/ranger.hpp"
#include "strata/save.hpp"

namespace strata::test {
namespace {

/// A started machine, whose bindings trace the states of both charts.
struct Edit : Rig {
  Edit(std::string_view before, std::string_view after, std::string_view attributes = {})
      : Rig(before, attributes), next(chart_of(after, attributes)) {
    bind = {};
    for (const std::string name : {"A", "B", "C", "P", "Q", "R"}) {
      bind.on_enter(name, [name](Actor& own) { own.trace.add('+' + name); });
      bind.on_exit(name, [name](Actor& own) { own.trace.add('-' + name); });
    }
    options.allow_unused_bindings = true;
  }

  std::string apply() {
    if (machine().status() == MachineStatus::unstarted) start();
    const auto result = reload(machine(), actor, next);
    EXPECT_TRUE(result) << result.report();
    return actor.trace.take();
  }

  Chart next;
};

TEST(Reload, ExitsAndEntersOnlyWhatItMust) {
  const std::vector<std::array<std::string, 3>> cases{
      {R"(<state id="P"><state id="A"/></state>)",
       R"(<state id="Q"/><state id="P"><state id="B"/><state id="A"/></state>)", ""},
      {R"(<state id="P"><state id="Q"><state id="A"><onexit><log label="bye"/></onexit></state></state></state>)",
       R"(<state id="P" initial="C"><state id="B"/><state id="C"/></state>)", "-A bye -Q +C"},
      {R"(<parallel id="P"><state id="A"/></parallel>)",
       R"(<parallel id="P"><state id="Q"><state id="B"/></state><state id="A"/></parallel>)",
       "+Q +B"},
      {R"(<state id="A"/>)", R"(<state id="P"><state id="B"/><state id="A"/></state>)", "+P"},
      {R"(<state id="P"><state id="A"/></state>)", R"(<state id="B"/><state id="A"/>)", "-P"},
      {R"(<state id="P"><state id="A"/></state><state id="Q"/>)",
       R"(<state id="P"/><state id="Q"><state id="B"/><state id="A"/></state>)", "-P +Q"},
      {R"(<parallel id="P"><state id="A"/><state id="B"/></parallel>)",
       R"(<state id="P"><state id="B"/><state id="A"/></state>)", "-B"},
      {R"(<state id="A"/>)", R"(<state id="A"><state id="B"/></state>)", "+B"},
      {R"(<state id="P"><state id="A"/></state>)",
       R"(<state id="P"><transition event="done" target="B"/><final id="A"/></state><state id="B"/>)",
       "-A +A -A -P +B"},
      {R"(<state id="A"/>)", R"(<final id="A"/>)", "-A +A -A"},
      {R"(<state id="A" game:behaviour="P"><state id="B"/></state>)",
       R"(<state id="A" game:behaviour="Q"><state id="B"/></state>)", "-A -P +A +Q"},
      {R"(<state id="A"><onexit><raise event="gone"/></onexit></state>)",
       R"(<state id="B"><transition event="gone" target="C"/></state><state id="C"/>)",
       "-A +B -B +C"}};
  for (const auto& [before, after, story] : cases)
    EXPECT_EQ(Edit(before, after).apply(), story) << after;
}

TEST(Reload, TimersKeepTheirTimeAndNewOnesStart) {
  Edit edit(R"(<state id="A"><transition game:after="1s" target="B"/></state><state id="B"/>)",
            R"(<state id="A"><transition game:after="3s" cond="false" target="B"/>
      <transition game:after="100ms" cond="false" target="C"/>
      <transition game:after="1s" target="C"/></state><state id="B"/><state id="C"/>)");
  edit.start();
  edit.step(0.75);
  edit.apply();
  std::vector<Duration> remaining;
  for (const Timer& timer : edit.view().timers()) remaining.push_back(timer.remaining);
  EXPECT_THAT(remaining, testing::ElementsAre(0.1, 0.25, 1.0));
  EXPECT_EQ(edit.step(1.0), "-A +C");
}

TEST(Reload, APeriodKeepsItsBeatUnlessItIsEdited) {
  const std::string chart =
      R"(<state id="A"><transition game:every="1s"><log label="beat"/></transition></state>)";
  for (const auto& [before, after, remaining] :
       {std::tuple{chart, edited(chart, "beat", "thump"), 0.75},
        std::tuple{chart, edited(chart, "1s", "3s"), 3.0},
        std::tuple{edited(chart, "every", "after"), chart, 1.0}}) {
    Edit edit(before, after);
    edit.start();
    edit.step(1.25);
    EXPECT_EQ(edit.apply(), "");
    EXPECT_EQ(edit.machine().timer("A").remaining, Duration(remaining)) << after;
  }
}

TEST(Reload, KeepsVariablesButAppliesEditedValuesAndOperands) {
  const std::string chart = R"(<datamodel><data id="hp" expr="3"/><data id="boost" expr="2.0"/>
      <data id="speed" expr="10.0"/></datamodel>
    <state id="A"><game:modify location="speed" scale="boost"/>
      <game:modify location="speed" add="hp"/></state>)";
  const std::string modifiers = chart.substr(chart.find("<game:modify"));
  const std::vector<std::pair<std::string, double>> cases{
      {chart, 26},
      {edited(chart, "10.0", "20.0"), 46},
      {edited(chart, "2.0", "3.0"), 39},
      {edited(chart, R"(add="hp")", R"(add="hp * 5")"), 30},
      {edited(chart, "</state>", R"(<game:modify location="speed" set="7"/></state>)"), 7},
      {edited(chart, modifiers, "</state>"), 10},
      {R"(<datamodel><data id="hp" expr="3"/></datamodel><state id="A"/>)", 10}};
  for (const auto& [after, speed] : cases) {
    Edit edit(chart, after);
    edit.bind.variable("speed", &Actor::speed);
    edit.start();
    edit.set("hp", 1);
    EXPECT_EQ(edit.apply(), "");
    EXPECT_EQ(edit.actor.speed, speed) << after;
    EXPECT_EQ(edit.get("hp"), "1");
  }
}

TEST(Reload, InitialisesLateDataOnlyOnceItsStateWasEntered) {
  const std::string chart = R"(<state id="A"><transition event="go" target="B"/></state>
    <state id="B"><datamodel><data id="b" expr="1"/></datamodel></state>)";
  Edit edit(chart,
            edited(edited(chart, R"("1")", R"("2")"), "<transition",
                   R"(<datamodel><data id="a" expr="5"/></datamodel><transition)"),
            R"(binding="late")");
  edit.apply();
  EXPECT_EQ(edit.get("a") + edit.get("b"), "50");
  edit.send("go");
  EXPECT_EQ(edit.get("b"), "2");
}

TEST(Reload, CarriesChildrenServicesHistoryAndBehaviourData) {
  Ranger original;
  Ranger reloaded;
  original.get_bitten();
  reloaded.get_bitten();
  const std::string text =
      edited(ranger_text(), R"(<state id="Idle">)", R"(<state id="Swim"/><state id="Idle">)");
  EXPECT_EQ(reload(reloaded.machine(), reloaded.actor, load_text(text)).report(), "");
  EXPECT_EQ(reloaded.play_on(), original.play_on());
}

TEST(Reload, EditsChildrenAndRestartsEditedInvocations) {
  Ranger ranger;
  ranger.start();
  const std::string text = edited(edited(ranger_text(), "Sniff", "Dig"), "theme", "finale");
  EXPECT_TRUE(reload(ranger.machine(), ranger.actor, load_text(text)));
  EXPECT_EQ(ranger.actor.trace.take(), "hush -Sniff play");
  EXPECT_EQ(ranger.step(0.6), "+Bark");
}

TEST(Reload, OntoABrokenChartChangesNothing) {
  Ranger ranger;
  ranger.get_bitten();
  const std::uint64_t hash = ranger.hash();
  for (const auto& [text, code] :
       {std::pair(edited(ranger_text(), R"(target="Run")", R"(target="Rnu")"), "[unknown-target]"),
        std::pair(edited(ranger_text(), R"(id="Run")", R"(id="Run" game:behaviour="New")"),
                  "[unbound-behaviour]")}) {
    const auto result = reload(ranger.machine(), ranger.actor, load_text(text));
    EXPECT_FALSE(result);
    EXPECT_THAT(result.report(), HasSubstr(code));
    EXPECT_EQ(ranger.hash(), hash);
  }
}

TEST(Reload, IdsStayRightOrFailLoudly) {
  Edit edit(R"(<state id="A"><transition event="go old" target="B"/></state><state id="B"/>)",
            R"(<state id="C"/><state id="A"><transition event="new go" target="C"/></state>)");
  edit.apply();
  EXPECT_TRUE(edit.machine().active(edit.chart.state("A")));
  EXPECT_EQ(edit.send(edit.chart.event("old")), "!misuse (refused)");
  EXPECT_EQ(edit.send(edit.chart.event("go")), "-A +C");
}

TEST(Reload, AnExitHookMayStopMoveOrDestroyTheMachine) {
  using Owned = std::unique_ptr<Machine<Actor>>;
  const std::vector<std::pair<void (*)(Owned&, Actor&), std::string>> cases{
      {[](Owned& machine, Actor& actor) { machine->stop(actor); }, "-A -P"},
      {[](Owned& machine, Actor& actor) {
         machine = std::make_unique<Machine<Actor>>(std::move(*machine));
         machine->follow(actor);
       },
       "-A +B"},
      {[](Owned& machine, Actor&) { machine.reset(); }, "-A"}};
  for (const auto& [deed, story] : cases) {
    Edit edit(R"(<state id="P"><state id="A"/></state>)",
              R"(<state id="P"><state id="B"/></state>)");
    Owned machine;
    edit.bind.on_exit("A", [&, act = deed](Actor& actor) { act(machine, actor); });
    machine = std::make_unique<Machine<Actor>>(value_of(edit.bind.link(edit.chart, edit.options)));
    machine->start(edit.actor);
    edit.actor.trace.take();
    EXPECT_TRUE(reload(*machine, edit.actor, edit.next));
    EXPECT_EQ(edit.actor.trace.take(), story);
    if (machine) {
      EXPECT_TRUE(machine->view(edit.actor).chart().state("B"));
    }
  }
}

TEST(Reload, CallbacksOfACrowdMaySendToRemoveAndAddMembers) {
  Edit edit(
      R"(<state id="P"><state id="A"/></state>)",
      R"(<state id="P"><state id="B"><transition event="go" target="C"/></state><state id="C"/></state>)");
  std::vector<Actor> actors(3);
  std::optional<Crowd<Actor>> crowd;
  edit.bind.on_exit("A", [&](Actor& actor) {
    if (&actor != &actors[1]) return;
    crowd->send(actors, crowd->member_at(0), "go");
    crowd->remove(actors, crowd->member_at(2));
    EXPECT_TRUE(crowd->add(actors, 2));
  });
  crowd.emplace(value_of(edit.bind.link(edit.chart, edit.options)));
  for (std::size_t index = 0; index < actors.size(); ++index) crowd->add(actors, index);
  const Member first = crowd->member_at(0);
  EXPECT_TRUE(reload(*crowd, actors, edit.next));
  EXPECT_EQ(actors[0].trace.take(), "+P +A -A +B -B +C");
  EXPECT_EQ(actors[1].trace.take(), "+P +A -A +B");
  EXPECT_EQ(actors[2].trace.take(), "+P +A -A -P +P +B");
  EXPECT_TRUE(crowd->active(first, "C"));
}

constexpr std::string_view sends_later =
    R"(<state id="A"><onentry><send event="ring" delay="2s"/></onentry></state>)";
constexpr std::string_view has_no_timer =
    R"(<state id="A"><transition event="ring" target="B"/></state><state id="B"/>)";

TEST(Reload, ADelayedSendArrivesThoughTheChartNoLongerHasTimers) {
  Edit edit(sends_later, has_no_timer);
  EXPECT_EQ(edit.apply(), "");
  EXPECT_EQ(edit.step(1.5), "");
  EXPECT_EQ(edit.step(0.5), "-A +B");
}

TEST(Reload, ADelayedSendArrivesInACrowdWithoutTimersAndAgainAfterARestore) {
  Crowd<Actor> crowd(value_of(Bindings<Actor>().link(chart_of(sends_later))));
  std::vector<Actor> actors(2);
  crowd.add(actors, 0);
  crowd.step(actors, 1.0);
  crowd.add(actors, 1);
  ASSERT_TRUE(reload(crowd, actors, chart_of(has_no_timer)));
  std::vector<std::byte> waiting;
  std::vector<std::byte> over;
  ASSERT_TRUE(snapshot(crowd, waiting));
  for (int round = 0; round < 2; ++round) {
    for (const std::size_t arrived : {0U, 1U, 1U, 2U}) {
      crowd.step(actors, 0.5);
      EXPECT_EQ(crowd.count("B"), arrived);
    }
    ASSERT_TRUE(snapshot(crowd, over));
    ASSERT_EQ(restore(crowd, actors, waiting), Outcome::ok);
  }
  ASSERT_EQ(restore(crowd, actors, over), Outcome::ok);
  EXPECT_EQ(crowd.step(actors, 5.0), Outcome::ok);
  EXPECT_EQ(crowd.count("B"), 2);
}

TEST(Reload, AnEditedInitialValueReachesOnlyWhatStillHoldsTheOldOne) {
  const auto chart = [](const std::string& hp) {
    return R"xml(<datamodel><data id="hp" expr=")xml" + hp +
           R"xml("/><data id="luck" expr="Math.random() + )xml" + hp +
           R"("/></datamodel><state id="A"/>)";
  };
  Edit edit(chart("3"), chart("5"));
  edit.bind.variable("hp", &Actor::count);
  Crowd<Actor> crowd(value_of(edit.bind.link(edit.chart, edit.options)));
  std::vector<Actor> actors(3);
  crowd.add(actors, 0);
  crowd.add(actors, 1);
  crowd.add(actors, 2, {{"hp", 50}});
  actors[1].count = 1;
  EXPECT_THAT(reload(crowd, actors, edit.next).report(),
              testing::HasSubstr("'luck' applies from the next start"));
  EXPECT_EQ(std::tuple(actors[0].count, actors[1].count, actors[2].count), std::tuple(5, 1, 50));
}

TEST(Reload, AnEditedParameterStartsTheInvocationAgain) {
  const auto chart = [](const std::string& power) {
    return R"(<state id="A"><invoke><param name="power" expr=")" + power +
           R"("/><content><scxml version="1.0">
      <datamodel><data id="power" expr="0"/></datamodel><state id="B"><onentry><log expr="power"/></onentry></state>
    </scxml></content></invoke></state>)";
  };
  EXPECT_EQ(Edit(chart("1"), chart("1")).apply(), "");
  EXPECT_EQ(Edit(chart("1"), chart("2")).apply(), "-B 2 +B");
}

TEST(Reload, AHookThatThrowsStopsOnlyItsOwnMember) {
  for (const bool on_exit : {true, false}) {
    Edit edit(R"(<state id="A"/>)", R"(<state id="B"/>)");
    const auto fail = [](Actor& actor) {
      if (actor.flag) throw std::runtime_error("thrown by the game");
    };
    on_exit ? edit.bind.on_exit("A", fail) : edit.bind.on_enter("B", fail);
    Crowd<Actor> crowd(value_of(edit.bind.link(edit.chart, edit.options)));
    std::vector<Actor> actors(3);
    for (std::size_t index = 0; index < actors.size(); ++index) crowd.add(actors, index);
    actors[1].flag = true;
    EXPECT_THROW(static_cast<void>(reload(crowd, actors, edit.next)), std::runtime_error);
    EXPECT_EQ(crowd.count("B"), 2U);
    EXPECT_EQ(crowd.view(actors, crowd.member_at(1)).status(), MachineStatus::stopped);
    EXPECT_EQ(load_from_text(crowd, actors, value_of(save_to_text(crowd, actors))).report(), "");
  }
}

TEST(Reload, AnExitHookMaySpawnAndSoMoveTheArray) {
  Edit edit(R"(<state id="A"/>)", R"(<state id="B"/>)");
  std::vector<Actor> actors(2);
  std::optional<Crowd<Actor>> crowd;
  edit.bind.on_exit("A", [&](Actor& /*actor*/) {
    actors.resize(actors.capacity() + 1);
    crowd->add(actors, actors.size() - 1);
  });
  crowd.emplace(value_of(edit.bind.link(edit.chart, edit.options)));
  crowd->add(actors, 0);
  crowd->add(actors, 1);
  EXPECT_TRUE(reload(*crowd, actors, edit.next));
  EXPECT_EQ(crowd->count("B"), 4U);
  EXPECT_EQ(actors[1].trace.take(), "+A -A +B");
}

}  // namespace
}  // namespace strata::test
