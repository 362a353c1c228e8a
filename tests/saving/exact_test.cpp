// Numbers that a float or a double would round, on every way through a machine.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>
#include <set>
#include <vector>

#include "strata/save.hpp"
#include "support/fixture.hpp"
#include "support/scripts.hpp"

namespace strata::test {
namespace {

enum class EntityId : std::uint64_t {};

struct Hunter {
  EntityId target{};
  std::int64_t debt = 0;
  float volume = 0;
  std::vector<std::uint64_t> seen;
};

constexpr std::string_view hunter_chart = R"xml(<datamodel>
    <data id="target" expr="0"/><data id="last" expr="0"/><data id="debt" expr="-9223372036854775807"/>
    <game:event name="spot" params="who:int"/><game:event name="later" params="who:int"/>
    <game:function name="see" params="who:int"/></datamodel>
  <state id="A">
    <transition event="spot" cond="_event.data.who != last">
      <script>last = _event.data.who; target = last; see(target)</script>
      <send event="later" delay="1s"><param name="who" expr="target"/></send>
    </transition>
    <transition event="later"><script>see(_event.data.who)</script></transition>
  </state>)xml";

Program<Hunter> hunter_program() {
  Bindings<Hunter> bind;
  bind.variable("target", &Hunter::target).variable("debt", &Hunter::debt);
  bind.function("see", [](Hunter& hunter, std::uint64_t who) { hunter.seen.push_back(who); });
  return value_of(bind.link(chart_of(hunter_chart)));
}

TEST(WideIds, PassThroughPayloadsVariablesArgumentsAndSaves) {
  const Program<Hunter> program = hunter_program();
  for (const std::uint64_t id : {0x40000100000007ULL, 0xFFFFFFFFFFFFFFFEULL}) {
    Hunter hunter;
    Machine<Hunter> machine(program);
    machine.start(hunter);
    for (const std::uint64_t who : {id, id, id + 1}) machine.send(hunter, "spot", {{"who", who}});

    Hunter loaded;
    Machine<Hunter> other(program);
    EXPECT_EQ(load_from_text(other, loaded, value_of(save_to_text(machine, hunter))).report(), "");
    EXPECT_EQ(loaded.target, EntityId{id + 1});
    EXPECT_EQ(loaded.debt, hunter.debt);
    EXPECT_EQ(state_hash(other), state_hash(machine));
    std::vector<std::byte> bytes;
    snapshot(other, bytes);
    EXPECT_EQ(restore(machine, hunter, bytes), Outcome::ok);
    EXPECT_EQ(machine.get(hunter, "last"), Value(id + 1));
    machine.step(hunter, 1.0);
    EXPECT_THAT(hunter.seen, testing::ElementsAre(id, id + 1, id, id + 1));
  }
}

TEST(WideIds, TakePartInArithmeticWithoutRounding) {
  Rig rig(R"(<datamodel><data id="id" expr="0x8000000000000001"/></datamodel><state id="A"/>)");
  rig.start();
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
           {"id + 1", "9223372036854775810"},
           {"id % 16", "1"},
           {"id - 0x8000000000000000", "1"},
           {"1 - id", "-9223372036854775808"},
           {"Math.max(id, id + 1) - id", "1"},
           {"Math.abs(2 - id)", "9223372036854775807"},
           {"Math.abs(id + 2)", "9223372036854775811"},
           {"id > id - 1", "true"},
           {"-1 < id", "true"},
           {"'' + id", "9223372036854775809"},
           {"3037000499 * 3037000499", "9223372030926249001"}})
    EXPECT_EQ(to_string(rig.machine()
                            .evaluate(rig.actor, value_of(compile_expression(rig.chart, text)))
                            .value_or(Value())),
              expected)
        << text;
}

void expect_stored_float_is_equal(std::string_view attributes) {
  const Chart chart = chart_of(
      R"xml(<datamodel><data id="volume" expr="1.0"/><data id="most" expr="0.8"/></datamodel>
    <state id="A"><transition cond="volume > 0.8"><script>volume = 0.8</script></transition>
      <transition cond="volume > most"><script>volume = most</script></transition>
      <transition cond="Math.abs(volume) > most * 1"><script>volume = most</script></transition>
      <transition cond="volume == 0.8" target="B"/></state><state id="B"/>)xml",
      attributes);
  Bindings<Hunter> bind;
  const auto program =
      value_of(bind.variable("volume", &Hunter::volume).link(chart, {.scripts = script_engine()}));
  Hunter hunter;
  Machine<Hunter> machine(program);
  EXPECT_EQ(machine.start(hunter), Outcome::ok);
  EXPECT_TRUE(machine.active("B"));
}

TEST(BoundFloat, EqualsTheExpressionThatItCameFrom) { expect_stored_float_is_equal({}); }

TEST(BoundFloat, DoesSoInAScriptToo) {
  SKIP_WITHOUT_ECMASCRIPT();
  expect_stored_float_is_equal("datamodel='ecmascript'");
}

TEST(WideIds, AreBigIntsInAScript) {
  SKIP_WITHOUT_ECMASCRIPT();
  Bindings<Hunter> bind;
  bind.variable("target", &Hunter::target);
  const Chart chart = chart_of(R"(<datamodel><data id="last"/></datamodel><state id="A">
      <transition event="spot"><script>last = _event.data.who</script></transition>
      <transition event="aim"><script>target = last</script></transition></state>)",
                               "datamodel='ecmascript'");
  Machine<Hunter> machine(value_of(bind.link(chart, {.scripts = script_engine()})));
  Hunter hunter;
  machine.start(hunter);
  machine.send(hunter, "spot", {{"who", 0xC0000100000007ULL}});
  EXPECT_THAT(save_to_text(machine, hunter).report(), testing::HasSubstr("'last'"));
  machine.send(hunter, "aim");
  EXPECT_EQ(hunter.target, EntityId{0xC0000100000007});
}

TEST(FloatPayload, EqualsTheNumberThatItWasWrittenAs) {
  Rig rig(
      R"(<state id="A"><transition event="hit" cond="_event.data.force > 0.8" target="B"/></state><state id="B"/>)");
  rig.start();
  EXPECT_EQ(rig.send("hit", {{"force", 0.8F}}), "");
  EXPECT_EQ(rig.send("hit", {{"force", 0.8000001F}}), "-A +B");
}

struct Padded {
  void enter(Actor& /*actor*/) {
    std::memset(static_cast<void*>(this), noise++, sizeof *this);
    small = 1;
    large = 2;
  }

  static inline int noise = 1;
  char small = 0;
  double large = 0;
};

TEST(GoldenHash, LeavesOutThePaddingOfABehaviour) {
  std::set<std::pair<std::uint64_t, std::string>> states;
  for (int run = 0; run < 2; ++run) {
    Rig rig(R"(<state id="A"/>)");
    rig.bind.behaviour<Padded>("A");
    rig.start();
    states.emplace(state_hash(rig.machine()), value_of(save_to_text(rig.machine(), rig.actor)));
  }
  EXPECT_EQ(states.size(), 1U);
}

TEST(ExpiredBuffer, ChangesNothingThatASaveWouldLose) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    std::set<std::uint64_t> hashes;
    for (const bool saves : {false, true}) {
      Rig rig(
          R"xml(<datamodel><game:event name="attack" buffer="100ms"/><game:event name="land"/></datamodel>
        <state id="Air"><transition event="land" target="Ground"/></state>
        <state id="Ground"><onentry><send event="attack"/></onentry>
          <transition event="attack" cond="0.5 > Math.random()" target="Air"/></state>)xml");
      rig.machine().seed(seed);
      rig.start();
      rig.send("attack");
      rig.step(1.0);
      if (saves) {
        ASSERT_TRUE(load_from_text(rig.machine(), rig.actor,
                                   value_of(save_to_text(rig.machine(), rig.actor))));
      }
      rig.send("land");
      hashes.insert(state_hash(rig.machine()));
    }
    EXPECT_EQ(hashes.size(), 1U) << seed;
  }
}

TEST(SpentTimer, IsForgottenWhenAnotherRegionLeavesItsStateAtOnce) {
  Rig rig(
      R"(<parallel id="P"><state id="A"><transition game:after="1s"><log label="once"/></transition></state>
    <state id="B"><transition game:after="1s" target="C"/></state></parallel><state id="C"/>)");
  rig.start();
  EXPECT_EQ(rig.step(1.0), "-B -A -P once +C");
  const std::uint64_t hash = state_hash(rig.machine());
  ASSERT_TRUE(
      load_from_text(rig.machine(), rig.actor, value_of(save_to_text(rig.machine(), rig.actor))));
  EXPECT_EQ(state_hash(rig.machine()), hash);
}

}  // namespace
}  // namespace strata::test
